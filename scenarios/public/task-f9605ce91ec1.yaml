apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-f9605ce91ec1}
spec:
  seed: 7332757354440599
  shop:
    components:
      frontend: {name: webshop, port: 5697, memoryMi: 304, cpuM: 1000}
      catalogue:
        name: items
        port: 8703
        memoryMi: 288
        cpuM: 1000
        poolSize: 5
        traits: [tolerant]
      cart:
        name: basket
        port: 3985
        memoryMi: 192
        cpuM: 800
        poolSize: 5
        traits: [short-search]
      checkout: {name: till, port: 3311, memoryMi: 320, cpuM: 1150, poolSize: 6}
      payment: {name: pay, port: 3857, memoryMi: 272, cpuM: 800, poolSize: 5}
      inventory: {name: warehouse, port: 3740, memoryMi: 256, cpuM: 1150, poolSize: 5}
      shipping: {name: shipping, port: 9174, memoryMi: 144, cpuM: 850}
      orders:
        name: bookings
        port: 6446
        memoryMi: 208
        cpuM: 900
        poolSize: 6
        traits: [flagged]
      worker:
        name: fulfilment
        port: 7098
        memoryMi: 240
        cpuM: 1050
        traits: [pinned]
      postgres: {name: datastore, port: 3888, memoryMi: 576, cpuM: 1150}
      pgbouncer: {name: pgbouncer, port: 4865, memoryMi: 80, cpuM: 700, poolSize: 6}
      valkey: {name: memstore, port: 3223, memoryMi: 96, cpuM: 800}
    database: retail
    maxConnections: 50
    quota: allowance
    suffixes: {ingress: inbound, egress: out, volume: storage}
    objects: {object-counts: team-quota, storage-budget: ceiling, job-counts: platform-caps, config-counts: budget, container-defaults: tenant-limits,
      volume-sizes: guard-rails, pod-sizes: baseline, mailer-api: sms-provider, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: buggy-release
    values: {target: reservation}
  difficulty: hard
