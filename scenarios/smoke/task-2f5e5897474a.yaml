apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2f5e5897474a}
spec:
  seed: 4884215601022376
  shop:
    components:
      frontend: {name: web-api, port: 6281, memoryMi: 352, cpuM: 1300, poolSize: 6}
      catalogue: {name: listings-api, port: 4863, memoryMi: 208, cpuM: 950}
      cart: {name: tote-api, port: 3399, memoryMi: 176, cpuM: 1100}
      checkout: {name: checkout-api, port: 6495, memoryMi: 304, cpuM: 1300, poolSize: 5}
      payment: {name: charges-api, port: 7428, memoryMi: 192, cpuM: 1050, poolSize: 6}
      inventory:
        name: stockroom-api
        port: 5863
        memoryMi: 192
        cpuM: 1000
        poolSize: 6
        traits: [prepared]
      shipping: {name: carriers-api, port: 3521, memoryMi: 192, cpuM: 850, poolSize: 5}
      orders: {name: bookings-api, port: 8432, memoryMi: 304, cpuM: 900}
      worker:
        name: dispatcher-api
        port: 9824
        memoryMi: 256
        cpuM: 850
        poolSize: 5
        traits: [flagged, pinned]
      postgres: {name: primary, port: 3494, memoryMi: 544, cpuM: 1150, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 4633, memoryMi: 96, cpuM: 500, poolSize: 5}
      valkey: {name: cache, port: 7561, memoryMi: 144, cpuM: 750}
    database: store
    maxConnections: 35
    quota: budget
    suffixes: {config: vars, egress: outbound, volume: pvc}
    objects: {object-counts: tenant-quota, storage-budget: team-quota, job-counts: capacity, config-counts: allowance, container-defaults: defaults,
      volume-sizes: bounds, pod-sizes: baseline, mailer-api: analytics-key, partner-feed: mailer-api, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: missing-image
    values: {tag: 5e2e48b, target: checkout}
  difficulty: medium
