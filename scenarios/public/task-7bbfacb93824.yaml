apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-7bbfacb93824}
spec:
  seed: 2099658014429869
  shop:
    components:
      frontend: {name: edge-service, port: 6581, memoryMi: 352, cpuM: 1000, poolSize: 6}
      catalogue:
        name: assortment-service
        port: 8797
        memoryMi: 192
        cpuM: 1150
        poolSize: 6
        traits: [flagged]
      cart: {name: cart-service, port: 4443, memoryMi: 240, cpuM: 800, poolSize: 5}
      checkout: {name: checkout-service, port: 6010, memoryMi: 256, cpuM: 1150, poolSize: 5}
      payment: {name: pay-service, port: 8930, memoryMi: 224, cpuM: 950, poolSize: 6}
      inventory:
        name: inventory-service
        port: 8540
        memoryMi: 224
        cpuM: 950
        poolSize: 6
        traits: [pinned, short-search]
      shipping:
        name: freight-service
        port: 7852
        memoryMi: 240
        cpuM: 950
        poolSize: 5
        traits: [tolerant]
      orders: {name: purchases-service, port: 4235, memoryMi: 224, cpuM: 1200}
      worker: {name: packer-service, port: 6458, memoryMi: 256, cpuM: 950, poolSize: 6}
      postgres: {name: primary, port: 7613, memoryMi: 512, cpuM: 1200}
      pgbouncer: {name: sql-gateway, port: 7228, memoryMi: 64, cpuM: 800}
      valkey: {name: kv, port: 4942, memoryMi: 112, cpuM: 600, poolSize: 5}
    database: goods
    maxConnections: 45
    quota: ceiling
    suffixes: {config: cfg, ingress: inbound, volume: pvc}
    objects: {object-counts: allowance, storage-budget: fair-share, job-counts: capacity, config-counts: tenant-quota, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: sizing, mailer-api: maps-token, partner-feed: mailer-api, default-deny: default-deny,
      allow-dns: name-lookups, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: wrong-selector
    values: {version: canary, target: inventory}
  noise: light
  difficulty: easy
