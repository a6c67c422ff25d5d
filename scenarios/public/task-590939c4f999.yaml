apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-590939c4f999}
spec:
  seed: 1735115428835393
  shop:
    components:
      frontend:
        name: portal-app
        port: 4962
        memoryMi: 288
        cpuM: 1200
        traits: [prepared]
      catalogue:
        name: items-app
        port: 6087
        memoryMi: 272
        cpuM: 950
        poolSize: 6
        traits: [flagged]
      cart: {name: basket-app, port: 7948, memoryMi: 208, cpuM: 1050, poolSize: 6}
      checkout: {name: purchase-app, port: 8837, memoryMi: 304, cpuM: 1150, poolSize: 6}
      payment:
        name: billing-app
        port: 6139
        replicas: 2
        memoryMi: 240
        cpuM: 900
        poolSize: 5
        traits: [tolerant]
      inventory: {name: inventory-app, port: 5371, memoryMi: 272, cpuM: 1050, poolSize: 6}
      shipping:
        name: freight-app
        port: 6305
        memoryMi: 144
        cpuM: 950
        poolSize: 6
        traits: [short-search, pinned]
      orders: {name: bookings-app, port: 3253, memoryMi: 256, cpuM: 1200}
      worker: {name: packer-app, port: 8327, memoryMi: 240, cpuM: 1000, poolSize: 5}
      postgres: {name: main-db, port: 3218, memoryMi: 512, cpuM: 1000, poolSize: 5}
      pgbouncer: {name: pooler, port: 7420, memoryMi: 144, cpuM: 650, poolSize: 5}
      valkey: {name: memstore, port: 8481, memoryMi: 176, cpuM: 550, poolSize: 5}
    database: goods
    maxConnections: 40
    quota: capacity
    extras: {backup: order-archive, status-page: status-page}
    suffixes: {config: cfg, egress: upstreams}
    objects: {object-counts: budget, storage-budget: fair-share, job-counts: platform-caps, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: defaults, mailer-api: partner-feed, partner-feed: analytics-key, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: reporting, reporting-settings: bi-connection,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: missing-config-key
    values: {call: frontend>catalogue}
  - name: full-cache
    values: {prefix: preview-render}
    maskedBy: missing-config-key
  visitsPerS: 4.5
  difficulty: hard
