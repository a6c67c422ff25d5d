apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-6c6b7fa0130e}
spec:
  seed: 6327160045918584
  shop:
    components:
      frontend:
        name: portal-api
        port: 4268
        memoryMi: 288
        cpuM: 1000
        poolSize: 6
        traits: [spread]
      catalogue: {name: assortment-api, port: 9534, memoryMi: 208, cpuM: 1050, poolSize: 6}
      cart:
        name: cart-api
        port: 5064
        memoryMi: 160
        cpuM: 800
        traits: [pinned]
      checkout:
        name: purchase-api
        port: 9397
        memoryMi: 288
        cpuM: 1250
        traits: [flagged]
      payment:
        name: payment-api
        port: 3576
        memoryMi: 240
        cpuM: 850
        traits: [prepared]
      inventory: {name: warehouse-api, port: 4441, memoryMi: 224, cpuM: 1100, poolSize: 6}
      shipping:
        name: carriers-api
        port: 8462
        memoryMi: 176
        cpuM: 1000
        poolSize: 5
        traits: [scratch]
      orders: {name: order-book-api, port: 4218, memoryMi: 256, cpuM: 1000, poolSize: 5}
      worker: {name: shipper-api, port: 3451, memoryMi: 160, cpuM: 950}
      postgres: {name: primary, port: 7786, memoryMi: 528, cpuM: 1150}
      pgbouncer: {name: pg-pool, port: 5240, memoryMi: 80, cpuM: 600}
      valkey: {name: memstore, port: 6432, memoryMi: 176, cpuM: 550, poolSize: 6}
    database: commerce
    maxConnections: 45
    quota: team-quota
    extras: {backup: order-archive}
    suffixes: {config: env, ingress: inbound, egress: upstreams}
    objects: {object-counts: tenant-quota, storage-budget: allowance, job-counts: ceiling, config-counts: fair-share, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: defaults, mailer-api: mailer-api, partner-feed: crm-access, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: deleted-service
    values: {target: checkout}
  noise: light
  visitsPerS: 5.5
  difficulty: easy
