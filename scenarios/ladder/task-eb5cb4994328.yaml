apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-eb5cb4994328}
spec:
  seed: 3595443128947513
  shop:
    components:
      frontend: {name: edge-svc, port: 7518, memoryMi: 256, cpuM: 1100}
      catalogue: {name: range-svc, port: 6958, memoryMi: 208, cpuM: 1000, poolSize: 6}
      cart: {name: basket-svc, port: 3128, memoryMi: 208, cpuM: 850, poolSize: 6}
      checkout:
        name: checkout-svc
        port: 3761
        memoryMi: 320
        cpuM: 1050
        poolSize: 6
        traits: [flagged]
      payment: {name: pay-svc, port: 4191, replicas: 2, memoryMi: 192, cpuM: 900, poolSize: 5}
      inventory:
        name: stock-svc
        port: 7351
        replicas: 2
        memoryMi: 288
        cpuM: 1200
        poolSize: 5
        traits: [tolerant]
      shipping:
        name: shipping-svc
        port: 9829
        memoryMi: 160
        cpuM: 750
        poolSize: 5
        traits: [spread]
      orders: {name: order-book-svc, port: 4921, memoryMi: 288, cpuM: 900, poolSize: 6}
      worker:
        name: consumer-svc
        port: 8894
        memoryMi: 240
        cpuM: 800
        poolSize: 6
        traits: [scratch]
      postgres: {name: primary, port: 7580, memoryMi: 528, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 6957, memoryMi: 80, cpuM: 750}
      valkey: {name: valkey, port: 9712, memoryMi: 128, cpuM: 550, poolSize: 6}
    database: commerce
    maxConnections: 40
    quota: team-quota
    extras: {media: static-files}
    suffixes: {config: vars, egress: outbound, volume: storage}
    objects: {object-counts: budget, storage-budget: fair-share, job-counts: allowance, config-counts: tenant-quota, container-defaults: defaults,
      volume-sizes: tenant-limits, pod-sizes: baseline, mailer-api: partner-feed, partner-feed: maps-token, default-deny: deny-all,
      allow-dns: name-lookups, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: db-address, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: dropped-index
    values: {target: payments}
  - name: blocked-ingress
    values: {call: frontend>shipping}
  visitsPerS: 4.5
  difficulty: hard
  level: 5
