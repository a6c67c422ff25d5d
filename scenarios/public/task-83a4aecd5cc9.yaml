apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-83a4aecd5cc9}
spec:
  seed: 383071339841901
  shop:
    components:
      frontend: {name: prod-frontend, port: 4689, memoryMi: 336, cpuM: 1100, poolSize: 5}
      catalogue: {name: prod-listings, port: 3730, memoryMi: 272, cpuM: 1050}
      cart: {name: prod-trolley, port: 5436, replicas: 2, memoryMi: 256, cpuM: 1000, poolSize: 5}
      checkout: {name: prod-buy-flow, port: 8998, memoryMi: 272, cpuM: 1300, poolSize: 5}
      payment: {name: prod-billing, port: 8468, memoryMi: 256, cpuM: 950}
      inventory:
        name: prod-availability
        port: 4283
        memoryMi: 240
        cpuM: 950
        poolSize: 5
        traits: [short-search, flagged]
      shipping: {name: prod-carriers, port: 8388, memoryMi: 208, cpuM: 1050, poolSize: 5}
      orders:
        name: prod-purchases
        port: 7237
        memoryMi: 288
        cpuM: 900
        poolSize: 6
        traits: [scratch]
      worker:
        name: prod-dispatcher
        port: 6580
        memoryMi: 240
        cpuM: 750
        poolSize: 5
        traits: [tolerant]
      postgres: {name: primary, port: 6821, memoryMi: 576, cpuM: 1200, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 8668, memoryMi: 128, cpuM: 750, poolSize: 5}
      valkey: {name: memstore, port: 3233, memoryMi: 128, cpuM: 800, poolSize: 5}
    database: retail
    maxConnections: 50
    quota: tenant-quota
    extras: {backup: cold-copy, status-page: heartbeat, media: media}
    suffixes: {config: cfg, ingress: inbound, egress: upstreams, volume: storage}
    objects: {object-counts: fair-share, storage-budget: capacity, job-counts: budget, config-counts: allowance, container-defaults: tenant-limits,
      volume-sizes: baseline, pod-sizes: guard-rails, mailer-api: analytics-key, partner-feed: sms-provider, default-deny: isolate,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: shadowed-setting
    values: {copy: v2, target: worker}
  - name: wrong-dependency-address
    values: {suffix: svc, call: frontend>catalogue}
  visitsPerS: 4.5
  difficulty: hard
