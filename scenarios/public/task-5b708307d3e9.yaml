apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-5b708307d3e9}
spec:
  seed: 3849273520436915
  shop:
    components:
      frontend: {name: prod-webshop, port: 3321, memoryMi: 304, cpuM: 1250, poolSize: 5}
      catalogue: {name: prod-assortment, port: 3901, memoryMi: 288, cpuM: 1200}
      cart: {name: prod-cart, port: 5784, memoryMi: 240, cpuM: 1100}
      checkout:
        name: prod-cashier
        port: 6937
        replicas: 2
        memoryMi: 240
        cpuM: 1050
        poolSize: 6
        traits: [spread]
      payment: {name: prod-payment, port: 9220, memoryMi: 208, cpuM: 850, poolSize: 6}
      inventory: {name: prod-stock, port: 5378, memoryMi: 240, cpuM: 1050, poolSize: 6}
      shipping:
        name: prod-postage
        port: 4335
        memoryMi: 192
        cpuM: 950
        poolSize: 5
        traits: [tolerant]
      orders:
        name: prod-order-book
        port: 3103
        memoryMi: 256
        cpuM: 900
        poolSize: 6
        traits: [scratch]
      worker: {name: prod-packer, port: 6564, memoryMi: 160, cpuM: 800}
      postgres: {name: main-db, port: 4484, memoryMi: 560, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: pooler, port: 6469, memoryMi: 128, cpuM: 800, poolSize: 5}
      valkey: {name: valkey, port: 7234, memoryMi: 112, cpuM: 600, poolSize: 6}
    database: commerce
    maxConnections: 35
    quota: platform-caps
    suffixes: {config: env, ingress: in, egress: out, volume: storage}
    objects: {object-counts: allowance, storage-budget: team-quota, job-counts: capacity, config-counts: tenant-quota, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: bounds, mailer-api: partner-feed, partner-feed: maps-token, default-deny: deny-all,
      allow-dns: dns, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: missing-config-key
    values: {call: frontend>catalogue}
  noise: light
  visitsPerS: 5.5
  difficulty: easy
