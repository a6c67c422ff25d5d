apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-b1736ac589a5}
spec:
  seed: 6579752322617230
  shop:
    components:
      frontend: {name: storefront-svc, port: 7565, memoryMi: 288, cpuM: 1250}
      catalogue: {name: listings-svc, port: 7943, memoryMi: 224, cpuM: 900, poolSize: 6}
      cart: {name: trolley-svc, port: 9711, memoryMi: 192, cpuM: 950}
      checkout:
        name: purchase-svc
        port: 8652
        memoryMi: 320
        cpuM: 1000
        poolSize: 5
        traits: [short-search]
      payment: {name: tender-svc, port: 9582, memoryMi: 272, cpuM: 1000, poolSize: 5}
      inventory:
        name: warehouse-svc
        port: 8175
        memoryMi: 256
        cpuM: 1000
        poolSize: 6
        traits: [flagged, spread, prepared]
      shipping: {name: carriers-svc, port: 9048, memoryMi: 192, cpuM: 800}
      orders:
        name: order-desk-svc
        port: 5016
        memoryMi: 304
        cpuM: 900
        traits: [scratch]
      worker: {name: shipper-svc, port: 3240, memoryMi: 192, cpuM: 750, poolSize: 5}
      postgres: {name: datastore, port: 7188, memoryMi: 560, cpuM: 1000}
      pgbouncer: {name: db-proxy, port: 7660, memoryMi: 64, cpuM: 500}
      valkey: {name: valkey, port: 5453, memoryMi: 144, cpuM: 500, poolSize: 5}
    database: store
    maxConnections: 35
    quota: budget
    extras: {admin: debug-shell, status-page: uptime}
    suffixes: {config: conf, egress: outbound, volume: disk}
    objects: {object-counts: ceiling, storage-budget: platform-caps, job-counts: team-quota, config-counts: tenant-quota,
      container-defaults: tenant-limits, volume-sizes: guard-rails, pod-sizes: bounds, mailer-api: crm-access, partner-feed: analytics-key,
      default-deny: isolate, allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: full-cache
    values: {prefix: tmp-sitemap}
  - name: missing-image
    values: {tag: 663b733, target: inventory}
  visitsPerS: 4.5
  difficulty: hard
