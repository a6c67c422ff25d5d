apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-b49bc4e6473c}
spec:
  type: false-alarm
  seed: 2718550015182262
  shop:
    components:
      frontend:
        name: web-svc
        port: 7249
        memoryMi: 288
        cpuM: 1050
        traits: [spread]
      catalogue: {name: range-svc, port: 6984, memoryMi: 256, cpuM: 1000, poolSize: 5}
      cart: {name: cart-svc, port: 7545, memoryMi: 224, cpuM: 950, poolSize: 6}
      checkout: {name: cashier-svc, port: 8830, memoryMi: 272, cpuM: 1050, poolSize: 5}
      payment:
        name: settlement-svc
        port: 9291
        memoryMi: 240
        cpuM: 850
        poolSize: 5
        traits: [scratch]
      inventory: {name: supply-svc, port: 3707, memoryMi: 288, cpuM: 1100}
      shipping:
        name: parcels-svc
        port: 4929
        memoryMi: 208
        cpuM: 850
        traits: [short-search, tolerant]
      orders:
        name: sales-svc
        port: 8519
        memoryMi: 288
        cpuM: 1000
        poolSize: 6
        traits: [prepared]
      worker: {name: dispatcher-svc, port: 7160, memoryMi: 224, cpuM: 850, poolSize: 6}
      postgres: {name: postgres, port: 3334, memoryMi: 512, cpuM: 1000}
      pgbouncer: {name: pgbouncer, port: 3443, memoryMi: 160, cpuM: 650}
      valkey: {name: valkey, port: 4092, memoryMi: 176, cpuM: 650, poolSize: 5}
    database: commerce
    maxConnections: 50
    quota: platform-caps
    extras: {admin: console, media: images, backup: cold-copy}
    suffixes: {config: vars, ingress: inbound, egress: outbound, volume: pvc}
    objects: {object-counts: team-quota, storage-budget: fair-share, job-counts: allowance, config-counts: capacity, container-defaults: baseline,
      volume-sizes: defaults, pod-sizes: sizing, mailer-api: sms-provider, partner-feed: maps-token, default-deny: deny-all,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  resembles:
  - name: full-volume
    values: {kept: '5000', name: feedback, port: 8218}
  visitsPerS: 4.5
  level: 4
