apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-bc89d6dca712}
spec:
  seed: 8291919110739599
  shop:
    components:
      frontend: {name: webshop, port: 8646, memoryMi: 352, cpuM: 1300, poolSize: 5}
      catalogue:
        name: merchandise
        port: 9209
        memoryMi: 192
        cpuM: 950
        poolSize: 6
        traits: [spread]
      cart:
        name: tote
        port: 5327
        memoryMi: 160
        cpuM: 850
        poolSize: 6
        traits: [short-search, flagged]
      checkout:
        name: buy-flow
        port: 6878
        memoryMi: 272
        cpuM: 1100
        poolSize: 5
        traits: [scratch]
      payment: {name: pay, port: 7208, memoryMi: 208, cpuM: 900, poolSize: 5}
      inventory: {name: inventory, port: 8042, memoryMi: 192, cpuM: 950}
      shipping: {name: postage, port: 9467, replicas: 2, memoryMi: 144, cpuM: 900, poolSize: 6}
      orders: {name: purchases, port: 6804, memoryMi: 208, cpuM: 950, poolSize: 5}
      worker: {name: fulfilment, port: 5138, memoryMi: 192, cpuM: 1050, poolSize: 6}
      postgres: {name: sqldb, port: 4499, memoryMi: 512, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 6934, memoryMi: 144, cpuM: 550}
      valkey: {name: kv, port: 4181, memoryMi: 96, cpuM: 600}
    database: retail
    maxConnections: 50
    quota: capacity
    extras: {status-page: pinger, backup: backup}
    suffixes: {config: vars, ingress: in, egress: upstreams}
    objects: {object-counts: tenant-quota, storage-budget: fair-share, job-counts: ceiling, config-counts: budget, container-defaults: baseline,
      volume-sizes: tenant-limits, pod-sizes: guard-rails, mailer-api: crm-access, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: rotated-password
    values: {password: 7e783961f806becaa16ca0212f501f4a}
  difficulty: medium
