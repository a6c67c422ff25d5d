apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-96bd4137d2ae}
spec:
  seed: 8609503549959674
  shop:
    components:
      frontend:
        name: portal-svc
        port: 8520
        memoryMi: 352
        cpuM: 1100
        traits: [prepared]
      catalogue:
        name: catalogue-svc
        port: 5963
        memoryMi: 272
        cpuM: 950
        poolSize: 5
        traits: [flagged, tolerant]
      cart: {name: basket-svc, port: 6161, memoryMi: 256, cpuM: 1100, poolSize: 5}
      checkout:
        name: purchase-svc
        port: 4640
        memoryMi: 240
        cpuM: 1100
        poolSize: 6
        traits: [pinned]
      payment: {name: billing-svc, port: 4346, memoryMi: 256, cpuM: 1100, poolSize: 6}
      inventory: {name: supply-svc, port: 9223, replicas: 2, memoryMi: 256, cpuM: 900, poolSize: 6}
      shipping: {name: delivery-svc, port: 6194, memoryMi: 208, cpuM: 1050, poolSize: 6}
      orders: {name: orders-svc, port: 7731, memoryMi: 304, cpuM: 900, poolSize: 6}
      worker: {name: consumer-svc, port: 6863, memoryMi: 208, cpuM: 950, poolSize: 6}
      postgres: {name: sqldb, port: 5174, memoryMi: 576, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 9039, memoryMi: 128, cpuM: 800, poolSize: 5}
      valkey: {name: kv, port: 8841, memoryMi: 176, cpuM: 550, poolSize: 5}
    database: main
    maxConnections: 45
    quota: capacity
    extras: {admin: console, backup: order-archive}
    suffixes: {config: cfg, egress: upstreams}
    objects: {object-counts: allowance, storage-budget: platform-caps, job-counts: tenant-quota, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: tenant-limits, pod-sizes: sizing, mailer-api: analytics-key, partner-feed: mailer-api, default-deny: deny-all,
      allow-dns: dns, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: anti-affinity-deadlock
    values: {target: orders}
  difficulty: medium
  level: 3
