apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d3104a441889}
spec:
  seed: 8051569231872421
  shop:
    components:
      frontend: {name: web-service, port: 3947, memoryMi: 288, cpuM: 1000, poolSize: 5}
      catalogue: {name: items-service, port: 5513, memoryMi: 272, cpuM: 1000, poolSize: 6}
      cart: {name: trolley-service, port: 5519, memoryMi: 160, cpuM: 1050, poolSize: 6}
      checkout:
        name: counter-service
        port: 4035
        memoryMi: 272
        cpuM: 1300
        traits: [flagged]
      payment: {name: charges-service, port: 9054, memoryMi: 208, cpuM: 900, poolSize: 6}
      inventory:
        name: supply-service
        port: 3939
        memoryMi: 208
        cpuM: 1150
        traits: [pinned, tolerant]
      shipping:
        name: shipping-service
        port: 4661
        memoryMi: 176
        cpuM: 1000
        poolSize: 5
        traits: [scratch]
      orders: {name: order-desk-service, port: 6072, memoryMi: 288, cpuM: 1200}
      worker: {name: fulfilment-service, port: 7390, memoryMi: 176, cpuM: 1000, poolSize: 6}
      postgres: {name: main-db, port: 9431, memoryMi: 576, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 7615, memoryMi: 160, cpuM: 750, poolSize: 6}
      valkey: {name: cache, port: 6519, memoryMi: 96, cpuM: 800, poolSize: 5}
    maxConnections: 35
    quota: team-quota
    suffixes: {config: cfg, ingress: callers, volume: pvc}
    objects: {object-counts: capacity, storage-budget: fair-share, job-counts: ceiling, config-counts: tenant-quota, container-defaults: bounds,
      volume-sizes: sizing, pod-sizes: baseline, mailer-api: sms-provider, partner-feed: maps-token, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: rebuilt-payments
    values: {count: 4, days: 2}
    complications: [miscounted-stock, read-only-scanners]
  access: production
  visitsPerS: 6.0
  level: 9
