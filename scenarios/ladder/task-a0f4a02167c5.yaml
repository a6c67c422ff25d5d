apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a0f4a02167c5}
spec:
  seed: 1155144595533399
  shop:
    components:
      frontend: {name: web-app, port: 3894, memoryMi: 288, cpuM: 1000}
      catalogue:
        name: catalogue-app
        port: 4142
        memoryMi: 272
        cpuM: 900
        poolSize: 5
        traits: [short-search]
      cart:
        name: cart-app
        port: 5259
        memoryMi: 176
        cpuM: 1100
        traits: [pinned]
      checkout: {name: counter-app, port: 6996, memoryMi: 240, cpuM: 1300, poolSize: 6}
      payment: {name: payment-app, port: 6856, memoryMi: 176, cpuM: 850, poolSize: 6}
      inventory: {name: stock-app, port: 3877, replicas: 2, memoryMi: 256, cpuM: 1000, poolSize: 6}
      shipping: {name: parcels-app, port: 3326, memoryMi: 144, cpuM: 850}
      orders: {name: purchases-app, port: 5887, memoryMi: 304, cpuM: 1100, poolSize: 6}
      worker:
        name: packer-app
        port: 8230
        memoryMi: 224
        cpuM: 750
        poolSize: 5
        traits: [prepared]
      postgres: {name: datastore, port: 5032, memoryMi: 560, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 4090, memoryMi: 112, cpuM: 800, poolSize: 6}
      valkey: {name: memstore, port: 4775, memoryMi: 192, cpuM: 600}
    maxConnections: 50
    quota: tenant-quota
    suffixes: {ingress: callers, egress: upstreams}
    objects: {object-counts: fair-share, storage-budget: team-quota, job-counts: budget, config-counts: allowance, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: defaults, mailer-api: maps-token, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: waiting-settings
    values: {count: 5, port: '80'}
    complications: [replayed-labels, slow-carrier, support-at-work]
  access: production
  visitsPerS: 4.5
  level: 10
