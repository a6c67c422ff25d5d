apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-3c06152ac4be}
spec:
  seed: 8586141998705227
  shop:
    components:
      frontend:
        name: webshop-svc
        port: 8278
        memoryMi: 320
        cpuM: 1100
        poolSize: 6
        traits: [flagged, scratch]
      catalogue: {name: merchandise-svc, port: 3917, memoryMi: 272, cpuM: 1200, poolSize: 5}
      cart: {name: selection-svc, port: 4617, replicas: 2, memoryMi: 256, cpuM: 1000, poolSize: 5}
      checkout: {name: checkout-svc, port: 6611, memoryMi: 304, cpuM: 1200, poolSize: 6}
      payment: {name: settlement-svc, port: 6994, memoryMi: 224, cpuM: 1000}
      inventory: {name: inventory-svc, port: 5404, memoryMi: 272, cpuM: 1200, poolSize: 6}
      shipping:
        name: shipping-svc
        port: 4097
        memoryMi: 176
        cpuM: 1050
        poolSize: 5
        traits: [spread]
      orders:
        name: sales-svc
        port: 4455
        memoryMi: 208
        cpuM: 1000
        poolSize: 6
        traits: [short-search]
      worker: {name: shipper-svc, port: 4645, memoryMi: 160, cpuM: 950, poolSize: 6}
      postgres: {name: primary, port: 4251, memoryMi: 528, cpuM: 1000}
      pgbouncer: {name: pgbouncer, port: 5343, memoryMi: 160, cpuM: 600, poolSize: 5}
      valkey: {name: keystore, port: 6066, memoryMi: 96, cpuM: 650}
    database: retail
    maxConnections: 35
    quota: team-quota
    extras: {backup: order-archive}
    suffixes: {config: env, ingress: callers, egress: upstreams, volume: pvc}
    objects: {object-counts: ceiling, storage-budget: allowance, job-counts: platform-caps, config-counts: tenant-quota, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: baseline, mailer-api: maps-token, partner-feed: mailer-api, default-deny: deny-all,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: bi-connection, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: low-memory-limit
    values: {mebibytes: '20', target: orders}
  noise: light
  difficulty: easy
