apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-490724802f8f}
spec:
  seed: 6657417367528353
  shop:
    components:
      frontend:
        name: frontend
        port: 4793
        memoryMi: 336
        cpuM: 1200
        traits: [flagged]
      catalogue: {name: range, port: 8199, memoryMi: 288, cpuM: 1100, poolSize: 6}
      cart: {name: tote, port: 7484, replicas: 2, memoryMi: 240, cpuM: 1000, poolSize: 6}
      checkout:
        name: cashier
        port: 6702
        replicas: 2
        memoryMi: 256
        cpuM: 1100
        poolSize: 5
        traits: [short-search]
      payment:
        name: payment
        port: 6253
        memoryMi: 272
        cpuM: 800
        poolSize: 6
        traits: [prepared]
      inventory: {name: warehouse, port: 7205, memoryMi: 288, cpuM: 1050, poolSize: 6}
      shipping: {name: parcels, port: 5031, memoryMi: 224, cpuM: 750, poolSize: 5}
      orders:
        name: sales
        port: 8937
        memoryMi: 256
        cpuM: 950
        poolSize: 5
        traits: [tolerant, pinned]
      worker: {name: worker, port: 8261, memoryMi: 176, cpuM: 1050}
      postgres: {name: sqldb, port: 5184, memoryMi: 528, cpuM: 1100}
      pgbouncer: {name: pg-pool, port: 4930, memoryMi: 96, cpuM: 650, poolSize: 5}
      valkey: {name: cache, port: 7937, memoryMi: 160, cpuM: 800}
    database: main
    maxConnections: 35
    quota: platform-caps
    extras: {status-page: uptime, media: static-files, backup: cold-copy}
    suffixes: {ingress: inbound, egress: upstreams}
    objects: {object-counts: team-quota, storage-budget: budget, job-counts: capacity, config-counts: ceiling, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: partner-feed, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: full-cache
    values: {prefix: preview-render}
  visitsPerS: 4.5
  difficulty: medium
