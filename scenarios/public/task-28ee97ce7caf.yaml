apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-28ee97ce7caf}
spec:
  seed: 6081356734443170
  shop:
    components:
      frontend: {name: portal-api, port: 5487, memoryMi: 288, cpuM: 1050, poolSize: 6}
      catalogue: {name: range-api, port: 4602, memoryMi: 288, cpuM: 1150, poolSize: 5}
      cart: {name: bag-api, port: 7675, memoryMi: 224, cpuM: 950, poolSize: 6}
      checkout: {name: counter-api, port: 5662, replicas: 2, memoryMi: 224, cpuM: 1100, poolSize: 5}
      payment: {name: tender-api, port: 4884, memoryMi: 224, cpuM: 900, poolSize: 5}
      inventory:
        name: stockroom-api
        port: 7251
        replicas: 2
        memoryMi: 256
        cpuM: 1000
        poolSize: 6
        traits: [pinned]
      shipping: {name: shipping-api, port: 9780, memoryMi: 176, cpuM: 950, poolSize: 6}
      orders:
        name: orders-api
        port: 3726
        memoryMi: 288
        cpuM: 900
        poolSize: 5
        traits: [short-search, flagged]
      worker:
        name: shipper-api
        port: 7417
        memoryMi: 224
        cpuM: 800
        traits: [scratch]
      postgres: {name: main-db, port: 8263, memoryMi: 512, cpuM: 1300, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 3822, memoryMi: 64, cpuM: 750}
      valkey: {name: keystore, port: 9261, memoryMi: 96, cpuM: 750, poolSize: 5}
    database: commerce
    quota: fair-share
    extras: {media: media}
    suffixes: {config: conf, egress: out, volume: disk}
    objects: {object-counts: allowance, storage-budget: platform-caps, job-counts: ceiling, config-counts: capacity, container-defaults: bounds,
      volume-sizes: defaults, pod-sizes: baseline, mailer-api: maps-token, partner-feed: analytics-key, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: anti-affinity-deadlock
    values: {target: shipping}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
