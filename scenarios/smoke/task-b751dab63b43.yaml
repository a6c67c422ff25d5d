apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-b751dab63b43}
spec:
  seed: 2455584113136392
  shop:
    components:
      frontend: {name: front-door-api, port: 8862, memoryMi: 256, cpuM: 1200, poolSize: 6}
      catalogue:
        name: products-api
        port: 4222
        memoryMi: 272
        cpuM: 1200
        traits: [flagged, scratch]
      cart: {name: tote-api, port: 8949, memoryMi: 176, cpuM: 800, poolSize: 5}
      checkout:
        name: buy-flow-api
        port: 8776
        memoryMi: 256
        cpuM: 1300
        poolSize: 5
        traits: [short-search]
      payment: {name: tender-api, port: 6886, memoryMi: 256, cpuM: 1000, poolSize: 6}
      inventory:
        name: stockroom-api
        port: 8850
        memoryMi: 288
        cpuM: 1150
        traits: [tolerant]
      shipping: {name: parcels-api, port: 4284, replicas: 2, memoryMi: 224, cpuM: 750}
      orders: {name: bookings-api, port: 8461, replicas: 2, memoryMi: 224, cpuM: 1150, poolSize: 6}
      worker: {name: packer-api, port: 4173, memoryMi: 240, cpuM: 800}
      postgres: {name: primary, port: 9442, memoryMi: 544, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: pooler, port: 5476, memoryMi: 64, cpuM: 700, poolSize: 5}
      valkey: {name: kv, port: 5652, memoryMi: 112, cpuM: 550, poolSize: 5}
    database: store
    maxConnections: 45
    quota: fair-share
    extras: {status-page: heartbeat, backup: cold-copy}
    suffixes: {config: cfg, ingress: callers, volume: storage}
    objects: {object-counts: platform-caps, storage-budget: ceiling, job-counts: capacity, config-counts: allowance, container-defaults: bounds,
      volume-sizes: baseline, pod-sizes: sizing, mailer-api: sms-provider, partner-feed: analytics-key, default-deny: isolate,
      allow-dns: dns, allow-telemetry: otlp, batch-jobs-egress: reporting, reporting-settings: db-address, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: memory-quota
    values: {mebibytes: '384', target: orders}
  visitsPerS: 5.5
  difficulty: medium
