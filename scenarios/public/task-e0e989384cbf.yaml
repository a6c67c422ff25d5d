apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e0e989384cbf}
spec:
  type: false-alarm
  seed: 360425752245594
  shop:
    components:
      frontend: {name: storefront-api, port: 9483, memoryMi: 352, cpuM: 1000}
      catalogue:
        name: products-api
        port: 9511
        memoryMi: 288
        cpuM: 1100
        traits: [spread]
      cart: {name: bag-api, port: 7102, memoryMi: 160, cpuM: 950, poolSize: 6}
      checkout:
        name: checkout-api
        port: 6714
        memoryMi: 224
        cpuM: 1250
        poolSize: 5
        traits: [pinned]
      payment:
        name: settlement-api
        port: 4507
        memoryMi: 272
        cpuM: 800
        traits: [prepared]
      inventory: {name: availability-api, port: 4617, memoryMi: 288, cpuM: 1200, poolSize: 6}
      shipping: {name: freight-api, port: 4079, memoryMi: 144, cpuM: 1050, poolSize: 5}
      orders: {name: sales-api, port: 3987, memoryMi: 256, cpuM: 1150}
      worker:
        name: fulfilment-api
        port: 4870
        memoryMi: 192
        cpuM: 850
        poolSize: 5
        traits: [tolerant, scratch]
      postgres: {name: primary, port: 5383, memoryMi: 560, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: db-proxy, port: 4757, memoryMi: 144, cpuM: 500, poolSize: 6}
      valkey: {name: memstore, port: 8114, memoryMi: 112, cpuM: 500, poolSize: 5}
    database: goods
    maxConnections: 40
    quota: capacity
    extras: {admin: admin, status-page: pinger, media: assets}
    suffixes: {config: env, ingress: callers, egress: upstreams, volume: pvc}
    objects: {object-counts: budget, storage-budget: ceiling, job-counts: fair-share, config-counts: allowance, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: guard-rails, mailer-api: partner-feed, partner-feed: sms-provider, default-deny: zero-trust,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  visitsPerS: 4.5
  difficulty: medium
