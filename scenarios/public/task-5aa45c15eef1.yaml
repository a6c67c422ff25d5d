apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-5aa45c15eef1}
spec:
  seed: 2363770292449991
  shop:
    components:
      frontend:
        name: frontend-svc
        port: 3300
        memoryMi: 272
        cpuM: 1300
        poolSize: 5
        traits: [short-search]
      catalogue:
        name: items-svc
        port: 9065
        memoryMi: 224
        cpuM: 950
        traits: [scratch]
      cart: {name: bag-svc, port: 5770, memoryMi: 240, cpuM: 1000, poolSize: 6}
      checkout: {name: till-svc, port: 6646, memoryMi: 320, cpuM: 1200, poolSize: 6}
      payment: {name: tender-svc, port: 5098, memoryMi: 240, cpuM: 850, poolSize: 5}
      inventory: {name: stockroom-svc, port: 4578, memoryMi: 256, cpuM: 1000}
      shipping:
        name: freight-svc
        port: 5352
        memoryMi: 144
        cpuM: 750
        poolSize: 5
        traits: [flagged]
      orders: {name: sales-svc, port: 9640, memoryMi: 208, cpuM: 1200, poolSize: 6}
      worker: {name: consumer-svc, port: 9551, memoryMi: 160, cpuM: 950, poolSize: 5}
      postgres: {name: postgres, port: 9102, memoryMi: 592, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pooler, port: 8245, memoryMi: 80, cpuM: 550}
      valkey: {name: keystore, port: 7211, memoryMi: 160, cpuM: 550, poolSize: 6}
    database: commerce
    maxConnections: 40
    quota: budget
    extras: {admin: console, media: static-files}
    suffixes: {config: env, ingress: inbound, egress: out, volume: disk}
    objects: {object-counts: allowance, storage-budget: team-quota, job-counts: platform-caps, config-counts: tenant-quota,
      container-defaults: baseline, volume-sizes: tenant-limits, pod-sizes: guard-rails, mailer-api: sms-provider, partner-feed: mailer-api,
      default-deny: isolate, allow-dns: name-lookups, allow-telemetry: allow-telemetry, batch-jobs-egress: jobs, reporting-settings: bi-connection,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: wrong-dns-policy
    values: {target: catalogue}
  - name: bad-command
    values: {mistake: argument, target: orders}
  - name: stuck-init
    values: {how: fails, target: shipping}
  visitsPerS: 6.0
  difficulty: hard
