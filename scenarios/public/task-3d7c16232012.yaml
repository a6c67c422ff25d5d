apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-3d7c16232012}
spec:
  seed: 631227569764202
  shop:
    components:
      frontend: {name: web, port: 5613, memoryMi: 256, cpuM: 1200, poolSize: 5}
      catalogue:
        name: products
        port: 8786
        memoryMi: 224
        cpuM: 1050
        poolSize: 5
        traits: [scratch]
      cart:
        name: tote
        port: 8104
        memoryMi: 208
        cpuM: 1050
        poolSize: 6
        traits: [prepared]
      checkout: {name: purchase, port: 4777, memoryMi: 304, cpuM: 1000, poolSize: 5}
      payment:
        name: tender
        port: 8857
        memoryMi: 240
        cpuM: 900
        poolSize: 5
        traits: [short-search]
      inventory:
        name: supply
        port: 8950
        memoryMi: 272
        cpuM: 900
        poolSize: 5
        traits: [flagged]
      shipping: {name: freight, port: 5649, memoryMi: 144, cpuM: 1050, poolSize: 5}
      orders: {name: orders, port: 7941, replicas: 2, memoryMi: 272, cpuM: 1200, poolSize: 5}
      worker: {name: fulfilment, port: 5722, memoryMi: 192, cpuM: 1050}
      postgres: {name: main-db, port: 8063, memoryMi: 592, cpuM: 1200}
      pgbouncer: {name: pg-pool, port: 8496, memoryMi: 80, cpuM: 800, poolSize: 6}
      valkey: {name: valkey, port: 8129, memoryMi: 144, cpuM: 650, poolSize: 6}
    database: goods
    maxConnections: 45
    quota: allowance
    extras: {admin: debug-shell, backup: cold-copy}
    suffixes: {config: cfg, ingress: callers, egress: outbound}
    objects: {object-counts: fair-share, storage-budget: capacity, job-counts: budget, config-counts: platform-caps, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: sizing, mailer-api: partner-feed, partner-feed: mailer-api, default-deny: zero-trust,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: jobs, reporting-settings: reporting-settings, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: restricted-namespace
    values: {gap: seccomp, target: checkout}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
