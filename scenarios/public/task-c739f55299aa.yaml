apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-c739f55299aa}
spec:
  seed: 1227202520584276
  shop:
    components:
      frontend: {name: storefront, port: 9820, memoryMi: 304, cpuM: 1200, poolSize: 5}
      catalogue: {name: products, port: 8995, memoryMi: 240, cpuM: 1000, poolSize: 6}
      cart:
        name: selection
        port: 5978
        memoryMi: 192
        cpuM: 900
        traits: [spread]
      checkout: {name: purchase, port: 5684, memoryMi: 288, cpuM: 1200}
      payment: {name: tender, port: 7700, memoryMi: 176, cpuM: 950}
      inventory:
        name: stockroom
        port: 7877
        memoryMi: 192
        cpuM: 1150
        poolSize: 6
        traits: [scratch]
      shipping:
        name: carriers
        port: 8972
        replicas: 2
        memoryMi: 192
        cpuM: 1050
        poolSize: 5
        traits: [prepared]
      orders:
        name: orders
        port: 5113
        memoryMi: 240
        cpuM: 1000
        poolSize: 5
        traits: [pinned, tolerant]
      worker: {name: consumer, port: 9513, memoryMi: 224, cpuM: 950}
      postgres: {name: postgres, port: 9487, memoryMi: 544, cpuM: 1050}
      pgbouncer: {name: sql-gateway, port: 8051, memoryMi: 144, cpuM: 750, poolSize: 6}
      valkey: {name: memstore, port: 7946, memoryMi: 112, cpuM: 700, poolSize: 6}
    database: commerce
    maxConnections: 35
    quota: fair-share
    extras: {media: images}
    suffixes: {config: env, volume: pvc}
    objects: {object-counts: team-quota, storage-budget: platform-caps, job-counts: capacity, config-counts: ceiling, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: sizing, mailer-api: mailer-api, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: allow-dns, allow-telemetry: observability, batch-jobs-egress: batch-jobs-egress, reporting-settings: bi-connection,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: message-format-skew
    values: {producer: orders}
  visitsPerS: 4.5
  difficulty: medium
