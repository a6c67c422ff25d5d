apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-ca679c719a34}
spec:
  seed: 4842626583540790
  shop:
    components:
      frontend:
        name: web-app
        port: 4569
        memoryMi: 352
        cpuM: 1200
        poolSize: 5
        traits: [short-search, pinned, tolerant]
      catalogue: {name: catalogue-app, port: 5245, memoryMi: 272, cpuM: 1050, poolSize: 6}
      cart: {name: selection-app, port: 5624, memoryMi: 256, cpuM: 1100, poolSize: 5}
      checkout: {name: purchase-app, port: 9544, memoryMi: 304, cpuM: 1100, poolSize: 5}
      payment: {name: payment-app, port: 6333, memoryMi: 272, cpuM: 1000, poolSize: 6}
      inventory: {name: stock-app, port: 7103, memoryMi: 240, cpuM: 900, poolSize: 6}
      shipping: {name: shipping-app, port: 4370, memoryMi: 160, cpuM: 1000, poolSize: 5}
      orders: {name: order-book-app, port: 8928, memoryMi: 240, cpuM: 900, poolSize: 5}
      worker:
        name: dispatcher-app
        port: 7185
        memoryMi: 224
        cpuM: 950
        poolSize: 5
        traits: [prepared]
      postgres: {name: datastore, port: 7004, memoryMi: 608, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 5023, memoryMi: 96, cpuM: 650, poolSize: 5}
      valkey: {name: cache, port: 9689, memoryMi: 112, cpuM: 650, poolSize: 6}
    database: main
    maxConnections: 40
    quota: capacity
    suffixes: {config: cfg, volume: storage}
    objects: {object-counts: tenant-quota, storage-budget: ceiling, job-counts: platform-caps, config-counts: team-quota,
      container-defaults: baseline, volume-sizes: tenant-limits, pod-sizes: guard-rails, mailer-api: mailer-api, partner-feed: crm-access,
      default-deny: isolate, allow-dns: allow-dns, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: bi-connection,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: connection-hog
    values: {name: payments-recon, report: stock, workers: 65}
  - name: mismatched-policies
    values: {port: 9542, call: frontend>shipping}
  visitsPerS: 4.5
  difficulty: hard
