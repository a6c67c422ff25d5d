apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-55a515d5d62c}
spec:
  seed: 7096971155699812
  shop:
    components:
      frontend: {name: front-door-service, port: 8687, memoryMi: 288, cpuM: 1050}
      catalogue: {name: merchandise-service, port: 3666, memoryMi: 240, cpuM: 1150, poolSize: 5}
      cart:
        name: basket-service
        port: 5907
        memoryMi: 176
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      checkout: {name: cashier-service, port: 3412, memoryMi: 240, cpuM: 1050, poolSize: 6}
      payment:
        name: payment-service
        port: 7993
        memoryMi: 256
        cpuM: 1100
        traits: [prepared]
      inventory: {name: stockroom-service, port: 9557, memoryMi: 208, cpuM: 1150, poolSize: 6}
      shipping:
        name: shipping-service
        port: 7899
        memoryMi: 192
        cpuM: 900
        poolSize: 6
        traits: [spread]
      orders: {name: order-book-service, port: 4568, replicas: 2, memoryMi: 224, cpuM: 1150, poolSize: 5}
      worker: {name: packer-service, port: 9294, memoryMi: 208, cpuM: 750, poolSize: 6}
      postgres: {name: main-db, port: 5049, memoryMi: 528, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 3680, memoryMi: 112, cpuM: 650, poolSize: 6}
      valkey: {name: cache, port: 5150, memoryMi: 160, cpuM: 700}
    database: retail
    maxConnections: 35
    quota: budget
    extras: {media: assets, admin: debug-shell}
    suffixes: {config: conf, ingress: inbound, egress: outbound, volume: disk}
    objects: {object-counts: capacity, storage-budget: fair-share, job-counts: platform-caps, config-counts: allowance, container-defaults: bounds,
      volume-sizes: tenant-limits, pod-sizes: sizing, mailer-api: partner-feed, partner-feed: maps-token, default-deny: default-deny,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address,
      db-app: app-login, db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: wrong-readiness-probe
    values: {mistake: path, target: cart}
  - name: connection-leak
    values: {target: payment}
    maskedBy: wrong-readiness-probe
  visitsPerS: 6.0
  difficulty: hard
