apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a034845ba580}
spec:
  seed: 2521528660948137
  shop:
    components:
      frontend: {name: frontend-svc, port: 3288, memoryMi: 272, cpuM: 1100}
      catalogue: {name: range-svc, port: 5997, replicas: 2, memoryMi: 288, cpuM: 950, poolSize: 5}
      cart:
        name: tote-svc
        port: 9734
        memoryMi: 240
        cpuM: 800
        poolSize: 6
        traits: [scratch]
      checkout:
        name: counter-svc
        port: 7900
        memoryMi: 320
        cpuM: 1150
        traits: [short-search]
      payment: {name: settlement-svc, port: 6831, memoryMi: 240, cpuM: 950}
      inventory: {name: stock-svc, port: 4274, memoryMi: 208, cpuM: 1150, poolSize: 5}
      shipping:
        name: parcels-svc
        port: 6142
        memoryMi: 160
        cpuM: 800
        traits: [tolerant]
      orders:
        name: sales-svc
        port: 7137
        memoryMi: 224
        cpuM: 1000
        poolSize: 5
        traits: [prepared]
      worker: {name: dispatcher-svc, port: 7457, memoryMi: 176, cpuM: 750, poolSize: 5}
      postgres: {name: datastore, port: 7287, memoryMi: 560, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: db-proxy, port: 7644, memoryMi: 80, cpuM: 750}
      valkey: {name: valkey, port: 4135, memoryMi: 176, cpuM: 700}
    database: store
    maxConnections: 50
    quota: tenant-quota
    extras: {media: static-files}
    suffixes: {ingress: in, egress: outbound, volume: storage}
    objects: {object-counts: allowance, storage-budget: team-quota, job-counts: fair-share, config-counts: platform-caps,
      container-defaults: tenant-limits, volume-sizes: baseline, pod-sizes: bounds, mailer-api: analytics-key, partner-feed: maps-token,
      default-deny: zero-trust, allow-dns: allow-dns, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: no-replicas
    values: {target: frontend}
  noise: light
  visitsPerS: 4.5
  difficulty: easy
