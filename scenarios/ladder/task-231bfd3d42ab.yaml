apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-231bfd3d42ab}
spec:
  seed: 6378448536813350
  shop:
    components:
      frontend:
        name: edge-service
        port: 6985
        memoryMi: 304
        cpuM: 1150
        poolSize: 6
        traits: [tolerant]
      catalogue: {name: catalogue-service, port: 8590, memoryMi: 192, cpuM: 1000, poolSize: 5}
      cart: {name: bag-service, port: 5682, memoryMi: 224, cpuM: 1100}
      checkout:
        name: buy-flow-service
        port: 8203
        memoryMi: 240
        cpuM: 1050
        poolSize: 5
        traits: [short-search, pinned, flagged]
      payment: {name: payment-service, port: 4267, memoryMi: 176, cpuM: 1050}
      inventory: {name: availability-service, port: 9466, memoryMi: 272, cpuM: 1150, poolSize: 5}
      shipping:
        name: postage-service
        port: 9024
        memoryMi: 144
        cpuM: 1050
        poolSize: 5
        traits: [prepared]
      orders: {name: order-desk-service, port: 4508, replicas: 2, memoryMi: 256, cpuM: 900, poolSize: 5}
      worker: {name: worker-service, port: 9336, memoryMi: 160, cpuM: 850, poolSize: 6}
      postgres: {name: postgres, port: 8969, memoryMi: 528, cpuM: 1050}
      pgbouncer: {name: pg-pool, port: 6849, memoryMi: 64, cpuM: 800, poolSize: 6}
      valkey: {name: keystore, port: 6149, memoryMi: 144, cpuM: 650}
    database: goods
    maxConnections: 45
    quota: budget
    extras: {media: media}
    suffixes: {ingress: inbound, egress: upstreams, volume: disk}
    objects: {object-counts: allowance, storage-budget: tenant-quota, job-counts: platform-caps, config-counts: capacity,
      container-defaults: bounds, volume-sizes: guard-rails, pod-sizes: tenant-limits, mailer-api: crm-access, partner-feed: mailer-api,
      default-deny: zero-trust, allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress,
      reporting-settings: bi-connection, db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: small-default-limit
    values: {mebibytes: '32', target: frontend}
  visitsPerS: 6.0
  level: 2
