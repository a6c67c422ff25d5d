apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-97b4e09ba044}
spec:
  seed: 933775777996596
  shop:
    components:
      frontend: {name: portal-app, port: 3558, memoryMi: 272, cpuM: 1150}
      catalogue: {name: merchandise-app, port: 8281, memoryMi: 240, cpuM: 1000, poolSize: 6}
      cart: {name: trolley-app, port: 9511, memoryMi: 256, cpuM: 1000, poolSize: 6}
      checkout: {name: checkout-app, port: 6414, memoryMi: 304, cpuM: 1300, poolSize: 5}
      payment: {name: pay-app, port: 6618, memoryMi: 272, cpuM: 850, poolSize: 5}
      inventory: {name: warehouse-app, port: 9007, memoryMi: 224, cpuM: 1100, poolSize: 6}
      shipping:
        name: freight-app
        port: 6389
        replicas: 2
        memoryMi: 176
        cpuM: 800
        traits: [scratch]
      orders: {name: orders-app, port: 8115, replicas: 2, memoryMi: 208, cpuM: 1050, poolSize: 5}
      worker:
        name: fulfilment-app
        port: 7134
        memoryMi: 176
        cpuM: 800
        poolSize: 5
        traits: [tolerant, flagged]
      postgres: {name: main-db, port: 5520, memoryMi: 544, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pooler, port: 6063, memoryMi: 128, cpuM: 750, poolSize: 6}
      valkey: {name: valkey, port: 5771, memoryMi: 128, cpuM: 700}
    database: store
    maxConnections: 35
    quota: budget
    extras: {status-page: pinger}
    suffixes: {ingress: inbound, egress: upstreams, volume: storage}
    objects: {object-counts: ceiling, storage-budget: platform-caps, job-counts: allowance, config-counts: fair-share, container-defaults: sizing,
      volume-sizes: baseline, pod-sizes: defaults, mailer-api: mailer-api, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: memory-quota
    values: {mebibytes: '256', target: shipping}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
