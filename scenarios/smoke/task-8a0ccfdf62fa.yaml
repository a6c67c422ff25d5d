apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-8a0ccfdf62fa}
spec:
  seed: 6450964598419568
  shop:
    components:
      frontend: {name: frontend-svc, port: 8943, memoryMi: 352, cpuM: 1300, poolSize: 5}
      catalogue: {name: items-svc, port: 7018, memoryMi: 192, cpuM: 900}
      cart: {name: trolley-svc, port: 3938, memoryMi: 176, cpuM: 1100, poolSize: 5}
      checkout: {name: counter-svc, port: 7709, memoryMi: 272, cpuM: 1200, poolSize: 6}
      payment:
        name: billing-svc
        port: 4365
        memoryMi: 224
        cpuM: 1100
        traits: [prepared]
      inventory: {name: warehouse-svc, port: 3363, memoryMi: 272, cpuM: 1150}
      shipping:
        name: parcels-svc
        port: 4435
        memoryMi: 144
        cpuM: 750
        traits: [pinned]
      orders:
        name: sales-svc
        port: 8033
        memoryMi: 256
        cpuM: 900
        traits: [spread, flagged, short-search]
      worker: {name: worker-svc, port: 5122, memoryMi: 176, cpuM: 750, poolSize: 5}
      postgres: {name: pg, port: 6570, memoryMi: 608, cpuM: 1050, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 3766, memoryMi: 160, cpuM: 650}
      valkey: {name: kv, port: 3809, memoryMi: 192, cpuM: 600, poolSize: 5}
    database: retail
    maxConnections: 45
    quota: team-quota
    extras: {admin: admin, backup: backup}
    suffixes: {config: cfg, ingress: in, egress: out, volume: storage}
    objects: {object-counts: allowance, storage-budget: fair-share, job-counts: capacity, config-counts: tenant-quota, container-defaults: guard-rails,
      volume-sizes: baseline, pod-sizes: sizing, mailer-api: partner-feed, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: connection-hog
    values: {name: tax-extract, report: sales, workers: 67}
  difficulty: medium
