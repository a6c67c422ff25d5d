apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-ef56d019d931}
spec:
  seed: 5714049975340601
  shop:
    components:
      frontend: {name: frontend-svc, port: 9171, replicas: 2, memoryMi: 256, cpuM: 1300}
      catalogue: {name: assortment-svc, port: 8472, memoryMi: 256, cpuM: 1200, poolSize: 5}
      cart: {name: trolley-svc, port: 3030, replicas: 2, memoryMi: 256, cpuM: 950, poolSize: 5}
      checkout: {name: checkout-svc, port: 5269, memoryMi: 320, cpuM: 1050, poolSize: 5}
      payment: {name: pay-svc, port: 3852, memoryMi: 176, cpuM: 950}
      inventory:
        name: stockroom-svc
        port: 9045
        memoryMi: 272
        cpuM: 1050
        poolSize: 6
        traits: [short-search]
      shipping:
        name: postage-svc
        port: 6011
        memoryMi: 240
        cpuM: 750
        poolSize: 6
        traits: [scratch]
      orders: {name: orders-svc, port: 3702, memoryMi: 208, cpuM: 1200, poolSize: 6}
      worker:
        name: consumer-svc
        port: 6997
        memoryMi: 208
        cpuM: 1050
        poolSize: 5
        traits: [pinned, spread]
      postgres: {name: pg, port: 6453, memoryMi: 576, cpuM: 1200, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 3532, memoryMi: 64, cpuM: 800, poolSize: 6}
      valkey: {name: cache, port: 3288, memoryMi: 160, cpuM: 550, poolSize: 5}
    maxConnections: 40
    quota: tenant-quota
    extras: {status-page: uptime}
    suffixes: {config: vars, egress: upstreams}
    objects: {object-counts: budget, storage-budget: team-quota, job-counts: ceiling, config-counts: platform-caps, container-defaults: bounds,
      volume-sizes: defaults, pod-sizes: baseline, mailer-api: mailer-api, partner-feed: partner-feed, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: jobs, reporting-settings: reporting-settings, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: unmatched-node-selector
    values: {pool: dedicated, target: orders}
  noise: light
  difficulty: easy
