apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a0f4a02167c5}
spec:
  seed: 2875159032940798
  shop:
    components:
      frontend: {name: web, port: 4142, replicas: 2, memoryMi: 288, cpuM: 1000}
      catalogue:
        name: catalogue
        port: 5259
        memoryMi: 272
        cpuM: 900
        poolSize: 5
        traits: [short-search]
      cart:
        name: cart
        port: 6996
        memoryMi: 176
        cpuM: 1100
        traits: [flagged]
      checkout: {name: counter, port: 6856, memoryMi: 240, cpuM: 1300, poolSize: 6}
      payment: {name: payment, port: 3877, memoryMi: 176, cpuM: 850, poolSize: 6}
      inventory: {name: stock, port: 3326, memoryMi: 256, cpuM: 1000, poolSize: 6}
      shipping: {name: parcels, port: 5887, memoryMi: 144, cpuM: 850}
      orders: {name: purchases, port: 8230, memoryMi: 304, cpuM: 1100, poolSize: 6}
      worker:
        name: packer
        port: 5032
        memoryMi: 224
        cpuM: 750
        poolSize: 5
        traits: [prepared]
      postgres: {name: datastore, port: 4090, memoryMi: 560, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 4775, memoryMi: 112, cpuM: 800, poolSize: 6}
      valkey: {name: memstore, port: 8699, memoryMi: 192, cpuM: 600}
    maxConnections: 50
    quota: tenant-quota
    suffixes: {ingress: callers, egress: upstreams}
    objects: {object-counts: fair-share, storage-budget: team-quota, job-counts: budget, config-counts: allowance, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: defaults, mailer-api: maps-token, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: replayed-backlog
    values: {count: 4, suffix: v2}
    complications: [earlier-outage, slow-carrier, support-at-work]
  access: production
  visitsPerS: 4.5
  level: 10
