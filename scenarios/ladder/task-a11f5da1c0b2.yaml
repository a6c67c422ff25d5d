apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a11f5da1c0b2}
spec:
  seed: 8058186653972946
  shop:
    components:
      frontend:
        name: shop-web
        port: 6247
        memoryMi: 304
        cpuM: 1100
        poolSize: 6
        traits: [pinned]
      catalogue: {name: shop-catalogue, port: 8466, memoryMi: 224, cpuM: 900, poolSize: 6}
      cart: {name: shop-tote, port: 3444, memoryMi: 208, cpuM: 950, poolSize: 6}
      checkout: {name: shop-till, port: 4901, memoryMi: 288, cpuM: 1200, poolSize: 6}
      payment:
        name: shop-charges
        port: 8051
        memoryMi: 208
        cpuM: 850
        traits: [flagged]
      inventory: {name: shop-inventory, port: 7010, memoryMi: 272, cpuM: 1200}
      shipping:
        name: shop-shipping
        port: 5570
        replicas: 2
        memoryMi: 240
        cpuM: 900
        poolSize: 6
        traits: [spread]
      orders:
        name: shop-purchases
        port: 7900
        replicas: 2
        memoryMi: 304
        cpuM: 950
        traits: [tolerant]
      worker: {name: shop-packer, port: 6376, memoryMi: 192, cpuM: 950}
      postgres: {name: pg, port: 5797, memoryMi: 608, cpuM: 1300}
      pgbouncer: {name: pg-pool, port: 8790, memoryMi: 128, cpuM: 750, poolSize: 6}
      valkey: {name: valkey, port: 3044, memoryMi: 160, cpuM: 650}
    database: retail
    maxConnections: 35
    quota: tenant-quota
    extras: {media: assets, status-page: heartbeat}
    suffixes: {config: conf, ingress: callers}
    objects: {object-counts: capacity, storage-budget: allowance, job-counts: team-quota, config-counts: fair-share, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: bounds, mailer-api: maps-token, partner-feed: crm-access, default-deny: isolate,
      allow-dns: dns, allow-telemetry: observability, batch-jobs-egress: reporting, reporting-settings: bi-connection, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: invoice-loop
    values: {complaint: 'Support: a customer''s mailbox is filling up with copies of one invoice, and they are worried that
        each one is a new bill.', width: '14'}
    complications: [miscounted-stock]
  visitsPerS: 5.5
  level: 8
