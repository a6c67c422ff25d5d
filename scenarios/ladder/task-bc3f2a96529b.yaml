apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-bc3f2a96529b}
spec:
  type: false-alarm
  seed: 5194361374957198
  shop:
    components:
      frontend:
        name: storefront-api
        port: 6210
        memoryMi: 288
        cpuM: 1250
        poolSize: 6
        traits: [spread]
      catalogue: {name: items-api, port: 5583, replicas: 2, memoryMi: 288, cpuM: 950}
      cart: {name: basket-api, port: 4357, memoryMi: 192, cpuM: 900, poolSize: 6}
      checkout: {name: till-api, port: 8793, memoryMi: 272, cpuM: 1150}
      payment: {name: billing-api, port: 6777, memoryMi: 272, cpuM: 800, poolSize: 5}
      inventory:
        name: stockroom-api
        port: 5030
        replicas: 2
        memoryMi: 288
        cpuM: 1150
        poolSize: 5
        traits: [prepared]
      shipping: {name: shipping-api, port: 6047, memoryMi: 240, cpuM: 750, poolSize: 5}
      orders: {name: orders-api, port: 7681, memoryMi: 256, cpuM: 1000}
      worker:
        name: consumer-api
        port: 3159
        memoryMi: 192
        cpuM: 800
        poolSize: 5
        traits: [short-search]
      postgres: {name: postgres, port: 3594, memoryMi: 544, cpuM: 1000}
      pgbouncer: {name: pgbouncer, port: 8198, memoryMi: 96, cpuM: 500, poolSize: 6}
      valkey: {name: memstore, port: 6621, memoryMi: 160, cpuM: 500, poolSize: 6}
    database: retail
    maxConnections: 40
    quota: ceiling
    extras: {admin: console}
    suffixes: {config: cfg, ingress: callers, egress: out, volume: storage}
    objects: {object-counts: capacity, storage-budget: platform-caps, job-counts: tenant-quota, config-counts: team-quota,
      container-defaults: defaults, volume-sizes: tenant-limits, pod-sizes: guard-rails, mailer-api: analytics-key, partner-feed: mailer-api,
      default-deny: zero-trust, allow-dns: resolver, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  visitsPerS: 5.5
  level: 2
