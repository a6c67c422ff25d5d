apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d27109a9ec1d}
spec:
  seed: 5343028342845765
  shop:
    components:
      frontend: {name: edge, port: 3111, memoryMi: 352, cpuM: 1150, poolSize: 6}
      catalogue: {name: assortment, port: 5642, memoryMi: 272, cpuM: 1200, poolSize: 5}
      cart:
        name: tote
        port: 6066
        replicas: 2
        memoryMi: 192
        cpuM: 850
        traits: [pinned]
      checkout: {name: checkout, port: 4842, memoryMi: 304, cpuM: 1100, poolSize: 6}
      payment: {name: pay, port: 8041, memoryMi: 176, cpuM: 1000, poolSize: 5}
      inventory: {name: supply, port: 4541, memoryMi: 288, cpuM: 1200, poolSize: 6}
      shipping: {name: postage, port: 9049, memoryMi: 176, cpuM: 850, poolSize: 5}
      orders:
        name: orders
        port: 9565
        memoryMi: 272
        cpuM: 950
        poolSize: 5
        traits: [short-search]
      worker:
        name: packer
        port: 3108
        memoryMi: 208
        cpuM: 1000
        poolSize: 6
        traits: [prepared]
      postgres: {name: primary, port: 7380, memoryMi: 528, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pooler, port: 4856, memoryMi: 160, cpuM: 700, poolSize: 6}
      valkey: {name: valkey, port: 8273, memoryMi: 112, cpuM: 600, poolSize: 5}
    database: commerce
    maxConnections: 45
    quota: allowance
    suffixes: {config: cfg, ingress: in, egress: upstreams, volume: disk}
    objects: {object-counts: capacity, storage-budget: budget, job-counts: fair-share, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: tenant-limits, mailer-api: analytics-key, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: db-address,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: buggy-release
    values: {target: reservation}
  visitsPerS: 5.5
  difficulty: medium
  level: 3
