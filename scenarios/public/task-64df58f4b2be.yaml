apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-64df58f4b2be}
spec:
  seed: 1298547084609125
  shop:
    components:
      frontend: {name: portal-app, port: 5429, replicas: 2, memoryMi: 320, cpuM: 1150}
      catalogue: {name: products-app, port: 3389, memoryMi: 224, cpuM: 1150, poolSize: 6}
      cart: {name: tote-app, port: 4694, memoryMi: 192, cpuM: 800, poolSize: 5}
      checkout: {name: cashier-app, port: 9083, memoryMi: 320, cpuM: 1200, poolSize: 5}
      payment:
        name: payment-app
        port: 9574
        memoryMi: 224
        cpuM: 950
        poolSize: 6
        traits: [pinned]
      inventory:
        name: supply-app
        port: 8041
        memoryMi: 272
        cpuM: 900
        poolSize: 5
        traits: [spread]
      shipping: {name: shipping-app, port: 7097, replicas: 2, memoryMi: 176, cpuM: 1050, poolSize: 5}
      orders: {name: bookings-app, port: 9612, memoryMi: 240, cpuM: 1050, poolSize: 6}
      worker:
        name: consumer-app
        port: 6994
        memoryMi: 208
        cpuM: 1050
        poolSize: 5
        traits: [prepared]
      postgres: {name: sqldb, port: 8885, memoryMi: 528, cpuM: 1100, poolSize: 5}
      pgbouncer: {name: pg-pool, port: 7722, memoryMi: 96, cpuM: 800}
      valkey: {name: memstore, port: 8580, memoryMi: 176, cpuM: 650}
    database: main
    quota: allowance
    extras: {backup: backup, status-page: status-page}
    suffixes: {config: vars, ingress: in, egress: upstreams, volume: pvc}
    objects: {object-counts: platform-caps, storage-budget: fair-share, job-counts: budget, config-counts: capacity, container-defaults: sizing,
      volume-sizes: tenant-limits, pod-sizes: defaults, mailer-api: sms-provider, partner-feed: maps-token, default-deny: default-deny,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: reporting-settings,
      db-app: db-app, db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: missing-config-key
    values: {call: catalogue>inventory}
  - name: small-pool
    values: {target: payment}
    maskedBy: missing-config-key
  difficulty: hard
