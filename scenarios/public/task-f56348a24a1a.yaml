apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-f56348a24a1a}
spec:
  seed: 5808355477561554
  shop:
    components:
      frontend:
        name: frontend
        port: 8151
        replicas: 2
        memoryMi: 288
        cpuM: 1050
        poolSize: 5
        traits: [prepared, tolerant]
      catalogue: {name: range, port: 3099, memoryMi: 240, cpuM: 1100, poolSize: 5}
      cart:
        name: bag
        port: 4848
        memoryMi: 192
        cpuM: 850
        poolSize: 5
        traits: [scratch]
      checkout: {name: buy-flow, port: 8509, memoryMi: 288, cpuM: 1100}
      payment: {name: pay, port: 9271, memoryMi: 192, cpuM: 900, poolSize: 6}
      inventory: {name: stock, port: 4531, memoryMi: 288, cpuM: 1150}
      shipping:
        name: freight
        port: 5390
        memoryMi: 208
        cpuM: 750
        poolSize: 6
        traits: [spread]
      orders: {name: purchases, port: 4977, memoryMi: 256, cpuM: 1050, poolSize: 5}
      worker:
        name: dispatcher
        port: 3649
        memoryMi: 192
        cpuM: 1050
        poolSize: 5
        traits: [short-search]
      postgres: {name: postgres, port: 6572, memoryMi: 544, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 9161, memoryMi: 160, cpuM: 550}
      valkey: {name: valkey, port: 8743, memoryMi: 144, cpuM: 750}
    database: goods
    maxConnections: 40
    quota: budget
    suffixes: {config: vars, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: allowance, job-counts: capacity, config-counts: team-quota, container-defaults: tenant-limits,
      volume-sizes: guard-rails, pod-sizes: sizing, mailer-api: crm-access, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: migration-lock
    values: {number: 172, table: reservations}
  visitsPerS: 4.5
  difficulty: hard
