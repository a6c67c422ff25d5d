apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e8b26f1cbfb1}
spec:
  seed: 8026580200870
  shop:
    components:
      frontend:
        name: portal-api
        port: 3483
        memoryMi: 288
        cpuM: 1200
        poolSize: 6
        traits: [spread]
      catalogue:
        name: listings-api
        port: 5165
        memoryMi: 224
        cpuM: 950
        traits: [prepared]
      cart: {name: basket-api, port: 9825, replicas: 2, memoryMi: 192, cpuM: 1050, poolSize: 5}
      checkout: {name: buy-flow-api, port: 6885, memoryMi: 256, cpuM: 1000, poolSize: 6}
      payment: {name: pay-api, port: 6100, memoryMi: 224, cpuM: 1050, poolSize: 5}
      inventory:
        name: inventory-api
        port: 5991
        memoryMi: 192
        cpuM: 950
        traits: [pinned]
      shipping:
        name: parcels-api
        port: 5934
        memoryMi: 208
        cpuM: 950
        poolSize: 5
        traits: [flagged]
      orders:
        name: order-desk-api
        port: 8452
        memoryMi: 208
        cpuM: 1100
        traits: [short-search]
      worker: {name: dispatcher-api, port: 6570, memoryMi: 192, cpuM: 750, poolSize: 6}
      postgres: {name: main-db, port: 8628, memoryMi: 560, cpuM: 1300, poolSize: 6}
      pgbouncer: {name: pgbouncer, port: 3509, memoryMi: 96, cpuM: 650, poolSize: 6}
      valkey: {name: keystore, port: 9868, memoryMi: 176, cpuM: 650, poolSize: 6}
    database: goods
    maxConnections: 35
    quota: budget
    extras: {media: static-files, backup: order-archive, status-page: uptime}
    suffixes: {config: conf, ingress: callers}
    objects: {object-counts: platform-caps, storage-budget: fair-share, job-counts: capacity, config-counts: allowance, container-defaults: defaults,
      volume-sizes: tenant-limits, pod-sizes: sizing, mailer-api: mailer-api, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: retry-storm
    values: {attempts: '6', name: acquirer}
  visitsPerS: 4.5
  difficulty: medium
