apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-8a5716e54082}
spec:
  seed: 582570657318964
  shop:
    components:
      frontend: {name: portal, port: 8179, replicas: 2, memoryMi: 272, cpuM: 1050, poolSize: 5}
      catalogue:
        name: assortment
        port: 3021
        replicas: 2
        memoryMi: 288
        cpuM: 1000
        poolSize: 6
        traits: [scratch]
      cart:
        name: bag
        port: 7765
        memoryMi: 256
        cpuM: 1000
        traits: [flagged]
      checkout: {name: counter, port: 7918, memoryMi: 224, cpuM: 1250, poolSize: 6}
      payment: {name: charges, port: 6253, memoryMi: 208, cpuM: 1100, poolSize: 5}
      inventory:
        name: stockroom
        port: 5943
        memoryMi: 208
        cpuM: 1200
        poolSize: 5
        traits: [tolerant]
      shipping: {name: carriers, port: 6869, memoryMi: 192, cpuM: 1050, poolSize: 5}
      orders: {name: purchases, port: 7473, memoryMi: 304, cpuM: 1050, poolSize: 6}
      worker: {name: dispatcher, port: 3437, memoryMi: 240, cpuM: 1000, poolSize: 5}
      postgres: {name: main-db, port: 6175, memoryMi: 560, cpuM: 1250}
      pgbouncer: {name: pooler, port: 3387, memoryMi: 80, cpuM: 750, poolSize: 5}
      valkey: {name: memstore, port: 4504, memoryMi: 192, cpuM: 700, poolSize: 6}
    database: main
    quota: tenant-quota
    suffixes: {config: conf, egress: out, volume: disk}
    objects: {object-counts: platform-caps, storage-budget: capacity, job-counts: ceiling, config-counts: allowance, container-defaults: sizing,
      volume-sizes: baseline, pod-sizes: defaults, mailer-api: analytics-key, partner-feed: maps-token, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: jobs, reporting-settings: reporting-settings,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: bad-command
    values: {mistake: program, target: checkout}
  level: 2
