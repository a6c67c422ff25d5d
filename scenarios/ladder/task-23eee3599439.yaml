apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-23eee3599439}
spec:
  seed: 634040773856695
  shop:
    components:
      frontend: {name: web-svc, port: 7773, memoryMi: 352, cpuM: 1250}
      catalogue: {name: products-svc, port: 5130, memoryMi: 208, cpuM: 1150, poolSize: 6}
      cart:
        name: basket-svc
        port: 8364
        memoryMi: 224
        cpuM: 800
        poolSize: 5
        traits: [pinned]
      checkout: {name: counter-svc, port: 4360, replicas: 2, memoryMi: 320, cpuM: 1100, poolSize: 5}
      payment:
        name: billing-svc
        port: 7942
        memoryMi: 192
        cpuM: 1100
        poolSize: 5
        traits: [short-search]
      inventory: {name: warehouse-svc, port: 3605, memoryMi: 192, cpuM: 1000, poolSize: 5}
      shipping:
        name: carriers-svc
        port: 4705
        memoryMi: 160
        cpuM: 800
        poolSize: 5
        traits: [tolerant, scratch]
      orders:
        name: orders-svc
        port: 9110
        memoryMi: 240
        cpuM: 900
        poolSize: 6
        traits: [prepared]
      worker: {name: fulfilment-svc, port: 8479, memoryMi: 240, cpuM: 1050, poolSize: 5}
      postgres: {name: main-db, port: 4846, memoryMi: 528, cpuM: 1150, poolSize: 6}
      pgbouncer: {name: db-proxy, port: 9802, memoryMi: 96, cpuM: 750}
      valkey: {name: valkey, port: 6741, memoryMi: 160, cpuM: 650}
    database: store
    maxConnections: 50
    quota: capacity
    extras: {backup: backup, status-page: heartbeat, media: media}
    suffixes: {config: env, egress: upstreams, volume: storage}
    objects: {object-counts: team-quota, storage-budget: platform-caps, job-counts: ceiling, config-counts: tenant-quota,
      container-defaults: baseline, volume-sizes: bounds, pod-sizes: defaults, mailer-api: sms-provider, partner-feed: mailer-api,
      default-deny: zero-trust, allow-dns: resolver, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: db-address,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: blocked-dns
    values: {target: checkout}
  - name: anti-affinity-deadlock
    values: {target: orders}
  - name: unmatched-node-selector
    values: {pool: spot, target: inventory}
  visitsPerS: 6.0
  difficulty: hard
  level: 5
