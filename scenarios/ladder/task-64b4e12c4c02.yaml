apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-64b4e12c4c02}
spec:
  seed: 8503684115841850
  shop:
    components:
      frontend: {name: storefront-app, port: 7671, memoryMi: 320, cpuM: 1050, poolSize: 5}
      catalogue: {name: items-app, port: 4077, memoryMi: 256, cpuM: 1000, poolSize: 5}
      cart:
        name: tote-app
        port: 6292
        memoryMi: 160
        cpuM: 1050
        traits: [spread, scratch]
      checkout: {name: buy-flow-app, port: 7926, replicas: 2, memoryMi: 272, cpuM: 1000, poolSize: 6}
      payment:
        name: tender-app
        port: 5869
        memoryMi: 240
        cpuM: 900
        poolSize: 5
        traits: [prepared]
      inventory:
        name: availability-app
        port: 6999
        memoryMi: 240
        cpuM: 900
        poolSize: 5
        traits: [flagged]
      shipping:
        name: postage-app
        port: 4043
        memoryMi: 240
        cpuM: 1000
        poolSize: 6
        traits: [pinned]
      orders: {name: order-desk-app, port: 8305, memoryMi: 304, cpuM: 1200, poolSize: 5}
      worker: {name: shipper-app, port: 3848, memoryMi: 224, cpuM: 900, poolSize: 5}
      postgres: {name: primary, port: 9335, memoryMi: 592, cpuM: 1200}
      pgbouncer: {name: pgbouncer, port: 4345, memoryMi: 112, cpuM: 650}
      valkey: {name: valkey, port: 8759, memoryMi: 144, cpuM: 750}
    database: commerce
    maxConnections: 50
    quota: fair-share
    extras: {media: images, status-page: pinger, backup: order-archive}
    suffixes: {config: conf, ingress: inbound, egress: upstreams}
    objects: {object-counts: budget, storage-budget: ceiling, job-counts: allowance, config-counts: team-quota, container-defaults: tenant-limits,
      volume-sizes: guard-rails, pod-sizes: defaults, mailer-api: sms-provider, partner-feed: mailer-api, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: db-address,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: retried-checkouts
    values: {port: '8000', spell: 7}
  visitsPerS: 6.0
  level: 7
