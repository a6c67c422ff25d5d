apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-1ea1686af256}
spec:
  seed: 8009519246793246
  shop:
    components:
      frontend:
        name: prod-front-door
        port: 4891
        replicas: 2
        memoryMi: 288
        cpuM: 1100
        poolSize: 6
        traits: [short-search, flagged]
      catalogue: {name: prod-products, port: 3155, replicas: 2, memoryMi: 240, cpuM: 1050, poolSize: 6}
      cart:
        name: prod-cart
        port: 5588
        memoryMi: 256
        cpuM: 1050
        poolSize: 6
        traits: [tolerant]
      checkout: {name: prod-counter, port: 8652, memoryMi: 272, cpuM: 1100}
      payment: {name: prod-billing, port: 3860, memoryMi: 272, cpuM: 850, poolSize: 6}
      inventory: {name: prod-supply, port: 5468, memoryMi: 240, cpuM: 1150, poolSize: 6}
      shipping:
        name: prod-postage
        port: 8822
        memoryMi: 208
        cpuM: 750
        poolSize: 5
        traits: [prepared]
      orders:
        name: prod-order-desk
        port: 7930
        memoryMi: 224
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      worker: {name: prod-shipper, port: 6517, memoryMi: 160, cpuM: 950}
      postgres: {name: pg, port: 4305, memoryMi: 576, cpuM: 1300, poolSize: 5}
      pgbouncer: {name: db-proxy, port: 4179, memoryMi: 64, cpuM: 700, poolSize: 6}
      valkey: {name: valkey, port: 4886, memoryMi: 112, cpuM: 800, poolSize: 6}
    maxConnections: 50
    quota: ceiling
    extras: {status-page: status-page, backup: cold-copy, admin: admin}
    suffixes: {config: conf, ingress: inbound, egress: upstreams, volume: disk}
    objects: {object-counts: budget, storage-budget: tenant-quota, job-counts: platform-caps, config-counts: fair-share, container-defaults: baseline,
      volume-sizes: guard-rails, pod-sizes: tenant-limits, mailer-api: analytics-key, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: split-charges
    values: {complaint: 'Finance: we have had our second chargeback this week for a wrong amount. Support says that it has
        seen some too.', days: 5}
  visitsPerS: 5.5
  level: 6
