apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2fea3d6eea0a}
spec:
  seed: 2401292378933224
  shop:
    components:
      frontend:
        name: edge-service
        port: 4802
        memoryMi: 320
        cpuM: 1300
        traits: [flagged]
      catalogue:
        name: range-service
        port: 4910
        memoryMi: 224
        cpuM: 950
        poolSize: 6
        traits: [pinned]
      cart: {name: basket-service, port: 8228, memoryMi: 224, cpuM: 800}
      checkout: {name: till-service, port: 5832, memoryMi: 320, cpuM: 1150}
      payment:
        name: billing-service
        port: 6703
        memoryMi: 224
        cpuM: 800
        poolSize: 6
        traits: [prepared]
      inventory: {name: availability-service, port: 4049, memoryMi: 272, cpuM: 1200}
      shipping: {name: carriers-service, port: 3375, memoryMi: 144, cpuM: 750, poolSize: 6}
      orders: {name: purchases-service, port: 9739, memoryMi: 240, cpuM: 1000, poolSize: 5}
      worker:
        name: fulfilment-service
        port: 6115
        memoryMi: 176
        cpuM: 950
        poolSize: 6
        traits: [scratch, short-search]
      postgres: {name: primary, port: 3391, memoryMi: 528, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 6055, memoryMi: 64, cpuM: 750, poolSize: 6}
      valkey: {name: keystore, port: 9716, memoryMi: 192, cpuM: 700}
    database: goods
    maxConnections: 50
    quota: fair-share
    extras: {status-page: pinger, backup: cold-copy}
    suffixes: {config: conf, ingress: in, egress: outbound, volume: pvc}
    objects: {object-counts: team-quota, storage-budget: capacity, job-counts: tenant-quota, config-counts: budget, container-defaults: defaults,
      volume-sizes: sizing, pod-sizes: tenant-limits, mailer-api: crm-access, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: name-lookups, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: pooler-misconfigured
    values: {mistake: clients}
  visitsPerS: 5.5
  difficulty: hard
