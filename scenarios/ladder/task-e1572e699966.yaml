apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e1572e699966}
spec:
  seed: 2868526898808477
  shop:
    components:
      frontend: {name: portal, port: 7985, memoryMi: 288, cpuM: 1100, poolSize: 6}
      catalogue: {name: listings, port: 7638, memoryMi: 192, cpuM: 1050, poolSize: 5}
      cart:
        name: tote
        port: 4856
        memoryMi: 192
        cpuM: 1000
        poolSize: 6
        traits: [spread, short-search]
      checkout: {name: buy-flow, port: 8592, memoryMi: 288, cpuM: 1200, poolSize: 6}
      payment: {name: billing, port: 7311, memoryMi: 192, cpuM: 850, poolSize: 5}
      inventory:
        name: stockroom
        port: 6084
        memoryMi: 208
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      shipping: {name: parcels, port: 7212, memoryMi: 176, cpuM: 1050, poolSize: 6}
      orders: {name: orders, port: 8048, memoryMi: 240, cpuM: 1000, poolSize: 5}
      worker:
        name: packer
        port: 8686
        memoryMi: 192
        cpuM: 900
        traits: [tolerant, flagged]
      postgres: {name: pg, port: 8876, memoryMi: 576, cpuM: 1050, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 8915, memoryMi: 64, cpuM: 600, poolSize: 6}
      valkey: {name: memstore, port: 3031, memoryMi: 160, cpuM: 800}
    database: main
    maxConnections: 50
    quota: fair-share
    suffixes: {config: cfg, ingress: in, egress: out}
    objects: {object-counts: budget, storage-budget: platform-caps, job-counts: allowance, config-counts: team-quota, container-defaults: baseline,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: analytics-key, partner-feed: crm-access, default-deny: deny-all,
      allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: jobs, reporting-settings: db-address,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: rewound-restore
    values: {backup: 23, complaint: 'Finance: the acquirer paid out more for yesterday than our own figures say we sold. Support
        has had an odd call about it too.'}
    complications: [read-only-scanners]
  level: 7
