apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-96fc71b3b62b}
spec:
  seed: 7660470729036904
  shop:
    components:
      frontend: {name: edge-service, port: 8081, memoryMi: 288, cpuM: 1150, poolSize: 6}
      catalogue: {name: catalogue-service, port: 5840, memoryMi: 288, cpuM: 1000, poolSize: 6}
      cart:
        name: cart-service
        port: 4596
        memoryMi: 192
        cpuM: 1000
        poolSize: 5
        traits: [scratch]
      checkout:
        name: buy-flow-service
        port: 3078
        memoryMi: 240
        cpuM: 1250
        traits: [spread]
      payment: {name: billing-service, port: 6082, memoryMi: 256, cpuM: 800}
      inventory:
        name: warehouse-service
        port: 8853
        memoryMi: 224
        cpuM: 1150
        traits: [prepared]
      shipping: {name: carriers-service, port: 5525, replicas: 2, memoryMi: 224, cpuM: 900, poolSize: 5}
      orders: {name: order-desk-service, port: 3636, memoryMi: 288, cpuM: 1200}
      worker: {name: fulfilment-service, port: 3868, memoryMi: 176, cpuM: 1050, poolSize: 5}
      postgres: {name: sqldb, port: 3430, memoryMi: 544, cpuM: 1150}
      pgbouncer: {name: pgbouncer, port: 8317, memoryMi: 96, cpuM: 700}
      valkey: {name: keystore, port: 6807, memoryMi: 192, cpuM: 550, poolSize: 5}
    database: goods
    maxConnections: 35
    quota: ceiling
    extras: {admin: toolbox, backup: backup}
    suffixes: {config: vars, ingress: inbound, volume: pvc}
    objects: {object-counts: team-quota, storage-budget: budget, job-counts: tenant-quota, config-counts: capacity, container-defaults: tenant-limits,
      volume-sizes: defaults, pod-sizes: sizing, mailer-api: mailer-api, partner-feed: analytics-key, default-deny: isolate,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: stuck-init
    values: {how: hangs, target: cart}
  difficulty: medium
