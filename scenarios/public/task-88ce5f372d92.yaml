apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-88ce5f372d92}
spec:
  seed: 3528124914395309
  shop:
    components:
      frontend:
        name: web-app
        port: 6438
        memoryMi: 304
        cpuM: 1300
        poolSize: 6
        traits: [spread]
      catalogue: {name: products-app, port: 8864, memoryMi: 240, cpuM: 900}
      cart:
        name: cart-app
        port: 9307
        memoryMi: 224
        cpuM: 850
        traits: [tolerant]
      checkout: {name: counter-app, port: 3155, memoryMi: 272, cpuM: 1250, poolSize: 6}
      payment:
        name: pay-app
        port: 7974
        memoryMi: 272
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      inventory:
        name: stockroom-app
        port: 8409
        memoryMi: 256
        cpuM: 1200
        traits: [prepared]
      shipping: {name: delivery-app, port: 3559, memoryMi: 240, cpuM: 750, poolSize: 6}
      orders: {name: purchases-app, port: 4202, memoryMi: 240, cpuM: 1000}
      worker:
        name: fulfilment-app
        port: 6635
        memoryMi: 240
        cpuM: 900
        poolSize: 5
        traits: [flagged]
      postgres: {name: datastore, port: 4917, memoryMi: 544, cpuM: 1300}
      pgbouncer: {name: db-proxy, port: 7196, memoryMi: 96, cpuM: 500, poolSize: 6}
      valkey: {name: valkey, port: 6636, memoryMi: 112, cpuM: 800}
    database: store
    maxConnections: 35
    quota: tenant-quota
    extras: {status-page: uptime, backup: cold-copy}
    suffixes: {ingress: callers, volume: disk}
    objects: {object-counts: fair-share, storage-budget: allowance, job-counts: team-quota, config-counts: budget, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: defaults, mailer-api: mailer-api, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: small-default-limit
    values: {mebibytes: '20', target: inventory}
  noise: light
  difficulty: easy
