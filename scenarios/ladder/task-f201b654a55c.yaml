apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-f201b654a55c}
spec:
  seed: 2866265216473705
  shop:
    components:
      frontend:
        name: webshop-svc
        port: 6108
        memoryMi: 272
        cpuM: 1000
        traits: [prepared]
      catalogue: {name: items-svc, port: 7882, memoryMi: 256, cpuM: 1050}
      cart: {name: selection-svc, port: 7508, memoryMi: 256, cpuM: 1100, poolSize: 6}
      checkout:
        name: purchase-svc
        port: 9893
        memoryMi: 224
        cpuM: 1050
        poolSize: 6
        traits: [short-search]
      payment: {name: payment-svc, port: 3994, memoryMi: 240, cpuM: 1100, poolSize: 6}
      inventory: {name: stock-svc, port: 5289, memoryMi: 272, cpuM: 1100, poolSize: 5}
      shipping:
        name: freight-svc
        port: 8831
        memoryMi: 192
        cpuM: 850
        traits: [tolerant, scratch]
      orders: {name: sales-svc, port: 9676, memoryMi: 240, cpuM: 1150, poolSize: 6}
      worker: {name: worker-svc, port: 9237, memoryMi: 176, cpuM: 800, poolSize: 5}
      postgres: {name: sqldb, port: 4231, memoryMi: 560, cpuM: 1200}
      pgbouncer: {name: pooler, port: 5512, memoryMi: 128, cpuM: 500, poolSize: 6}
      valkey: {name: valkey, port: 6669, memoryMi: 112, cpuM: 600}
    database: goods
    maxConnections: 45
    quota: team-quota
    extras: {media: media}
    suffixes: {config: env, ingress: inbound, volume: pvc}
    objects: {object-counts: tenant-quota, storage-budget: budget, job-counts: ceiling, config-counts: allowance, container-defaults: sizing,
      volume-sizes: defaults, pod-sizes: bounds, mailer-api: maps-token, partner-feed: analytics-key, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: invoice-loop
    values: {complaint: 'Finance: a shop that buys from us asks which of our many identical mails it is meant to pay.', width: '14'}
    complications: [miscounted-stock, read-only-scanners, replayed-charges]
  level: 10
