apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-a5169ee9ad47}
spec:
  seed: 1812323142708425
  shop:
    components:
      frontend: {name: shop-storefront, port: 6626, memoryMi: 336, cpuM: 1300, poolSize: 6}
      catalogue: {name: shop-listings, port: 4003, memoryMi: 192, cpuM: 900}
      cart: {name: shop-selection, port: 5699, memoryMi: 160, cpuM: 950, poolSize: 5}
      checkout:
        name: shop-buy-flow
        port: 8047
        memoryMi: 304
        cpuM: 1300
        traits: [spread, flagged, scratch]
      payment: {name: shop-pay, port: 9420, memoryMi: 224, cpuM: 900}
      inventory: {name: shop-availability, port: 6436, memoryMi: 288, cpuM: 1150, poolSize: 6}
      shipping:
        name: shop-postage
        port: 8420
        memoryMi: 208
        cpuM: 800
        poolSize: 5
        traits: [prepared]
      orders: {name: shop-bookings, port: 5647, memoryMi: 272, cpuM: 900}
      worker: {name: shop-shipper, port: 8957, memoryMi: 240, cpuM: 1000}
      postgres: {name: datastore, port: 6359, memoryMi: 528, cpuM: 1300}
      pgbouncer: {name: pgbouncer, port: 8237, memoryMi: 64, cpuM: 500, poolSize: 5}
      valkey: {name: valkey, port: 9559, memoryMi: 176, cpuM: 800}
    database: retail
    quota: budget
    extras: {backup: cold-copy, media: static-files}
    suffixes: {config: cfg, ingress: callers, egress: out, volume: disk}
    objects: {object-counts: allowance, storage-budget: platform-caps, job-counts: team-quota, config-counts: capacity, container-defaults: baseline,
      volume-sizes: bounds, pod-sizes: guard-rails, mailer-api: maps-token, partner-feed: mailer-api, default-deny: zero-trust,
      allow-dns: resolver, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: reporting-settings, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: wrong-target-port
    values: {port: 9693, target: inventory}
  noise: light
  difficulty: easy
