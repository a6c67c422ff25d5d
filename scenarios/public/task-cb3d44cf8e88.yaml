apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-cb3d44cf8e88}
spec:
  seed: 8119844474520584
  shop:
    components:
      frontend: {name: storefront, port: 7647, memoryMi: 336, cpuM: 1300, poolSize: 6}
      catalogue: {name: assortment, port: 3677, memoryMi: 256, cpuM: 1000, poolSize: 5}
      cart:
        name: bag
        port: 8711
        memoryMi: 256
        cpuM: 1100
        poolSize: 5
        traits: [prepared, pinned, tolerant, spread]
      checkout: {name: counter, port: 7492, memoryMi: 224, cpuM: 1300}
      payment:
        name: billing
        port: 8036
        memoryMi: 272
        cpuM: 900
        poolSize: 6
        traits: [scratch]
      inventory: {name: warehouse, port: 3227, replicas: 2, memoryMi: 288, cpuM: 1050, poolSize: 6}
      shipping: {name: freight, port: 6362, memoryMi: 160, cpuM: 1050}
      orders: {name: bookings, port: 6086, memoryMi: 240, cpuM: 900, poolSize: 6}
      worker: {name: dispatcher, port: 9113, memoryMi: 192, cpuM: 850, poolSize: 6}
      postgres: {name: datastore, port: 8605, memoryMi: 592, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 8801, memoryMi: 144, cpuM: 800, poolSize: 6}
      valkey: {name: memstore, port: 4311, memoryMi: 160, cpuM: 600}
    database: commerce
    maxConnections: 45
    quota: budget
    extras: {admin: debug-shell}
    suffixes: {config: env, ingress: callers, egress: upstreams, volume: pvc}
    objects: {object-counts: platform-caps, storage-budget: team-quota, job-counts: allowance, config-counts: capacity, container-defaults: sizing,
      volume-sizes: bounds, pod-sizes: defaults, mailer-api: partner-feed, partner-feed: mailer-api, default-deny: zero-trust,
      allow-dns: dns, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: batch-profile, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: low-memory-limit
    values: {mebibytes: '24', target: frontend}
  visitsPerS: 5.5
  difficulty: medium
