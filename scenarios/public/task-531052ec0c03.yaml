apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-531052ec0c03}
spec:
  seed: 4271048200562580
  shop:
    components:
      frontend: {name: webshop-app, port: 6070, memoryMi: 256, cpuM: 1300, poolSize: 6}
      catalogue:
        name: products-app
        port: 3714
        replicas: 2
        memoryMi: 208
        cpuM: 1200
        traits: [short-search]
      cart: {name: bag-app, port: 7937, memoryMi: 176, cpuM: 850}
      checkout:
        name: counter-app
        port: 6339
        memoryMi: 320
        cpuM: 1150
        traits: [spread]
      payment:
        name: billing-app
        port: 3342
        memoryMi: 224
        cpuM: 850
        poolSize: 5
        traits: [pinned]
      inventory: {name: inventory-app, port: 8011, memoryMi: 272, cpuM: 1200}
      shipping: {name: parcels-app, port: 9608, memoryMi: 208, cpuM: 1000}
      orders: {name: sales-app, port: 4572, memoryMi: 288, cpuM: 1000, poolSize: 5}
      worker:
        name: consumer-app
        port: 3713
        memoryMi: 224
        cpuM: 750
        poolSize: 5
        traits: [flagged]
      postgres: {name: primary, port: 8022, memoryMi: 512, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: db-proxy, port: 7759, memoryMi: 112, cpuM: 750, poolSize: 6}
      valkey: {name: memstore, port: 9126, memoryMi: 192, cpuM: 550, poolSize: 6}
    database: retail
    maxConnections: 50
    quota: team-quota
    extras: {admin: admin, backup: backup}
    suffixes: {config: env, ingress: callers, egress: upstreams, volume: storage}
    objects: {object-counts: ceiling, storage-budget: platform-caps, job-counts: budget, config-counts: capacity, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: sizing, mailer-api: analytics-key, partner-feed: mailer-api, default-deny: deny-all,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: bi-connection, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: deleted-service
    values: {target: shipping}
  visitsPerS: 4.5
  difficulty: medium
