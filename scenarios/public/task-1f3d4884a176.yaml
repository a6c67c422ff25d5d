apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-1f3d4884a176}
spec:
  seed: 7963777895719947
  shop:
    components:
      frontend: {name: prod-portal, port: 7030, memoryMi: 288, cpuM: 1000, poolSize: 5}
      catalogue:
        name: prod-products
        port: 3815
        memoryMi: 208
        cpuM: 1200
        traits: [prepared]
      cart: {name: prod-trolley, port: 5349, memoryMi: 208, cpuM: 1050, poolSize: 6}
      checkout: {name: prod-cashier, port: 5785, memoryMi: 224, cpuM: 1250, poolSize: 5}
      payment: {name: prod-charges, port: 4432, memoryMi: 272, cpuM: 900, poolSize: 6}
      inventory: {name: prod-warehouse, port: 9498, memoryMi: 224, cpuM: 950}
      shipping: {name: prod-carriers, port: 8271, memoryMi: 144, cpuM: 1000, poolSize: 6}
      orders:
        name: prod-sales
        port: 5907
        memoryMi: 272
        cpuM: 1100
        poolSize: 5
        traits: [short-search]
      worker:
        name: prod-shipper
        port: 7956
        memoryMi: 192
        cpuM: 850
        traits: [tolerant]
      postgres: {name: primary, port: 7322, memoryMi: 560, cpuM: 1300, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 9562, memoryMi: 160, cpuM: 550, poolSize: 5}
      valkey: {name: kv, port: 7869, memoryMi: 96, cpuM: 700, poolSize: 6}
    database: store
    maxConnections: 40
    quota: platform-caps
    extras: {backup: cold-copy}
    suffixes: {config: conf, ingress: callers, egress: out, volume: disk}
    objects: {object-counts: budget, storage-budget: capacity, job-counts: allowance, config-counts: tenant-quota, container-defaults: tenant-limits,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: mailer-api, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: bi-connection, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: stuck-init
    values: {how: hangs, target: inventory}
  noise: light
  difficulty: easy
