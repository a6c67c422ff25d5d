apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-7782e9174cc4}
spec:
  seed: 8839810483379589
  shop:
    components:
      frontend:
        name: portal
        port: 5701
        memoryMi: 304
        cpuM: 1300
        poolSize: 6
        traits: [tolerant]
      catalogue:
        name: products
        port: 8244
        memoryMi: 288
        cpuM: 1000
        traits: [prepared, spread]
      cart: {name: selection, port: 8186, memoryMi: 160, cpuM: 1050, poolSize: 6}
      checkout: {name: checkout, port: 7710, memoryMi: 304, cpuM: 1100, poolSize: 6}
      payment: {name: payment, port: 6007, memoryMi: 272, cpuM: 950}
      inventory: {name: stock, port: 3973, memoryMi: 192, cpuM: 1000}
      shipping:
        name: delivery
        port: 9458
        memoryMi: 192
        cpuM: 750
        poolSize: 5
        traits: [scratch]
      orders: {name: order-book, port: 4574, memoryMi: 272, cpuM: 1000, poolSize: 6}
      worker:
        name: dispatcher
        port: 8432
        memoryMi: 240
        cpuM: 950
        traits: [flagged]
      postgres: {name: sqldb, port: 7606, memoryMi: 560, cpuM: 1200, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 4388, memoryMi: 144, cpuM: 550, poolSize: 5}
      valkey: {name: kv, port: 6755, memoryMi: 144, cpuM: 600, poolSize: 6}
    database: goods
    quota: budget
    extras: {backup: backup, status-page: uptime}
    suffixes: {ingress: in}
    objects: {object-counts: platform-caps, storage-budget: allowance, job-counts: ceiling, config-counts: capacity, container-defaults: baseline,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: partner-feed, partner-feed: sms-provider, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: bi-connection,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: rebuilt-payments
    values: {count: 5, days: 4}
    complications: [miscounted-stock]
  level: 8
