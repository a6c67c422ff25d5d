# After `kubedrill up`, kubectl alone can play an episode, as docs/guides/play-with-kubectl.md explains:
#   kubectl apply --filename faults/quota/memory-quota.yaml --filename examples/episode.yaml
#   kubectl get episodes --watch
apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: bookshop}
spec:
  seed: 7
  faults:
    - name: memory-quota
      values: {target: payment}
  # Whatever is left out keeps its usual name, port and size.
  shop:
    database: books
    quota: team-budget
    components:
      frontend: {name: storefront, port: 3000}
      catalogue: {name: titles, port: 3001}
      cart: {name: basket, port: 3002}
      checkout: {name: till, port: 3003}
      payment: {name: billing, port: 3004, memoryMi: 200}
      inventory: {name: shelves, port: 3005}
      shipping: {name: postage, port: 3006, replicas: 2}
      orders: {name: sales, port: 3007}
      worker: {name: packer, port: 3008}
      postgres: {name: main-db, port: 15432}
      pgbouncer: {name: db-pool, port: 16432}
      valkey: {name: cache, port: 16379}
---
apiVersion: kubedrill.dev/v1alpha1
kind: Episode
metadata: {name: bookshop-1}
spec:
  scenario: bookshop
  agent: {name: triage}
