apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-404a71e05748}
spec:
  seed: 837652113055907
  shop:
    components:
      frontend: {name: frontend-service, port: 7246, replicas: 2, memoryMi: 304, cpuM: 1050, poolSize: 5}
      catalogue: {name: listings-service, port: 7064, memoryMi: 192, cpuM: 1150, poolSize: 5}
      cart: {name: tote-service, port: 4361, memoryMi: 256, cpuM: 1050, poolSize: 6}
      checkout: {name: cashier-service, port: 6958, memoryMi: 304, cpuM: 1200, poolSize: 6}
      payment: {name: charges-service, port: 7465, memoryMi: 192, cpuM: 800, poolSize: 5}
      inventory: {name: warehouse-service, port: 5428, memoryMi: 192, cpuM: 1200}
      shipping:
        name: parcels-service
        port: 4798
        memoryMi: 192
        cpuM: 1000
        poolSize: 6
        traits: [flagged, prepared]
      orders:
        name: bookings-service
        port: 9433
        memoryMi: 272
        cpuM: 1150
        traits: [scratch]
      worker:
        name: dispatcher-service
        port: 9818
        memoryMi: 160
        cpuM: 850
        poolSize: 5
        traits: [tolerant]
      postgres: {name: pg, port: 6768, memoryMi: 576, cpuM: 1250}
      pgbouncer: {name: sql-gateway, port: 8957, memoryMi: 144, cpuM: 750, poolSize: 6}
      valkey: {name: keystore, port: 6956, memoryMi: 96, cpuM: 750}
    database: store
    quota: ceiling
    suffixes: {config: vars, ingress: in}
    objects: {object-counts: allowance, storage-budget: capacity, job-counts: tenant-quota, config-counts: team-quota, container-defaults: defaults,
      volume-sizes: tenant-limits, pod-sizes: bounds, mailer-api: sms-provider, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: reporting, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: low-memory-limit
    values: {mebibytes: '32', target: catalogue}
  noise: light
  difficulty: easy
  level: 1
