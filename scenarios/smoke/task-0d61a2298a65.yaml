apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-0d61a2298a65}
spec:
  seed: 4355294260623426
  shop:
    components:
      frontend: {name: frontend, port: 5689, replicas: 2, memoryMi: 304, cpuM: 1000, poolSize: 6}
      catalogue:
        name: merchandise
        port: 3487
        memoryMi: 256
        cpuM: 1100
        poolSize: 5
        traits: [spread]
      cart:
        name: bag
        port: 6981
        memoryMi: 208
        cpuM: 1100
        poolSize: 6
        traits: [tolerant]
      checkout:
        name: cashier
        port: 6872
        memoryMi: 256
        cpuM: 1250
        poolSize: 5
        traits: [scratch]
      payment: {name: pay, port: 7049, memoryMi: 240, cpuM: 950}
      inventory: {name: stock, port: 4144, memoryMi: 224, cpuM: 900}
      shipping: {name: parcels, port: 3656, replicas: 2, memoryMi: 176, cpuM: 800, poolSize: 5}
      orders:
        name: purchases
        port: 5676
        memoryMi: 208
        cpuM: 1200
        poolSize: 5
        traits: [short-search]
      worker: {name: consumer, port: 4418, memoryMi: 240, cpuM: 900, poolSize: 6}
      postgres: {name: datastore, port: 7028, memoryMi: 608, cpuM: 1000, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 5130, memoryMi: 96, cpuM: 700, poolSize: 5}
      valkey: {name: memstore, port: 3287, memoryMi: 160, cpuM: 650, poolSize: 6}
    database: store
    maxConnections: 50
    quota: budget
    extras: {media: media, status-page: pinger, backup: order-archive}
    suffixes: {config: cfg, ingress: inbound, egress: out}
    objects: {object-counts: fair-share, storage-budget: capacity, job-counts: tenant-quota, config-counts: platform-caps,
      container-defaults: bounds, volume-sizes: sizing, pod-sizes: guard-rails, mailer-api: partner-feed, partner-feed: mailer-api,
      default-deny: zero-trust, allow-dns: resolver, allow-telemetry: otlp, batch-jobs-egress: reporting, reporting-settings: bi-connection,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: blocked-ingress
    values: {call: checkout>cart}
  difficulty: medium
