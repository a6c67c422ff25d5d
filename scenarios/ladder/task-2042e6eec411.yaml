apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2042e6eec411}
spec:
  seed: 2866932938282044
  shop:
    components:
      frontend: {name: prod-front-door, port: 9549, memoryMi: 272, cpuM: 1000}
      catalogue: {name: prod-listings, port: 5570, replicas: 2, memoryMi: 256, cpuM: 1000, poolSize: 6}
      cart:
        name: prod-bag
        port: 3260
        memoryMi: 160
        cpuM: 1050
        traits: [spread]
      checkout: {name: prod-counter, port: 7812, memoryMi: 288, cpuM: 1300, poolSize: 6}
      payment: {name: prod-payment, port: 4819, memoryMi: 224, cpuM: 1100, poolSize: 5}
      inventory:
        name: prod-stockroom
        port: 6222
        memoryMi: 256
        cpuM: 1100
        poolSize: 6
        traits: [tolerant, prepared]
      shipping: {name: prod-freight, port: 4962, memoryMi: 224, cpuM: 800, poolSize: 5}
      orders: {name: prod-order-book, port: 9334, memoryMi: 256, cpuM: 1000}
      worker:
        name: prod-dispatcher
        port: 8875
        memoryMi: 176
        cpuM: 800
        poolSize: 6
        traits: [pinned]
      postgres: {name: main-db, port: 7775, memoryMi: 560, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: pg-pool, port: 7539, memoryMi: 80, cpuM: 600}
      valkey: {name: cache, port: 9525, memoryMi: 128, cpuM: 750}
    database: store
    maxConnections: 40
    quota: fair-share
    extras: {status-page: pinger, admin: toolbox}
    suffixes: {ingress: callers, volume: storage}
    objects: {object-counts: platform-caps, storage-budget: allowance, job-counts: tenant-quota, config-counts: ceiling, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: guard-rails, mailer-api: maps-token, partner-feed: analytics-key, default-deny: zero-trust,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: rewound-restore
    values: {backup: 26, complaint: 'Support: a caller has an invoice and a tracking number, and I cannot find the order anywhere.
        Am I looking in the wrong place?'}
  visitsPerS: 4.5
  level: 6
