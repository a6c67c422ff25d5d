apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-37c9f9ba6e9e}
spec:
  type: false-alarm
  seed: 2204811603850348
  shop:
    components:
      frontend:
        name: prod-frontend
        port: 7055
        memoryMi: 352
        cpuM: 1200
        traits: [pinned]
      catalogue: {name: prod-products, port: 3654, memoryMi: 256, cpuM: 900}
      cart: {name: prod-trolley, port: 7515, memoryMi: 240, cpuM: 800}
      checkout: {name: prod-buy-flow, port: 8777, memoryMi: 320, cpuM: 1150}
      payment: {name: prod-tender, port: 6267, memoryMi: 240, cpuM: 900, poolSize: 6}
      inventory:
        name: prod-supply
        port: 9056
        memoryMi: 224
        cpuM: 950
        poolSize: 5
        traits: [spread, short-search]
      shipping: {name: prod-carriers, port: 3100, memoryMi: 192, cpuM: 750, poolSize: 5}
      orders: {name: prod-order-book, port: 5917, memoryMi: 288, cpuM: 1150, poolSize: 5}
      worker: {name: prod-packer, port: 5674, memoryMi: 256, cpuM: 1050}
      postgres: {name: postgres, port: 4136, memoryMi: 592, cpuM: 1200}
      pgbouncer: {name: sql-gateway, port: 5482, memoryMi: 80, cpuM: 500, poolSize: 6}
      valkey: {name: keystore, port: 6586, memoryMi: 96, cpuM: 550, poolSize: 5}
    database: goods
    maxConnections: 50
    quota: allowance
    suffixes: {config: cfg, ingress: callers, egress: upstreams, volume: pvc}
    objects: {object-counts: budget, storage-budget: tenant-quota, job-counts: platform-caps, config-counts: capacity, container-defaults: defaults,
      volume-sizes: bounds, pod-sizes: baseline, mailer-api: maps-token, partner-feed: sms-provider, default-deny: default-deny,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  visitsPerS: 5.5
  difficulty: medium
