apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-0149f997b7ad}
spec:
  seed: 7223595035788089
  shop:
    components:
      frontend:
        name: webshop-svc
        port: 9265
        memoryMi: 272
        cpuM: 1000
        poolSize: 6
        traits: [spread]
      catalogue: {name: listings-svc, port: 5908, memoryMi: 240, cpuM: 1050, poolSize: 5}
      cart: {name: basket-svc, port: 8433, memoryMi: 224, cpuM: 850, poolSize: 6}
      checkout: {name: buy-flow-svc, port: 8630, memoryMi: 320, cpuM: 1300, poolSize: 6}
      payment: {name: tender-svc, port: 9630, memoryMi: 176, cpuM: 950, poolSize: 6}
      inventory:
        name: stock-svc
        port: 9780
        replicas: 2
        memoryMi: 240
        cpuM: 1000
        poolSize: 6
        traits: [prepared]
      shipping: {name: parcels-svc, port: 7573, memoryMi: 160, cpuM: 750, poolSize: 6}
      orders: {name: order-book-svc, port: 8902, replicas: 2, memoryMi: 208, cpuM: 950, poolSize: 6}
      worker:
        name: fulfilment-svc
        port: 6235
        memoryMi: 176
        cpuM: 1000
        traits: [flagged]
      postgres: {name: main-db, port: 5369, memoryMi: 560, cpuM: 1150}
      pgbouncer: {name: pg-pool, port: 6828, memoryMi: 64, cpuM: 750, poolSize: 5}
      valkey: {name: kv, port: 4107, memoryMi: 96, cpuM: 750, poolSize: 5}
    database: main
    maxConnections: 45
    quota: tenant-quota
    extras: {backup: cold-copy, admin: admin, media: media}
    suffixes: {config: conf, ingress: callers, egress: upstreams, volume: pvc}
    objects: {object-counts: platform-caps, storage-budget: team-quota, job-counts: fair-share, config-counts: capacity, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: defaults, mailer-api: maps-token, partner-feed: analytics-key, default-deny: isolate,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: reporting-settings,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: wrong-selector
    values: {version: green, target: frontend}
  difficulty: medium
  level: 3
