apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-c9f7154168c6}
spec:
  seed: 2332408589405267
  shop:
    components:
      frontend: {name: prod-frontend, port: 6796, memoryMi: 288, cpuM: 1100, poolSize: 5}
      catalogue: {name: prod-assortment, port: 6072, memoryMi: 240, cpuM: 950}
      cart: {name: prod-cart, port: 4441, memoryMi: 208, cpuM: 950}
      checkout: {name: prod-purchase, port: 4165, memoryMi: 224, cpuM: 1000}
      payment:
        name: prod-payment
        port: 3003
        replicas: 2
        memoryMi: 224
        cpuM: 800
        poolSize: 5
        traits: [tolerant]
      inventory: {name: prod-stockroom, port: 9450, replicas: 2, memoryMi: 240, cpuM: 900, poolSize: 5}
      shipping:
        name: prod-parcels
        port: 8774
        memoryMi: 240
        cpuM: 750
        poolSize: 5
        traits: [short-search, spread]
      orders: {name: prod-order-desk, port: 8918, memoryMi: 208, cpuM: 950, poolSize: 6}
      worker: {name: prod-dispatcher, port: 8569, memoryMi: 176, cpuM: 750, poolSize: 5}
      postgres: {name: main-db, port: 7095, memoryMi: 544, cpuM: 1000, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 9050, memoryMi: 96, cpuM: 800}
      valkey: {name: memstore, port: 4554, memoryMi: 176, cpuM: 500, poolSize: 6}
    database: main
    maxConnections: 45
    quota: platform-caps
    extras: {media: media, status-page: heartbeat}
    suffixes: {ingress: callers, egress: outbound, volume: disk}
    objects: {object-counts: team-quota, storage-budget: ceiling, job-counts: allowance, config-counts: capacity, container-defaults: tenant-limits,
      volume-sizes: baseline, pod-sizes: sizing, mailer-api: analytics-key, partner-feed: crm-access, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: batch-profile,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: rotated-password
    values: {password: c40bd0a3d94e4d4b1195a1b4b2aa8c58}
  visitsPerS: 5.5
  difficulty: hard
