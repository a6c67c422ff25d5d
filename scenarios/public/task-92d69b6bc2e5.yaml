apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-92d69b6bc2e5}
spec:
  seed: 4831570328525545
  shop:
    components:
      frontend:
        name: storefront-app
        port: 7298
        memoryMi: 336
        cpuM: 1200
        poolSize: 6
        traits: [scratch]
      catalogue: {name: products-app, port: 8137, memoryMi: 272, cpuM: 1050, poolSize: 5}
      cart: {name: tote-app, port: 5104, memoryMi: 256, cpuM: 1100, poolSize: 5}
      checkout: {name: cashier-app, port: 8446, memoryMi: 224, cpuM: 1300, poolSize: 5}
      payment: {name: payment-app, port: 6115, replicas: 2, memoryMi: 272, cpuM: 850, poolSize: 5}
      inventory: {name: warehouse-app, port: 6889, memoryMi: 224, cpuM: 950, poolSize: 6}
      shipping:
        name: postage-app
        port: 4094
        memoryMi: 208
        cpuM: 850
        poolSize: 6
        traits: [flagged]
      orders: {name: order-book-app, port: 9875, memoryMi: 272, cpuM: 950, poolSize: 6}
      worker:
        name: shipper-app
        port: 3181
        memoryMi: 240
        cpuM: 950
        traits: [spread]
      postgres: {name: primary, port: 5059, memoryMi: 528, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 9506, memoryMi: 128, cpuM: 650, poolSize: 5}
      valkey: {name: keystore, port: 3200, memoryMi: 112, cpuM: 600, poolSize: 6}
    database: store
    maxConnections: 50
    quota: tenant-quota
    suffixes: {config: env, egress: upstreams, volume: pvc}
    objects: {object-counts: allowance, storage-budget: team-quota, job-counts: platform-caps, config-counts: capacity, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: baseline, mailer-api: crm-access, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: early-feature-flag
    values: {target: loyalty}
  visitsPerS: 5.5
  difficulty: medium
