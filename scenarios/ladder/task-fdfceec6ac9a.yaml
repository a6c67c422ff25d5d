apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-fdfceec6ac9a}
spec:
  seed: 987519335325858
  shop:
    components:
      frontend: {name: storefront-service, port: 5501, memoryMi: 288, cpuM: 1150, poolSize: 5}
      catalogue: {name: products-service, port: 9267, memoryMi: 208, cpuM: 950, poolSize: 6}
      cart: {name: selection-service, port: 7141, memoryMi: 256, cpuM: 900, poolSize: 6}
      checkout:
        name: counter-service
        port: 4103
        memoryMi: 304
        cpuM: 1050
        traits: [short-search]
      payment:
        name: pay-service
        port: 6414
        memoryMi: 176
        cpuM: 800
        poolSize: 6
        traits: [tolerant, flagged]
      inventory: {name: warehouse-service, port: 9090, memoryMi: 208, cpuM: 1050, poolSize: 6}
      shipping: {name: parcels-service, port: 4319, memoryMi: 240, cpuM: 850}
      orders: {name: purchases-service, port: 4010, memoryMi: 288, cpuM: 1000}
      worker: {name: packer-service, port: 3662, memoryMi: 208, cpuM: 1000, poolSize: 5}
      postgres: {name: sqldb, port: 4823, memoryMi: 528, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: pg-pool, port: 3830, memoryMi: 96, cpuM: 550}
      valkey: {name: cache, port: 3376, memoryMi: 112, cpuM: 500}
    database: main
    maxConnections: 35
    quota: team-quota
    extras: {media: static-files, admin: admin, status-page: status-page}
    suffixes: {config: conf, ingress: inbound, egress: upstreams}
    objects: {object-counts: budget, storage-budget: capacity, job-counts: ceiling, config-counts: tenant-quota, container-defaults: defaults,
      volume-sizes: sizing, pod-sizes: guard-rails, mailer-api: mailer-api, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: name-lookups, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: deleted-service
    values: {target: catalogue}
  noise: light
  visitsPerS: 4.5
  difficulty: easy
  level: 1
