apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d6218064c354}
spec:
  seed: 849570415894877
  shop:
    components:
      frontend: {name: web, port: 8017, memoryMi: 336, cpuM: 1000, poolSize: 6}
      catalogue: {name: products, port: 6074, replicas: 2, memoryMi: 272, cpuM: 950}
      cart: {name: basket, port: 3860, memoryMi: 160, cpuM: 900, poolSize: 6}
      checkout: {name: checkout, port: 3581, memoryMi: 224, cpuM: 1250, poolSize: 6}
      payment:
        name: pay
        port: 6932
        memoryMi: 208
        cpuM: 1050
        poolSize: 6
        traits: [spread]
      inventory:
        name: inventory
        port: 3500
        replicas: 2
        memoryMi: 224
        cpuM: 900
        traits: [pinned, tolerant]
      shipping:
        name: shipping
        port: 3367
        memoryMi: 208
        cpuM: 900
        poolSize: 6
        traits: [short-search]
      orders: {name: purchases, port: 6238, memoryMi: 288, cpuM: 900, poolSize: 6}
      worker: {name: shipper, port: 8445, memoryMi: 240, cpuM: 950}
      postgres: {name: primary, port: 3919, memoryMi: 544, cpuM: 1050, poolSize: 6}
      pgbouncer: {name: pooler, port: 9548, memoryMi: 112, cpuM: 550, poolSize: 5}
      valkey: {name: valkey, port: 6989, memoryMi: 192, cpuM: 750}
    database: main
    maxConnections: 50
    quota: budget
    extras: {backup: backup, status-page: pinger, admin: toolbox}
    suffixes: {config: vars, ingress: in, volume: pvc}
    objects: {object-counts: ceiling, storage-budget: capacity, job-counts: fair-share, config-counts: tenant-quota, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: sizing, mailer-api: maps-token, partner-feed: mailer-api, default-deny: deny-all, allow-dns: dns,
      allow-telemetry: otlp, batch-jobs-egress: jobs, reporting-settings: bi-connection, db-app: app-login, db-reports: reports-login,
      db-migrations: migrations-login}
  faults:
  - name: low-rate-limit
    values: {limit: '1.1', target: payment}
  visitsPerS: 5.5
  difficulty: hard
