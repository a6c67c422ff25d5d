apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-0aa42706c45f}
spec:
  seed: 8639895662606086
  shop:
    components:
      frontend:
        name: shop-webshop
        port: 4911
        memoryMi: 320
        cpuM: 1050
        traits: [scratch]
      catalogue:
        name: shop-merchandise
        port: 4803
        memoryMi: 192
        cpuM: 1150
        traits: [tolerant]
      cart: {name: shop-bag, port: 5190, replicas: 2, memoryMi: 240, cpuM: 950}
      checkout: {name: shop-checkout, port: 4698, memoryMi: 272, cpuM: 1300, poolSize: 5}
      payment: {name: shop-tender, port: 5447, replicas: 2, memoryMi: 224, cpuM: 950, poolSize: 5}
      inventory: {name: shop-stock, port: 3300, memoryMi: 256, cpuM: 1100, poolSize: 5}
      shipping:
        name: shop-shipping
        port: 8729
        memoryMi: 192
        cpuM: 800
        poolSize: 5
        traits: [spread, pinned]
      orders: {name: shop-sales, port: 4917, memoryMi: 224, cpuM: 1150, poolSize: 5}
      worker:
        name: shop-dispatcher
        port: 7283
        memoryMi: 160
        cpuM: 1000
        poolSize: 5
        traits: [short-search]
      postgres: {name: datastore, port: 6297, memoryMi: 512, cpuM: 1000, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 9107, memoryMi: 160, cpuM: 750, poolSize: 5}
      valkey: {name: keystore, port: 8073, memoryMi: 112, cpuM: 750, poolSize: 5}
    database: goods
    maxConnections: 50
    quota: team-quota
    suffixes: {config: cfg, ingress: callers, volume: disk}
    objects: {object-counts: ceiling, storage-budget: fair-share, job-counts: budget, config-counts: allowance, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: bounds, mailer-api: crm-access, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: full-volume
    values: {kept: '500', name: reviews, port: 8203}
  visitsPerS: 4.5
  difficulty: medium
