apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-99342791b617}
spec:
  seed: 6232500219319683
  shop:
    components:
      frontend:
        name: shop-storefront
        port: 3682
        memoryMi: 256
        cpuM: 1050
        poolSize: 6
        traits: [flagged, short-search]
      catalogue: {name: shop-products, port: 7614, memoryMi: 288, cpuM: 1200}
      cart: {name: shop-cart, port: 4194, memoryMi: 160, cpuM: 800}
      checkout: {name: shop-buy-flow, port: 5521, memoryMi: 240, cpuM: 1300, poolSize: 6}
      payment:
        name: shop-settlement
        port: 7261
        memoryMi: 224
        cpuM: 850
        traits: [scratch]
      inventory:
        name: shop-availability
        port: 8261
        memoryMi: 208
        cpuM: 1050
        traits: [spread]
      shipping: {name: shop-carriers, port: 5762, memoryMi: 240, cpuM: 950}
      orders:
        name: shop-orders
        port: 3796
        memoryMi: 240
        cpuM: 1050
        traits: [tolerant]
      worker: {name: shop-dispatcher, port: 4235, memoryMi: 176, cpuM: 850, poolSize: 6}
      postgres: {name: pg, port: 3724, memoryMi: 576, cpuM: 1050}
      pgbouncer: {name: db-proxy, port: 5597, memoryMi: 80, cpuM: 600, poolSize: 6}
      valkey: {name: keystore, port: 5923, memoryMi: 96, cpuM: 800}
    database: goods
    quota: tenant-quota
    suffixes: {config: vars, ingress: in, egress: upstreams, volume: pvc}
    objects: {object-counts: team-quota, storage-budget: capacity, job-counts: budget, config-counts: allowance, container-defaults: guard-rails,
      volume-sizes: baseline, pod-sizes: bounds, mailer-api: analytics-key, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: no-replicas
    values: {target: inventory}
  visitsPerS: 4.5
  difficulty: medium
