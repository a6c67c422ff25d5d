apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-44727104d96d}
spec:
  seed: 4552117013313126
  shop:
    components:
      frontend: {name: portal-api, port: 9309, replicas: 2, memoryMi: 272, cpuM: 1050}
      catalogue: {name: catalogue-api, port: 3506, memoryMi: 208, cpuM: 1150, poolSize: 6}
      cart: {name: bag-api, port: 6018, memoryMi: 208, cpuM: 1050, poolSize: 5}
      checkout: {name: buy-flow-api, port: 5946, memoryMi: 288, cpuM: 1000, poolSize: 5}
      payment: {name: charges-api, port: 8602, memoryMi: 272, cpuM: 950, poolSize: 5}
      inventory:
        name: warehouse-api
        port: 6871
        memoryMi: 240
        cpuM: 1150
        poolSize: 5
        traits: [flagged]
      shipping:
        name: freight-api
        port: 6643
        memoryMi: 224
        cpuM: 1050
        poolSize: 5
        traits: [spread]
      orders: {name: order-book-api, port: 7665, memoryMi: 288, cpuM: 1100}
      worker:
        name: packer-api
        port: 6701
        memoryMi: 224
        cpuM: 900
        poolSize: 6
        traits: [short-search]
      postgres: {name: primary, port: 8152, memoryMi: 544, cpuM: 1050, poolSize: 5}
      pgbouncer: {name: pooler, port: 5314, memoryMi: 80, cpuM: 750, poolSize: 6}
      valkey: {name: valkey, port: 3954, memoryMi: 192, cpuM: 550, poolSize: 5}
    database: commerce
    quota: capacity
    extras: {media: media, backup: backup, admin: admin}
    suffixes: {ingress: in, egress: outbound}
    objects: {object-counts: budget, storage-budget: platform-caps, job-counts: ceiling, config-counts: fair-share, container-defaults: guard-rails,
      volume-sizes: baseline, pod-sizes: tenant-limits, mailer-api: partner-feed, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: bi-connection,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: closed-node
    values: {how: taint, target: orders}
  noise: light
  visitsPerS: 5.5
  difficulty: easy
