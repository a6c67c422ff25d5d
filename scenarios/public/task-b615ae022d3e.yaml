apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-b615ae022d3e}
spec:
  seed: 4986152503549755
  shop:
    components:
      frontend:
        name: portal-svc
        port: 7045
        memoryMi: 352
        cpuM: 1250
        poolSize: 6
        traits: [pinned]
      catalogue: {name: merchandise-svc, port: 8649, memoryMi: 192, cpuM: 900, poolSize: 6}
      cart: {name: selection-svc, port: 6508, memoryMi: 240, cpuM: 950}
      checkout:
        name: counter-svc
        port: 6900
        replicas: 2
        memoryMi: 320
        cpuM: 1300
        poolSize: 5
        traits: [scratch]
      payment:
        name: settlement-svc
        port: 7252
        memoryMi: 256
        cpuM: 1100
        poolSize: 5
        traits: [prepared, spread, tolerant]
      inventory: {name: warehouse-svc, port: 5914, memoryMi: 240, cpuM: 1050, poolSize: 5}
      shipping: {name: freight-svc, port: 9389, replicas: 2, memoryMi: 160, cpuM: 950, poolSize: 5}
      orders: {name: orders-svc, port: 3856, memoryMi: 304, cpuM: 950, poolSize: 5}
      worker: {name: worker-svc, port: 3141, memoryMi: 240, cpuM: 750}
      postgres: {name: pg, port: 4325, memoryMi: 608, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pgbouncer, port: 8477, memoryMi: 160, cpuM: 500, poolSize: 6}
      valkey: {name: kv, port: 3984, memoryMi: 160, cpuM: 550}
    database: main
    quota: tenant-quota
    extras: {admin: admin}
    suffixes: {config: env, egress: upstreams}
    objects: {object-counts: capacity, storage-budget: team-quota, job-counts: fair-share, config-counts: platform-caps, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: defaults, mailer-api: mailer-api, partner-feed: analytics-key, default-deny: isolate,
      allow-dns: name-lookups, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: bi-connection,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: throttled-service
    values: {millicores: '60', target: payment}
  visitsPerS: 5.5
  difficulty: medium
