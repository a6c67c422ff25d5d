apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-01126d75481d}
spec:
  seed: 173028452539437
  shop:
    components:
      frontend: {name: web, port: 6826, replicas: 2, memoryMi: 336, cpuM: 1050}
      catalogue:
        name: merchandise
        port: 6154
        memoryMi: 272
        cpuM: 1050
        poolSize: 5
        traits: [pinned, scratch]
      cart: {name: selection, port: 4113, memoryMi: 160, cpuM: 1100}
      checkout:
        name: counter
        port: 3814
        memoryMi: 240
        cpuM: 1200
        poolSize: 5
        traits: [tolerant]
      payment: {name: tender, port: 8784, memoryMi: 240, cpuM: 1000}
      inventory: {name: availability, port: 4930, memoryMi: 256, cpuM: 1100, poolSize: 6}
      shipping:
        name: freight
        port: 8380
        memoryMi: 176
        cpuM: 800
        poolSize: 5
        traits: [prepared]
      orders: {name: sales, port: 7858, memoryMi: 240, cpuM: 1100, poolSize: 6}
      worker: {name: worker, port: 5028, memoryMi: 176, cpuM: 900, poolSize: 5}
      postgres: {name: primary, port: 5235, memoryMi: 592, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 8072, memoryMi: 80, cpuM: 700, poolSize: 5}
      valkey: {name: memstore, port: 9194, memoryMi: 112, cpuM: 700, poolSize: 5}
    database: store
    maxConnections: 40
    quota: tenant-quota
    extras: {admin: console}
    suffixes: {config: env, volume: storage}
    objects: {object-counts: fair-share, storage-budget: budget, job-counts: capacity, config-counts: team-quota, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: bounds, mailer-api: partner-feed, partner-feed: analytics-key, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: early-feature-flag
    values: {target: receipts}
  - name: deleted-service
    values: {target: orders}
  visitsPerS: 5.5
  difficulty: hard
