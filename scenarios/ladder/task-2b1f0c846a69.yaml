apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2b1f0c846a69}
spec:
  seed: 2973583219784886
  shop:
    components:
      frontend: {name: portal-svc, port: 3994, memoryMi: 336, cpuM: 1300, poolSize: 6}
      catalogue:
        name: listings-svc
        port: 8237
        memoryMi: 272
        cpuM: 900
        poolSize: 5
        traits: [tolerant]
      cart:
        name: cart-svc
        port: 4724
        replicas: 2
        memoryMi: 208
        cpuM: 950
        traits: [flagged]
      checkout: {name: cashier-svc, port: 4952, memoryMi: 320, cpuM: 1200}
      payment: {name: pay-svc, port: 8719, memoryMi: 272, cpuM: 800}
      inventory: {name: warehouse-svc, port: 4414, replicas: 2, memoryMi: 208, cpuM: 1050}
      shipping:
        name: parcels-svc
        port: 8691
        memoryMi: 160
        cpuM: 750
        poolSize: 5
        traits: [scratch]
      orders:
        name: order-desk-svc
        port: 5058
        memoryMi: 256
        cpuM: 1200
        poolSize: 6
        traits: [prepared]
      worker: {name: shipper-svc, port: 9753, memoryMi: 224, cpuM: 1050}
      postgres: {name: sqldb, port: 8264, memoryMi: 528, cpuM: 1000, poolSize: 6}
      pgbouncer: {name: pooler, port: 6898, memoryMi: 96, cpuM: 650}
      valkey: {name: valkey, port: 4132, memoryMi: 112, cpuM: 800, poolSize: 5}
    database: commerce
    quota: allowance
    extras: {backup: backup}
    suffixes: {config: env, ingress: in, egress: upstreams, volume: disk}
    objects: {object-counts: fair-share, storage-budget: budget, job-counts: ceiling, config-counts: team-quota, container-defaults: bounds,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: maps-token, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: skewed-release
    values: {database: shop_main}
    complications: [closed-nightly-policy, replayed-labels, slow-carrier]
  access: production
  visitsPerS: 5.5
  level: 10
