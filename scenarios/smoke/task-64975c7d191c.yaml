apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-64975c7d191c}
spec:
  type: false-alarm
  seed: 2588935590266522
  shop:
    components:
      frontend:
        name: shop-edge
        port: 8850
        memoryMi: 352
        cpuM: 1250
        poolSize: 6
        traits: [short-search]
      catalogue: {name: shop-range, port: 7335, memoryMi: 272, cpuM: 1200, poolSize: 5}
      cart:
        name: shop-bag
        port: 6825
        replicas: 2
        memoryMi: 192
        cpuM: 800
        poolSize: 6
        traits: [scratch]
      checkout: {name: shop-checkout, port: 6963, memoryMi: 256, cpuM: 1200}
      payment: {name: shop-charges, port: 8123, replicas: 2, memoryMi: 272, cpuM: 1050, poolSize: 5}
      inventory: {name: shop-stockroom, port: 5340, memoryMi: 272, cpuM: 1050, poolSize: 5}
      shipping:
        name: shop-parcels
        port: 9572
        memoryMi: 176
        cpuM: 950
        poolSize: 6
        traits: [flagged]
      orders: {name: shop-orders, port: 7587, memoryMi: 288, cpuM: 1100, poolSize: 5}
      worker:
        name: shop-consumer
        port: 9610
        memoryMi: 208
        cpuM: 900
        poolSize: 5
        traits: [prepared]
      postgres: {name: datastore, port: 8865, memoryMi: 512, cpuM: 1000, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 3195, memoryMi: 112, cpuM: 750}
      valkey: {name: kv, port: 9137, memoryMi: 96, cpuM: 800, poolSize: 6}
    maxConnections: 45
    quota: tenant-quota
    extras: {backup: backup, media: media}
    suffixes: {ingress: callers, egress: outbound, volume: disk}
    objects: {object-counts: platform-caps, storage-budget: ceiling, job-counts: budget, config-counts: allowance, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: guard-rails, mailer-api: partner-feed, partner-feed: crm-access, default-deny: isolate,
      allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  visitsPerS: 5.5
  difficulty: medium
