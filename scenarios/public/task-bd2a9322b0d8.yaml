apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-bd2a9322b0d8}
spec:
  type: false-alarm
  seed: 1800134116339945
  shop:
    components:
      frontend: {name: portal, port: 9548, memoryMi: 256, cpuM: 1300}
      catalogue: {name: range, port: 8512, memoryMi: 272, cpuM: 1150}
      cart: {name: bag, port: 8387, memoryMi: 224, cpuM: 800}
      checkout: {name: checkout, port: 8864, memoryMi: 320, cpuM: 1200}
      payment: {name: tender, port: 6656, memoryMi: 208, cpuM: 800}
      inventory:
        name: inventory
        port: 8230
        memoryMi: 240
        cpuM: 1050
        poolSize: 5
        traits: [scratch]
      shipping:
        name: parcels
        port: 8439
        memoryMi: 160
        cpuM: 1050
        poolSize: 6
        traits: [tolerant]
      orders:
        name: order-book
        port: 6356
        memoryMi: 224
        cpuM: 1000
        traits: [prepared]
      worker: {name: fulfilment, port: 9816, memoryMi: 192, cpuM: 900, poolSize: 6}
      postgres: {name: datastore, port: 7757, memoryMi: 560, cpuM: 1300}
      pgbouncer: {name: sql-gateway, port: 5971, memoryMi: 96, cpuM: 600}
      valkey: {name: keystore, port: 3644, memoryMi: 176, cpuM: 700}
    database: goods
    maxConnections: 35
    quota: platform-caps
    extras: {backup: order-archive, admin: admin, media: static-files}
    suffixes: {config: cfg, ingress: callers, egress: out, volume: disk}
    objects: {object-counts: fair-share, storage-budget: capacity, job-counts: allowance, config-counts: team-quota, container-defaults: sizing,
      volume-sizes: baseline, pod-sizes: defaults, mailer-api: maps-token, partner-feed: crm-access, default-deny: zero-trust,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
