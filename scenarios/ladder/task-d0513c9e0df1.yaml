apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d0513c9e0df1}
spec:
  seed: 5264286959263634
  shop:
    components:
      frontend: {name: front-door, port: 4381, memoryMi: 304, cpuM: 1050}
      catalogue: {name: range, port: 8772, replicas: 2, memoryMi: 240, cpuM: 1150, poolSize: 6}
      cart:
        name: cart
        port: 8828
        memoryMi: 160
        cpuM: 850
        poolSize: 6
        traits: [spread]
      checkout:
        name: till
        port: 4032
        memoryMi: 272
        cpuM: 1000
        poolSize: 5
        traits: [short-search]
      payment: {name: settlement, port: 5520, memoryMi: 272, cpuM: 900, poolSize: 5}
      inventory:
        name: supply
        port: 8150
        replicas: 2
        memoryMi: 192
        cpuM: 1050
        traits: [prepared]
      shipping: {name: freight, port: 6010, memoryMi: 192, cpuM: 900, poolSize: 5}
      orders:
        name: bookings
        port: 3484
        memoryMi: 240
        cpuM: 1150
        traits: [tolerant]
      worker: {name: worker, port: 7069, memoryMi: 160, cpuM: 900, poolSize: 6}
      postgres: {name: sqldb, port: 9824, memoryMi: 560, cpuM: 1200}
      pgbouncer: {name: db-proxy, port: 4412, memoryMi: 128, cpuM: 550, poolSize: 5}
      valkey: {name: memstore, port: 5514, memoryMi: 112, cpuM: 700}
    maxConnections: 45
    quota: budget
    extras: {admin: admin, backup: cold-copy, media: static-files}
    suffixes: {ingress: inbound, egress: upstreams, volume: storage}
    objects: {object-counts: ceiling, storage-budget: team-quota, job-counts: tenant-quota, config-counts: capacity, container-defaults: defaults,
      volume-sizes: guard-rails, pod-sizes: sizing, mailer-api: maps-token, partner-feed: mailer-api, default-deny: deny-all,
      allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: batch-jobs-egress, reporting-settings: batch-profile,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: missing-image
    values: {tag: 8c07cec, target: frontend}
  noise: light
  visitsPerS: 6.0
  difficulty: easy
  level: 1
