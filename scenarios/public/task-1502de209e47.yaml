apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-1502de209e47}
spec:
  seed: 3342795807745528
  shop:
    components:
      frontend: {name: storefront-app, port: 8271, memoryMi: 320, cpuM: 1200, poolSize: 6}
      catalogue: {name: products-app, port: 8822, memoryMi: 192, cpuM: 1100, poolSize: 5}
      cart: {name: tote-app, port: 4890, memoryMi: 208, cpuM: 1050, poolSize: 5}
      checkout: {name: cashier-app, port: 3043, memoryMi: 272, cpuM: 1150, poolSize: 6}
      payment: {name: charges-app, port: 5722, memoryMi: 176, cpuM: 950, poolSize: 6}
      inventory:
        name: availability-app
        port: 8366
        memoryMi: 256
        cpuM: 950
        poolSize: 5
        traits: [pinned]
      shipping:
        name: freight-app
        port: 9124
        replicas: 2
        memoryMi: 176
        cpuM: 750
        traits: [short-search]
      orders:
        name: bookings-app
        port: 8033
        memoryMi: 208
        cpuM: 950
        poolSize: 5
        traits: [tolerant, scratch]
      worker: {name: fulfilment-app, port: 5963, memoryMi: 176, cpuM: 800, poolSize: 5}
      postgres: {name: sqldb, port: 5729, memoryMi: 528, cpuM: 1300}
      pgbouncer: {name: pgbouncer, port: 6661, memoryMi: 112, cpuM: 800}
      valkey: {name: valkey, port: 3538, memoryMi: 192, cpuM: 650, poolSize: 6}
    database: goods
    maxConnections: 35
    quota: fair-share
    suffixes: {config: env, ingress: callers, egress: upstreams, volume: disk}
    objects: {object-counts: platform-caps, storage-budget: team-quota, job-counts: allowance, config-counts: tenant-quota,
      container-defaults: bounds, volume-sizes: sizing, pod-sizes: defaults, mailer-api: maps-token, partner-feed: crm-access,
      default-deny: isolate, allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: wrong-readiness-probe
    values: {mistake: port, target: frontend}
  noise: light
  visitsPerS: 5.5
  difficulty: easy
