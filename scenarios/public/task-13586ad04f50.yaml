apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-13586ad04f50}
spec:
  seed: 7383009667885268
  shop:
    components:
      frontend: {name: frontend-api, port: 7277, memoryMi: 272, cpuM: 1250}
      catalogue:
        name: range-api
        port: 9417
        memoryMi: 224
        cpuM: 1200
        poolSize: 6
        traits: [pinned]
      cart: {name: tote-api, port: 8389, replicas: 2, memoryMi: 224, cpuM: 900}
      checkout:
        name: buy-flow-api
        port: 6307
        memoryMi: 288
        cpuM: 1250
        poolSize: 6
        traits: [spread]
      payment:
        name: settlement-api
        port: 7299
        memoryMi: 192
        cpuM: 800
        poolSize: 5
        traits: [tolerant]
      inventory: {name: stockroom-api, port: 4603, memoryMi: 224, cpuM: 900, poolSize: 6}
      shipping: {name: carriers-api, port: 7188, memoryMi: 240, cpuM: 850, poolSize: 6}
      orders: {name: order-desk-api, port: 7245, memoryMi: 256, cpuM: 1050, poolSize: 5}
      worker: {name: dispatcher-api, port: 3249, memoryMi: 256, cpuM: 750, poolSize: 6}
      postgres: {name: datastore, port: 5598, memoryMi: 592, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: sql-gateway, port: 5973, memoryMi: 144, cpuM: 700, poolSize: 5}
      valkey: {name: kv, port: 6243, memoryMi: 112, cpuM: 800, poolSize: 6}
    database: commerce
    maxConnections: 35
    quota: allowance
    extras: {status-page: pinger, admin: debug-shell}
    suffixes: {config: vars, egress: upstreams, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: team-quota, job-counts: ceiling, config-counts: capacity, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: baseline, mailer-api: sms-provider, partner-feed: maps-token, default-deny: isolate,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: batch-jobs-egress, reporting-settings: batch-profile,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: bad-command
    values: {mistake: program, target: frontend}
  - name: pooler-misconfigured
    values: {mistake: tls}
    maskedBy: bad-command
  visitsPerS: 5.5
  difficulty: hard
