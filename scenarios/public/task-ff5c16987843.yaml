apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-ff5c16987843}
spec:
  seed: 2171749663591186
  shop:
    components:
      frontend: {name: portal-svc, port: 8597, memoryMi: 272, cpuM: 1200}
      catalogue:
        name: products-svc
        port: 6625
        memoryMi: 272
        cpuM: 1100
        traits: [short-search]
      cart:
        name: bag-svc
        port: 7767
        memoryMi: 192
        cpuM: 950
        poolSize: 6
        traits: [scratch]
      checkout: {name: buy-flow-svc, port: 8024, memoryMi: 240, cpuM: 1300}
      payment:
        name: payment-svc
        port: 4528
        memoryMi: 240
        cpuM: 1100
        poolSize: 5
        traits: [pinned]
      inventory: {name: inventory-svc, port: 7765, memoryMi: 192, cpuM: 950, poolSize: 6}
      shipping:
        name: shipping-svc
        port: 7167
        memoryMi: 240
        cpuM: 950
        traits: [flagged, prepared]
      orders: {name: orders-svc, port: 8939, memoryMi: 304, cpuM: 1150, poolSize: 5}
      worker: {name: packer-svc, port: 7515, memoryMi: 256, cpuM: 750, poolSize: 5}
      postgres: {name: main-db, port: 9825, memoryMi: 512, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 5091, memoryMi: 80, cpuM: 600}
      valkey: {name: valkey, port: 8333, memoryMi: 144, cpuM: 550, poolSize: 5}
    database: retail
    maxConnections: 45
    quota: platform-caps
    extras: {media: assets}
    suffixes: {config: env, ingress: callers, egress: outbound}
    objects: {object-counts: budget, storage-budget: tenant-quota, job-counts: fair-share, config-counts: team-quota, container-defaults: bounds,
      volume-sizes: guard-rails, pod-sizes: defaults, mailer-api: maps-token, partner-feed: analytics-key, default-deny: zero-trust,
      allow-dns: name-lookups, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: missing-image
    values: {tag: 85a8057, target: inventory}
  noise: light
  difficulty: easy
