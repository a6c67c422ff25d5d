apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-27d7f40a40b9}
spec:
  seed: 86411320534587
  shop:
    components:
      frontend: {name: web-svc, port: 7518, memoryMi: 256, cpuM: 1150, poolSize: 6}
      catalogue: {name: merchandise-svc, port: 6985, memoryMi: 192, cpuM: 1000, poolSize: 5}
      cart: {name: basket-svc, port: 5659, memoryMi: 208, cpuM: 1000, poolSize: 5}
      checkout:
        name: counter-svc
        port: 6395
        memoryMi: 272
        cpuM: 1250
        traits: [short-search, scratch]
      payment: {name: charges-svc, port: 8403, memoryMi: 256, cpuM: 850}
      inventory: {name: supply-svc, port: 5696, memoryMi: 224, cpuM: 1150, poolSize: 6}
      shipping:
        name: postage-svc
        port: 3099
        memoryMi: 208
        cpuM: 850
        traits: [prepared]
      orders: {name: order-desk-svc, port: 6931, memoryMi: 272, cpuM: 1100}
      worker: {name: fulfilment-svc, port: 8502, memoryMi: 208, cpuM: 900, poolSize: 5}
      postgres: {name: sqldb, port: 9128, memoryMi: 544, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 8806, memoryMi: 112, cpuM: 500}
      valkey: {name: memstore, port: 5027, memoryMi: 144, cpuM: 650, poolSize: 6}
    database: commerce
    quota: fair-share
    suffixes: {egress: upstreams, volume: pvc}
    objects: {object-counts: allowance, storage-budget: budget, job-counts: tenant-quota, config-counts: ceiling, container-defaults: bounds,
      volume-sizes: sizing, pod-sizes: tenant-limits, mailer-api: crm-access, partner-feed: maps-token, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: pod-count-quota
    values: {pods: '10', target: worker}
  difficulty: medium
