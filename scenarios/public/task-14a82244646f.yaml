apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-14a82244646f}
spec:
  seed: 5314588782618160
  shop:
    components:
      frontend:
        name: shop-portal
        port: 4382
        replicas: 2
        memoryMi: 352
        cpuM: 1100
        poolSize: 6
        traits: [spread, flagged]
      catalogue: {name: shop-products, port: 7126, memoryMi: 256, cpuM: 1150, poolSize: 6}
      cart: {name: shop-bag, port: 3975, replicas: 2, memoryMi: 192, cpuM: 850}
      checkout:
        name: shop-checkout
        port: 7264
        memoryMi: 240
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      payment: {name: shop-charges, port: 4316, memoryMi: 176, cpuM: 950}
      inventory:
        name: shop-warehouse
        port: 3025
        memoryMi: 288
        cpuM: 1100
        poolSize: 6
        traits: [prepared]
      shipping: {name: shop-parcels, port: 9304, memoryMi: 240, cpuM: 750, poolSize: 6}
      orders: {name: shop-bookings, port: 4120, memoryMi: 240, cpuM: 900, poolSize: 5}
      worker: {name: shop-dispatcher, port: 9207, memoryMi: 192, cpuM: 950, poolSize: 5}
      postgres: {name: postgres, port: 3046, memoryMi: 544, cpuM: 1150, poolSize: 6}
      pgbouncer: {name: sql-gateway, port: 7432, memoryMi: 144, cpuM: 600, poolSize: 6}
      valkey: {name: kv, port: 4636, memoryMi: 96, cpuM: 600, poolSize: 5}
    quota: team-quota
    suffixes: {ingress: in, egress: outbound, volume: pvc}
    objects: {object-counts: budget, storage-budget: ceiling, job-counts: capacity, config-counts: allowance, container-defaults: sizing,
      volume-sizes: bounds, pod-sizes: guard-rails, mailer-api: crm-access, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: resolver, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: reporting-settings,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: revoked-grant
    values: {target: shipping}
  visitsPerS: 4.5
  difficulty: medium
