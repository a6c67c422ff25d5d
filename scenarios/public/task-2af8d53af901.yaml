apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2af8d53af901}
spec:
  type: false-alarm
  seed: 819236797878785
  shop:
    components:
      frontend: {name: prod-edge, port: 9121, memoryMi: 304, cpuM: 1050}
      catalogue: {name: prod-catalogue, port: 9608, memoryMi: 272, cpuM: 1050, poolSize: 6}
      cart:
        name: prod-basket
        port: 5427
        memoryMi: 256
        cpuM: 950
        traits: [scratch]
      checkout: {name: prod-checkout, port: 7997, memoryMi: 256, cpuM: 1100, poolSize: 5}
      payment: {name: prod-payment, port: 9796, memoryMi: 240, cpuM: 800, poolSize: 6}
      inventory: {name: prod-stock, port: 8898, memoryMi: 272, cpuM: 1050, poolSize: 6}
      shipping:
        name: prod-shipping
        port: 6365
        memoryMi: 208
        cpuM: 750
        traits: [prepared]
      orders: {name: prod-orders, port: 4718, memoryMi: 224, cpuM: 1150}
      worker:
        name: prod-shipper
        port: 5719
        memoryMi: 160
        cpuM: 750
        traits: [short-search]
      postgres: {name: sqldb, port: 7258, memoryMi: 544, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 4624, memoryMi: 112, cpuM: 700, poolSize: 6}
      valkey: {name: keystore, port: 3438, memoryMi: 128, cpuM: 650, poolSize: 6}
    database: main
    maxConnections: 45
    quota: capacity
    extras: {status-page: heartbeat}
    suffixes: {config: env, egress: outbound, volume: storage}
    objects: {object-counts: fair-share, storage-budget: team-quota, job-counts: platform-caps, config-counts: ceiling, container-defaults: sizing,
      volume-sizes: bounds, pod-sizes: tenant-limits, mailer-api: crm-access, partner-feed: maps-token, default-deny: isolate,
      allow-dns: dns, allow-telemetry: tracing, batch-jobs-egress: reporting, reporting-settings: db-address, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  visitsPerS: 5.5
  peakVisitsPerS: 10.0
  difficulty: hard
