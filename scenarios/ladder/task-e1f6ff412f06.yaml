apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e1f6ff412f06}
spec:
  seed: 6229891773433295
  shop:
    components:
      frontend:
        name: web
        port: 8223
        memoryMi: 272
        cpuM: 1050
        traits: [tolerant, flagged]
      catalogue: {name: items, port: 5998, memoryMi: 288, cpuM: 950}
      cart: {name: trolley, port: 8471, memoryMi: 176, cpuM: 800, poolSize: 5}
      checkout:
        name: till
        port: 6896
        memoryMi: 256
        cpuM: 1200
        poolSize: 6
        traits: [spread]
      payment:
        name: pay
        port: 3803
        memoryMi: 272
        cpuM: 1050
        traits: [short-search]
      inventory: {name: stock, port: 5456, replicas: 2, memoryMi: 256, cpuM: 1100, poolSize: 6}
      shipping: {name: parcels, port: 6374, memoryMi: 176, cpuM: 900}
      orders:
        name: orders
        port: 4079
        memoryMi: 288
        cpuM: 1200
        traits: [scratch]
      worker: {name: fulfilment, port: 8508, memoryMi: 224, cpuM: 1000, poolSize: 6}
      postgres: {name: pg, port: 3097, memoryMi: 544, cpuM: 1050}
      pgbouncer: {name: pooler, port: 5148, memoryMi: 160, cpuM: 600, poolSize: 5}
      valkey: {name: cache, port: 6673, memoryMi: 128, cpuM: 500}
    database: main
    maxConnections: 45
    quota: allowance
    suffixes: {config: conf, ingress: in, egress: out, volume: disk}
    objects: {object-counts: fair-share, storage-budget: tenant-quota, job-counts: capacity, config-counts: budget, container-defaults: sizing,
      volume-sizes: baseline, pod-sizes: defaults, mailer-api: analytics-key, partner-feed: crm-access, default-deny: isolate,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: bi-connection, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: revoked-grant
    values: {target: stock}
  visitsPerS: 6.0
  difficulty: hard
  level: 5
