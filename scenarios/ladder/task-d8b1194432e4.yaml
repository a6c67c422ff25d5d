apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d8b1194432e4}
spec:
  seed: 3838594452969943
  shop:
    components:
      frontend:
        name: prod-web
        port: 4520
        memoryMi: 352
        cpuM: 1150
        traits: [prepared]
      catalogue:
        name: prod-merchandise
        port: 9563
        replicas: 2
        memoryMi: 256
        cpuM: 1200
        traits: [flagged]
      cart: {name: prod-tote, port: 3307, memoryMi: 192, cpuM: 1100, poolSize: 6}
      checkout: {name: prod-cashier, port: 5777, memoryMi: 304, cpuM: 1050, poolSize: 6}
      payment: {name: prod-settlement, port: 7664, replicas: 2, memoryMi: 176, cpuM: 850, poolSize: 6}
      inventory: {name: prod-supply, port: 6806, memoryMi: 288, cpuM: 1050, poolSize: 5}
      shipping: {name: prod-carriers, port: 3857, memoryMi: 224, cpuM: 800}
      orders: {name: prod-orders, port: 4076, memoryMi: 256, cpuM: 1200}
      worker:
        name: prod-dispatcher
        port: 9524
        memoryMi: 192
        cpuM: 1000
        traits: [scratch]
      postgres: {name: pg, port: 7406, memoryMi: 560, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: db-proxy, port: 3538, memoryMi: 80, cpuM: 700, poolSize: 5}
      valkey: {name: memstore, port: 6890, memoryMi: 128, cpuM: 550, poolSize: 5}
    database: store
    quota: fair-share
    extras: {media: static-files, backup: order-archive, status-page: status-page}
    suffixes: {config: conf, ingress: in, volume: disk}
    objects: {object-counts: team-quota, storage-budget: capacity, job-counts: platform-caps, config-counts: budget, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: tenant-limits, mailer-api: sms-provider, partner-feed: analytics-key, default-deny: default-deny,
      allow-dns: dns, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: reporting-settings, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: poison-message
    values: {id: 3af2b28a, message: no-country}
  visitsPerS: 4.5
  level: 4
