apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-f2ad2d14ca51}
spec:
  seed: 5371980099593840
  shop:
    components:
      frontend:
        name: webshop-svc
        port: 3489
        memoryMi: 336
        cpuM: 1050
        traits: [flagged]
      catalogue: {name: items-svc, port: 8220, replicas: 2, memoryMi: 240, cpuM: 1200}
      cart: {name: basket-svc, port: 4559, replicas: 2, memoryMi: 160, cpuM: 1050, poolSize: 6}
      checkout: {name: counter-svc, port: 6246, memoryMi: 272, cpuM: 1250, poolSize: 5}
      payment:
        name: billing-svc
        port: 4150
        memoryMi: 224
        cpuM: 900
        traits: [short-search]
      inventory: {name: stockroom-svc, port: 7332, memoryMi: 192, cpuM: 1200, poolSize: 6}
      shipping:
        name: freight-svc
        port: 7025
        memoryMi: 240
        cpuM: 1000
        traits: [pinned]
      orders:
        name: order-book-svc
        port: 4601
        memoryMi: 304
        cpuM: 1050
        poolSize: 6
        traits: [prepared]
      worker:
        name: consumer-svc
        port: 8543
        memoryMi: 176
        cpuM: 1050
        poolSize: 6
        traits: [scratch]
      postgres: {name: pg, port: 6172, memoryMi: 576, cpuM: 1000}
      pgbouncer: {name: pgbouncer, port: 3322, memoryMi: 112, cpuM: 600, poolSize: 5}
      valkey: {name: cache, port: 3582, memoryMi: 112, cpuM: 550, poolSize: 5}
    database: retail
    maxConnections: 40
    quota: capacity
    extras: {admin: admin, backup: order-archive, status-page: heartbeat}
    suffixes: {config: conf, volume: pvc}
    objects: {object-counts: fair-share, storage-budget: team-quota, job-counts: ceiling, config-counts: platform-caps, container-defaults: sizing,
      volume-sizes: tenant-limits, pod-sizes: baseline, mailer-api: sms-provider, partner-feed: mailer-api, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: tracing, batch-jobs-egress: batch-to-db, reporting-settings: bi-connection, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: revoked-grant
    values: {target: products}
  - name: wrong-readiness-probe
    values: {mistake: path, target: shipping}
  - name: no-replicas
    values: {target: orders}
  visitsPerS: 5.5
  difficulty: hard
