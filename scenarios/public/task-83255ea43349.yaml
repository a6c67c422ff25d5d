apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-83255ea43349}
spec:
  seed: 3777971313197698
  shop:
    components:
      frontend:
        name: front-door
        port: 4957
        memoryMi: 272
        cpuM: 1250
        poolSize: 5
        traits: [short-search]
      catalogue:
        name: merchandise
        port: 3443
        memoryMi: 224
        cpuM: 950
        poolSize: 5
        traits: [flagged]
      cart:
        name: tote
        port: 6231
        memoryMi: 192
        cpuM: 1000
        traits: [spread]
      checkout: {name: buy-flow, port: 4852, memoryMi: 272, cpuM: 1250}
      payment: {name: tender, port: 3611, memoryMi: 224, cpuM: 1100}
      inventory: {name: stockroom, port: 6452, memoryMi: 288, cpuM: 1000, poolSize: 6}
      shipping:
        name: delivery
        port: 6448
        replicas: 2
        memoryMi: 240
        cpuM: 750
        poolSize: 5
        traits: [tolerant]
      orders:
        name: orders
        port: 6791
        memoryMi: 304
        cpuM: 950
        poolSize: 5
        traits: [pinned]
      worker: {name: consumer, port: 4741, memoryMi: 256, cpuM: 1000, poolSize: 6}
      postgres: {name: pg, port: 8667, memoryMi: 512, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 8897, memoryMi: 112, cpuM: 650}
      valkey: {name: keystore, port: 4945, memoryMi: 176, cpuM: 600}
    maxConnections: 50
    quota: fair-share
    suffixes: {config: cfg, ingress: inbound, volume: pvc}
    objects: {object-counts: budget, storage-budget: allowance, job-counts: ceiling, config-counts: platform-caps, container-defaults: defaults,
      volume-sizes: bounds, pod-sizes: tenant-limits, mailer-api: maps-token, partner-feed: partner-feed, default-deny: zero-trust,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: bi-connection,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: shadowed-setting
    values: {copy: v2, target: inventory}
  visitsPerS: 6.0
  difficulty: medium
