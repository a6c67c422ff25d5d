apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-8d3f0379edfb}
spec:
  seed: 5020527941975039
  shop:
    components:
      frontend: {name: shop-front-door, port: 5122, memoryMi: 352, cpuM: 1150}
      catalogue: {name: shop-merchandise, port: 5841, memoryMi: 208, cpuM: 1000, poolSize: 5}
      cart:
        name: shop-basket
        port: 7007
        memoryMi: 208
        cpuM: 850
        poolSize: 5
        traits: [tolerant]
      checkout: {name: shop-cashier, port: 4719, memoryMi: 320, cpuM: 1150, poolSize: 6}
      payment: {name: shop-settlement, port: 6213, memoryMi: 240, cpuM: 850, poolSize: 6}
      inventory:
        name: shop-availability
        port: 3652
        memoryMi: 208
        cpuM: 1100
        poolSize: 6
        traits: [pinned]
      shipping: {name: shop-parcels, port: 7138, memoryMi: 160, cpuM: 900}
      orders:
        name: shop-order-book
        port: 5471
        memoryMi: 288
        cpuM: 1050
        traits: [scratch]
      worker: {name: shop-shipper, port: 9694, memoryMi: 256, cpuM: 800, poolSize: 5}
      postgres: {name: postgres, port: 3518, memoryMi: 592, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 9626, memoryMi: 64, cpuM: 700}
      valkey: {name: cache, port: 6086, memoryMi: 192, cpuM: 700}
    database: commerce
    maxConnections: 40
    quota: budget
    extras: {media: static-files, admin: console, backup: backup}
    suffixes: {config: conf, ingress: callers, egress: outbound}
    objects: {object-counts: allowance, storage-budget: ceiling, job-counts: fair-share, config-counts: capacity, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: bounds, mailer-api: mailer-api, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: migration-lock
    values: {number: 171, table: payments}
  visitsPerS: 5.5
  level: 4
