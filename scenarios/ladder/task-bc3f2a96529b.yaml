apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-bc3f2a96529b}
spec:
  type: false-alarm
  seed: 5194361374957198
  shop:
    components:
      frontend: {name: web-api, port: 6210, memoryMi: 336, cpuM: 1250, poolSize: 6}
      catalogue: {name: range-api, port: 5583, replicas: 2, memoryMi: 208, cpuM: 950}
      cart:
        name: trolley-api
        port: 4357
        replicas: 2
        memoryMi: 192
        cpuM: 1000
        traits: [pinned]
      checkout: {name: cashier-api, port: 8793, memoryMi: 272, cpuM: 1000}
      payment: {name: payment-api, port: 6777, memoryMi: 208, cpuM: 1000, poolSize: 6}
      inventory:
        name: availability-api
        port: 5030
        memoryMi: 192
        cpuM: 1200
        traits: [prepared]
      shipping: {name: postage-api, port: 6047, memoryMi: 144, cpuM: 900, poolSize: 5}
      orders: {name: orders-api, port: 7681, memoryMi: 288, cpuM: 1000}
      worker:
        name: packer-api
        port: 3159
        memoryMi: 160
        cpuM: 850
        traits: [flagged]
      postgres: {name: main-db, port: 3594, memoryMi: 512, cpuM: 1100}
      pgbouncer: {name: sql-gateway, port: 8198, memoryMi: 128, cpuM: 700}
      valkey: {name: memstore, port: 6621, memoryMi: 128, cpuM: 700, poolSize: 6}
    database: commerce
    maxConnections: 40
    quota: capacity
    extras: {media: media, admin: console, backup: cold-copy}
    suffixes: {config: env, ingress: inbound, volume: pvc}
    objects: {object-counts: fair-share, storage-budget: team-quota, job-counts: budget, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: bounds, mailer-api: analytics-key, partner-feed: partner-feed, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  visitsPerS: 4.5
  level: 2
