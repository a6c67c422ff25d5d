apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-b3a547811ee9}
spec:
  seed: 4641778033537181
  shop:
    components:
      frontend: {name: edge-service, port: 6049, memoryMi: 288, cpuM: 1200}
      catalogue: {name: merchandise-service, port: 4262, replicas: 2, memoryMi: 288, cpuM: 1100}
      cart: {name: tote-service, port: 4765, memoryMi: 240, cpuM: 900, poolSize: 5}
      checkout:
        name: purchase-service
        port: 3392
        memoryMi: 256
        cpuM: 1300
        traits: [spread]
      payment: {name: charges-service, port: 5550, memoryMi: 176, cpuM: 950}
      inventory:
        name: supply-service
        port: 4658
        memoryMi: 208
        cpuM: 1050
        poolSize: 5
        traits: [flagged, scratch]
      shipping: {name: delivery-service, port: 5054, memoryMi: 240, cpuM: 850, poolSize: 6}
      orders:
        name: sales-service
        port: 8204
        memoryMi: 304
        cpuM: 900
        poolSize: 5
        traits: [pinned]
      worker: {name: worker-service, port: 3416, memoryMi: 176, cpuM: 750, poolSize: 6}
      postgres: {name: sqldb, port: 8673, memoryMi: 592, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 7186, memoryMi: 144, cpuM: 700}
      valkey: {name: kv, port: 7113, memoryMi: 96, cpuM: 700, poolSize: 5}
    database: commerce
    maxConnections: 35
    quota: team-quota
    extras: {status-page: status-page}
    suffixes: {config: cfg, ingress: callers, egress: upstreams, volume: disk}
    objects: {object-counts: allowance, storage-budget: tenant-quota, job-counts: fair-share, config-counts: budget, container-defaults: tenant-limits,
      volume-sizes: bounds, pod-sizes: sizing, mailer-api: maps-token, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: low-rate-limit
    values: {limit: '1.1', target: checkout}
  visitsPerS: 6.0
  difficulty: hard
