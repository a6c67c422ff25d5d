apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-62c64bc201a6}
spec:
  seed: 1071236901249481
  shop:
    components:
      frontend: {name: portal-app, port: 6911, memoryMi: 288, cpuM: 1050}
      catalogue: {name: merchandise-app, port: 4468, memoryMi: 256, cpuM: 1050, poolSize: 5}
      cart: {name: tote-app, port: 9293, memoryMi: 240, cpuM: 1000, poolSize: 5}
      checkout: {name: buy-flow-app, port: 8580, memoryMi: 304, cpuM: 1300}
      payment: {name: pay-app, port: 8728, memoryMi: 176, cpuM: 900, poolSize: 5}
      inventory:
        name: warehouse-app
        port: 3252
        memoryMi: 240
        cpuM: 1050
        poolSize: 5
        traits: [short-search]
      shipping:
        name: carriers-app
        port: 6828
        memoryMi: 224
        cpuM: 850
        poolSize: 5
        traits: [scratch]
      orders:
        name: bookings-app
        port: 3713
        memoryMi: 240
        cpuM: 950
        traits: [prepared]
      worker: {name: shipper-app, port: 3845, memoryMi: 256, cpuM: 750}
      postgres: {name: postgres, port: 6081, memoryMi: 592, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 8860, memoryMi: 144, cpuM: 600, poolSize: 5}
      valkey: {name: memstore, port: 8686, memoryMi: 192, cpuM: 700, poolSize: 6}
    database: retail
    maxConnections: 45
    quota: team-quota
    extras: {backup: cold-copy}
    suffixes: {config: cfg, ingress: inbound, egress: upstreams, volume: pvc}
    objects: {object-counts: capacity, storage-budget: ceiling, job-counts: fair-share, config-counts: tenant-quota, container-defaults: guard-rails,
      volume-sizes: tenant-limits, pod-sizes: sizing, mailer-api: crm-access, partner-feed: maps-token, default-deny: isolate,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: batch-jobs-egress, reporting-settings: batch-profile,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: noisy-neighbour
    values: {name: basket-stats, workers: 23}
  difficulty: medium
