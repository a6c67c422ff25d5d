apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-0106e6ee7b9a}
spec:
  type: false-alarm
  seed: 7894652756981887
  shop:
    components:
      frontend:
        name: front-door-service
        port: 6585
        memoryMi: 352
        cpuM: 1150
        poolSize: 5
        traits: [short-search, prepared]
      catalogue:
        name: catalogue-service
        port: 5229
        memoryMi: 288
        cpuM: 1000
        poolSize: 5
        traits: [pinned]
      cart: {name: trolley-service, port: 7464, memoryMi: 224, cpuM: 850, poolSize: 6}
      checkout:
        name: counter-service
        port: 6336
        memoryMi: 272
        cpuM: 1100
        poolSize: 6
        traits: [spread]
      payment: {name: pay-service, port: 9134, memoryMi: 272, cpuM: 850, poolSize: 6}
      inventory:
        name: availability-service
        port: 3131
        memoryMi: 240
        cpuM: 1150
        poolSize: 5
        traits: [flagged]
      shipping: {name: parcels-service, port: 7874, memoryMi: 160, cpuM: 800, poolSize: 5}
      orders: {name: sales-service, port: 5272, memoryMi: 208, cpuM: 1150, poolSize: 5}
      worker: {name: shipper-service, port: 4708, memoryMi: 176, cpuM: 1000, poolSize: 5}
      postgres: {name: main-db, port: 9619, memoryMi: 544, cpuM: 1150}
      pgbouncer: {name: db-proxy, port: 6426, memoryMi: 128, cpuM: 750, poolSize: 5}
      valkey: {name: kv, port: 5845, memoryMi: 128, cpuM: 500, poolSize: 5}
    database: goods
    maxConnections: 40
    quota: fair-share
    extras: {status-page: pinger, backup: backup}
    suffixes: {config: conf, ingress: callers, egress: out, volume: pvc}
    objects: {object-counts: allowance, storage-budget: tenant-quota, job-counts: budget, config-counts: platform-caps, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: bounds, mailer-api: analytics-key, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  resembles:
  - name: skewed-release
    values: {database: shop_main}
  level: 7
