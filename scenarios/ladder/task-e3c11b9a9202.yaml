apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-e3c11b9a9202}
spec:
  seed: 7133797051281171
  shop:
    components:
      frontend:
        name: edge
        port: 8658
        memoryMi: 288
        cpuM: 1100
        poolSize: 6
        traits: [short-search]
      catalogue:
        name: merchandise
        port: 6217
        memoryMi: 224
        cpuM: 1000
        traits: [flagged, spread]
      cart: {name: cart, port: 9873, memoryMi: 192, cpuM: 1100}
      checkout: {name: till, port: 3120, replicas: 2, memoryMi: 304, cpuM: 1250, poolSize: 5}
      payment:
        name: pay
        port: 5144
        replicas: 2
        memoryMi: 192
        cpuM: 1000
        poolSize: 5
        traits: [tolerant]
      inventory: {name: inventory, port: 5176, memoryMi: 208, cpuM: 1200, poolSize: 5}
      shipping: {name: parcels, port: 5688, memoryMi: 240, cpuM: 850}
      orders: {name: orders, port: 7746, memoryMi: 240, cpuM: 1150, poolSize: 5}
      worker: {name: worker, port: 6272, memoryMi: 176, cpuM: 750, poolSize: 6}
      postgres: {name: sqldb, port: 5738, memoryMi: 576, cpuM: 1050}
      pgbouncer: {name: pooler, port: 7592, memoryMi: 96, cpuM: 500}
      valkey: {name: keystore, port: 3699, memoryMi: 112, cpuM: 600}
    maxConnections: 35
    quota: ceiling
    suffixes: {ingress: callers, egress: upstreams, volume: disk}
    objects: {object-counts: capacity, storage-budget: fair-share, job-counts: platform-caps, config-counts: tenant-quota,
      container-defaults: tenant-limits, volume-sizes: defaults, pod-sizes: guard-rails, mailer-api: mailer-api, partner-feed: maps-token,
      default-deny: deny-all, allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: reporting, reporting-settings: reporting-settings,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: invoice-loop
    values: {complaint: 'Support: someone has had the same invoice from us a dozen times in a few minutes, and asks us to
        please stop.', width: '12'}
    complications: [miscounted-stock, read-only-scanners]
  level: 9
