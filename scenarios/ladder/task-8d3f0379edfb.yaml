apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-8d3f0379edfb}
spec:
  seed: 4214169553490094
  shop:
    components:
      frontend: {name: webshop-service, port: 9162, memoryMi: 272, cpuM: 1300, poolSize: 5}
      catalogue: {name: products-service, port: 7566, memoryMi: 256, cpuM: 950, poolSize: 5}
      cart: {name: trolley-service, port: 6503, memoryMi: 176, cpuM: 950}
      checkout: {name: purchase-service, port: 5122, memoryMi: 272, cpuM: 1300, poolSize: 5}
      payment: {name: settlement-service, port: 5841, memoryMi: 256, cpuM: 1000}
      inventory:
        name: stockroom-service
        port: 7007
        replicas: 2
        memoryMi: 240
        cpuM: 950
        poolSize: 6
        traits: [spread, pinned]
      shipping: {name: parcels-service, port: 4719, memoryMi: 240, cpuM: 1000}
      orders:
        name: bookings-service
        port: 6213
        memoryMi: 224
        cpuM: 950
        poolSize: 6
        traits: [scratch]
      worker: {name: packer-service, port: 3652, memoryMi: 256, cpuM: 750, poolSize: 6}
      postgres: {name: main-db, port: 7138, memoryMi: 544, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 5471, memoryMi: 128, cpuM: 500, poolSize: 6}
      valkey: {name: valkey, port: 9694, memoryMi: 128, cpuM: 800, poolSize: 6}
    database: main
    maxConnections: 50
    quota: team-quota
    extras: {status-page: uptime}
    suffixes: {config: vars, ingress: inbound, egress: upstreams, volume: pvc}
    objects: {object-counts: ceiling, storage-budget: fair-share, job-counts: budget, config-counts: allowance, container-defaults: baseline,
      volume-sizes: sizing, pod-sizes: tenant-limits, mailer-api: crm-access, partner-feed: analytics-key, default-deny: zero-trust,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: reporting, reporting-settings: db-address, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: blocked-ingress
    values: {call: checkout>orders}
  visitsPerS: 5.5
  level: 4
