apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-3f68366c44d1}
spec:
  seed: 5607386247231907
  shop:
    components:
      frontend:
        name: edge-service
        port: 5953
        memoryMi: 256
        cpuM: 1150
        traits: [tolerant, prepared, short-search]
      catalogue: {name: assortment-service, port: 3365, memoryMi: 288, cpuM: 950, poolSize: 5}
      cart: {name: selection-service, port: 5941, replicas: 2, memoryMi: 208, cpuM: 1100, poolSize: 5}
      checkout: {name: purchase-service, port: 4497, memoryMi: 320, cpuM: 1100}
      payment:
        name: pay-service
        port: 9887
        replicas: 2
        memoryMi: 256
        cpuM: 900
        poolSize: 5
        traits: [flagged]
      inventory: {name: inventory-service, port: 6952, memoryMi: 240, cpuM: 1200, poolSize: 5}
      shipping: {name: carriers-service, port: 6383, memoryMi: 240, cpuM: 900, poolSize: 6}
      orders: {name: purchases-service, port: 6153, memoryMi: 256, cpuM: 1200, poolSize: 5}
      worker: {name: worker-service, port: 7987, memoryMi: 240, cpuM: 800, poolSize: 6}
      postgres: {name: datastore, port: 4279, memoryMi: 592, cpuM: 1200}
      pgbouncer: {name: db-proxy, port: 8512, memoryMi: 80, cpuM: 750}
      valkey: {name: cache, port: 8235, memoryMi: 128, cpuM: 550, poolSize: 6}
    maxConnections: 35
    quota: tenant-quota
    extras: {admin: debug-shell, status-page: pinger}
    suffixes: {ingress: callers, volume: storage}
    objects: {object-counts: budget, storage-budget: ceiling, job-counts: fair-share, config-counts: platform-caps, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: sizing, mailer-api: maps-token, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: name-lookups, allow-telemetry: observability, batch-jobs-egress: batch-to-db, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: unmatched-node-selector
    values: {pool: high-memory, target: worker}
  visitsPerS: 4.5
  difficulty: medium
