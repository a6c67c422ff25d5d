apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a6d7261fee21}
spec:
  seed: 1025160054179767
  shop:
    components:
      frontend:
        name: webshop-svc
        port: 4421
        memoryMi: 320
        cpuM: 1150
        traits: [spread]
      catalogue: {name: items-svc, port: 9063, replicas: 2, memoryMi: 208, cpuM: 1100}
      cart: {name: bag-svc, port: 9216, memoryMi: 192, cpuM: 800, poolSize: 5}
      checkout: {name: purchase-svc, port: 3776, memoryMi: 256, cpuM: 1150, poolSize: 6}
      payment: {name: billing-svc, port: 3314, memoryMi: 208, cpuM: 1000, poolSize: 5}
      inventory: {name: stockroom-svc, port: 8815, replicas: 2, memoryMi: 240, cpuM: 1050, poolSize: 5}
      shipping: {name: parcels-svc, port: 5344, memoryMi: 224, cpuM: 1000, poolSize: 6}
      orders:
        name: orders-svc
        port: 9171
        memoryMi: 224
        cpuM: 1000
        poolSize: 5
        traits: [prepared]
      worker:
        name: worker-svc
        port: 4107
        memoryMi: 160
        cpuM: 850
        poolSize: 5
        traits: [short-search]
      postgres: {name: sqldb, port: 8133, memoryMi: 560, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: db-proxy, port: 5183, memoryMi: 64, cpuM: 750}
      valkey: {name: memstore, port: 4883, memoryMi: 96, cpuM: 750, poolSize: 6}
    maxConnections: 45
    quota: platform-caps
    suffixes: {egress: upstreams, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: budget, job-counts: capacity, config-counts: team-quota, container-defaults: baseline,
      volume-sizes: defaults, pod-sizes: guard-rails, mailer-api: sms-provider, partner-feed: analytics-key, default-deny: zero-trust,
      allow-dns: name-lookups, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: batch-profile,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: missing-config-key
    values: {call: frontend>shipping}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
