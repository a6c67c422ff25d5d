apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-583887f6c919}
spec:
  type: false-alarm
  seed: 2229411934851307
  shop:
    components:
      frontend: {name: storefront-svc, port: 9822, memoryMi: 320, cpuM: 1000, poolSize: 5}
      catalogue: {name: items-svc, port: 6197, memoryMi: 288, cpuM: 1200, poolSize: 5}
      cart:
        name: trolley-svc
        port: 8875
        memoryMi: 192
        cpuM: 850
        poolSize: 6
        traits: [short-search, scratch, flagged]
      checkout: {name: till-svc, port: 9588, memoryMi: 256, cpuM: 1000, poolSize: 5}
      payment: {name: payment-svc, port: 4993, memoryMi: 208, cpuM: 900, poolSize: 6}
      inventory:
        name: stock-svc
        port: 5637
        replicas: 2
        memoryMi: 224
        cpuM: 1050
        poolSize: 5
        traits: [tolerant]
      shipping:
        name: postage-svc
        port: 3514
        memoryMi: 144
        cpuM: 750
        poolSize: 5
        traits: [pinned]
      orders: {name: order-book-svc, port: 5933, memoryMi: 272, cpuM: 1150, poolSize: 5}
      worker: {name: dispatcher-svc, port: 5061, memoryMi: 176, cpuM: 900}
      postgres: {name: pg, port: 8563, memoryMi: 560, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 8088, memoryMi: 160, cpuM: 600, poolSize: 5}
      valkey: {name: valkey, port: 5624, memoryMi: 160, cpuM: 550}
    database: main
    maxConnections: 45
    quota: ceiling
    extras: {media: static-files, admin: toolbox, backup: cold-copy}
    suffixes: {config: conf, ingress: inbound, egress: out, volume: pvc}
    objects: {object-counts: platform-caps, storage-budget: fair-share, job-counts: budget, config-counts: tenant-quota, container-defaults: baseline,
      volume-sizes: sizing, pod-sizes: bounds, mailer-api: partner-feed, partner-feed: analytics-key, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  resembles:
  - name: misrouted-parcels
    values: {complaint: 'Support: a caller''s parcel is apparently abroad. They swear that they typed their own address, and
        our system agrees with them.', job: sync-carrier-zones, route: jp}
  access: production
  visitsPerS: 5.5
  level: 9
