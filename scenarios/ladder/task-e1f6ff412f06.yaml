apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e1f6ff412f06}
spec:
  seed: 8503506451137473
  shop:
    components:
      frontend:
        name: web-app
        port: 8471
        memoryMi: 352
        cpuM: 1050
        poolSize: 5
        traits: [prepared, tolerant]
      catalogue: {name: products-app, port: 6896, memoryMi: 208, cpuM: 950, poolSize: 6}
      cart: {name: basket-app, port: 3803, memoryMi: 160, cpuM: 900}
      checkout: {name: checkout-app, port: 5456, memoryMi: 256, cpuM: 1050, poolSize: 5}
      payment: {name: tender-app, port: 6374, memoryMi: 272, cpuM: 1100, poolSize: 6}
      inventory: {name: availability-app, port: 4079, memoryMi: 288, cpuM: 1150}
      shipping: {name: delivery-app, port: 8508, replicas: 2, memoryMi: 208, cpuM: 950, poolSize: 6}
      orders:
        name: purchases-app
        port: 3097
        memoryMi: 240
        cpuM: 1050
        traits: [scratch, short-search]
      worker: {name: worker-app, port: 5148, memoryMi: 240, cpuM: 1050}
      postgres: {name: main-db, port: 6673, memoryMi: 576, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: db-proxy, port: 7027, memoryMi: 96, cpuM: 550}
      valkey: {name: kv, port: 6129, memoryMi: 192, cpuM: 600, poolSize: 5}
    database: main
    maxConnections: 50
    quota: ceiling
    extras: {admin: debug-shell, media: media}
    suffixes: {config: conf, ingress: in, egress: out, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: budget, job-counts: allowance, config-counts: platform-caps, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: defaults, mailer-api: partner-feed, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: reporting, reporting-settings: db-address, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: migration-lock
    values: {number: 125, table: stock}
  visitsPerS: 6.0
  difficulty: hard
  level: 5
