apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d915dac91226}
spec:
  seed: 1378925126659512
  shop:
    components:
      frontend:
        name: storefront-svc
        port: 7774
        memoryMi: 352
        cpuM: 1100
        poolSize: 5
        traits: [spread, flagged]
      catalogue: {name: catalogue-svc, port: 6213, memoryMi: 208, cpuM: 1050}
      cart: {name: trolley-svc, port: 9694, memoryMi: 240, cpuM: 1100}
      checkout: {name: cashier-svc, port: 4240, memoryMi: 304, cpuM: 1250}
      payment: {name: billing-svc, port: 4736, memoryMi: 224, cpuM: 850, poolSize: 6}
      inventory:
        name: inventory-svc
        port: 8274
        memoryMi: 256
        cpuM: 950
        traits: [scratch]
      shipping:
        name: postage-svc
        port: 4027
        memoryMi: 224
        cpuM: 950
        poolSize: 6
        traits: [pinned]
      orders:
        name: sales-svc
        port: 7323
        memoryMi: 208
        cpuM: 950
        poolSize: 5
        traits: [tolerant]
      worker: {name: shipper-svc, port: 8135, memoryMi: 256, cpuM: 950, poolSize: 6}
      postgres: {name: sqldb, port: 8707, memoryMi: 528, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: pooler, port: 8096, memoryMi: 128, cpuM: 700, poolSize: 6}
      valkey: {name: kv, port: 6748, memoryMi: 192, cpuM: 750}
    database: main
    quota: allowance
    extras: {media: assets, status-page: pinger}
    suffixes: {config: vars, ingress: in}
    objects: {object-counts: capacity, storage-budget: platform-caps, job-counts: tenant-quota, config-counts: budget, container-defaults: tenant-limits,
      volume-sizes: bounds, pod-sizes: defaults, mailer-api: analytics-key, partner-feed: crm-access, default-deny: deny-all,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: jobs, reporting-settings: reporting-settings, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: connection-hog
    values: {name: stock-report, report: payments, workers: 62}
  visitsPerS: 6.0
  difficulty: medium
