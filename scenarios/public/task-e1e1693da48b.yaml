apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e1e1693da48b}
spec:
  seed: 1562691260171714
  shop:
    components:
      frontend: {name: frontend, port: 4041, memoryMi: 256, cpuM: 1250, poolSize: 6}
      catalogue: {name: assortment, port: 4480, memoryMi: 272, cpuM: 900, poolSize: 6}
      cart: {name: basket, port: 6502, replicas: 2, memoryMi: 176, cpuM: 1000}
      checkout: {name: counter, port: 9387, memoryMi: 288, cpuM: 1100, poolSize: 6}
      payment:
        name: pay
        port: 6819
        memoryMi: 176
        cpuM: 850
        poolSize: 5
        traits: [prepared, pinned, flagged]
      inventory:
        name: stock
        port: 3808
        memoryMi: 288
        cpuM: 950
        traits: [short-search]
      shipping: {name: carriers, port: 8961, memoryMi: 160, cpuM: 850, poolSize: 6}
      orders:
        name: orders
        port: 9542
        memoryMi: 256
        cpuM: 1100
        traits: [scratch]
      worker: {name: consumer, port: 9836, memoryMi: 224, cpuM: 1050, poolSize: 5}
      postgres: {name: postgres, port: 9804, memoryMi: 528, cpuM: 1100}
      pgbouncer: {name: db-proxy, port: 5763, memoryMi: 64, cpuM: 500}
      valkey: {name: cache, port: 7584, memoryMi: 160, cpuM: 650}
    database: commerce
    maxConnections: 40
    quota: budget
    extras: {backup: order-archive}
    suffixes: {ingress: inbound, volume: disk}
    objects: {object-counts: allowance, storage-budget: fair-share, job-counts: ceiling, config-counts: platform-caps, container-defaults: sizing,
      volume-sizes: tenant-limits, pod-sizes: defaults, mailer-api: maps-token, partner-feed: partner-feed, default-deny: isolate,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: reporting, reporting-settings: bi-connection,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: message-format-skew
    values: {producer: orders}
  - name: blocked-ingress
    values: {call: frontend>catalogue}
  visitsPerS: 4.5
  difficulty: hard
