apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-171ece1ed031}
spec:
  seed: 142894342652908
  shop:
    components:
      frontend:
        name: webshop-app
        port: 6997
        memoryMi: 304
        cpuM: 1000
        poolSize: 5
        traits: [pinned, scratch]
      catalogue:
        name: listings-app
        port: 5302
        memoryMi: 256
        cpuM: 950
        poolSize: 6
        traits: [spread]
      cart:
        name: tote-app
        port: 7958
        memoryMi: 192
        cpuM: 900
        poolSize: 6
        traits: [flagged]
      checkout: {name: till-app, port: 5328, memoryMi: 240, cpuM: 1200, poolSize: 5}
      payment: {name: tender-app, port: 9345, memoryMi: 272, cpuM: 850, poolSize: 6}
      inventory:
        name: supply-app
        port: 5215
        memoryMi: 192
        cpuM: 1000
        poolSize: 6
        traits: [prepared]
      shipping: {name: parcels-app, port: 5191, memoryMi: 208, cpuM: 950, poolSize: 5}
      orders: {name: order-desk-app, port: 3439, memoryMi: 288, cpuM: 1150}
      worker: {name: packer-app, port: 6794, memoryMi: 192, cpuM: 800, poolSize: 6}
      postgres: {name: pg, port: 6411, memoryMi: 576, cpuM: 1150, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 9517, memoryMi: 160, cpuM: 500, poolSize: 5}
      valkey: {name: keystore, port: 3638, memoryMi: 96, cpuM: 600, poolSize: 6}
    database: retail
    maxConnections: 35
    quota: fair-share
    extras: {backup: order-archive}
    suffixes: {config: env, ingress: in, egress: outbound, volume: pvc}
    objects: {object-counts: budget, storage-budget: ceiling, job-counts: platform-caps, config-counts: team-quota, container-defaults: defaults,
      volume-sizes: bounds, pod-sizes: baseline, mailer-api: maps-token, partner-feed: crm-access, default-deny: zero-trust,
      allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: message-format-skew
    values: {producer: orders}
  - name: blocked-ingress
    values: {call: frontend>catalogue}
  visitsPerS: 6.0
  difficulty: hard
