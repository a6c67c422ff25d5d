apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-41ccf7ec20ef}
spec:
  seed: 5388539630683149
  shop:
    components:
      frontend: {name: web-svc, port: 8613, memoryMi: 272, cpuM: 1100}
      catalogue: {name: catalogue-svc, port: 8454, memoryMi: 224, cpuM: 950, poolSize: 5}
      cart:
        name: cart-svc
        port: 4571
        memoryMi: 224
        cpuM: 850
        poolSize: 5
        traits: [short-search]
      checkout: {name: counter-svc, port: 6695, replicas: 2, memoryMi: 256, cpuM: 1000, poolSize: 6}
      payment: {name: payment-svc, port: 3415, memoryMi: 176, cpuM: 1050, poolSize: 6}
      inventory:
        name: supply-svc
        port: 7054
        replicas: 2
        memoryMi: 288
        cpuM: 900
        traits: [flagged]
      shipping:
        name: carriers-svc
        port: 3920
        memoryMi: 176
        cpuM: 1050
        poolSize: 5
        traits: [scratch]
      orders: {name: orders-svc, port: 5399, memoryMi: 224, cpuM: 1150}
      worker: {name: consumer-svc, port: 3434, memoryMi: 192, cpuM: 950}
      postgres: {name: postgres, port: 3808, memoryMi: 560, cpuM: 1000}
      pgbouncer: {name: pg-pool, port: 3091, memoryMi: 80, cpuM: 750}
      valkey: {name: memstore, port: 5248, memoryMi: 160, cpuM: 550}
    database: goods
    maxConnections: 40
    quota: platform-caps
    suffixes: {ingress: in, volume: pvc}
    objects: {object-counts: budget, storage-budget: allowance, job-counts: capacity, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: tenant-limits, pod-sizes: bounds, mailer-api: partner-feed, partner-feed: sms-provider, default-deny: default-deny,
      allow-dns: name-lookups, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: buggy-release
    values: {target: order-page}
  visitsPerS: 4.5
  difficulty: medium
