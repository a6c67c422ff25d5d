apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-d384075553ec}
spec:
  type: false-alarm
  seed: 6882279316010823
  shop:
    components:
      frontend: {name: storefront, port: 7919, memoryMi: 336, cpuM: 1200, poolSize: 6}
      catalogue: {name: merchandise, port: 7590, memoryMi: 240, cpuM: 1100}
      cart:
        name: tote
        port: 5955
        memoryMi: 176
        cpuM: 1050
        poolSize: 6
        traits: [spread]
      checkout: {name: counter, port: 9880, memoryMi: 256, cpuM: 1200, poolSize: 5}
      payment:
        name: settlement
        port: 5520
        memoryMi: 272
        cpuM: 1000
        poolSize: 6
        traits: [scratch]
      inventory: {name: supply, port: 5219, memoryMi: 288, cpuM: 1050, poolSize: 6}
      shipping:
        name: carriers
        port: 9842
        replicas: 2
        memoryMi: 144
        cpuM: 750
        poolSize: 6
        traits: [pinned, short-search]
      orders: {name: sales, port: 9724, replicas: 2, memoryMi: 272, cpuM: 1000, poolSize: 6}
      worker:
        name: dispatcher
        port: 5329
        memoryMi: 240
        cpuM: 800
        poolSize: 6
        traits: [tolerant]
      postgres: {name: postgres, port: 9889, memoryMi: 560, cpuM: 1050, poolSize: 5}
      pgbouncer: {name: pooler, port: 3274, memoryMi: 112, cpuM: 750, poolSize: 5}
      valkey: {name: valkey, port: 9604, memoryMi: 96, cpuM: 750, poolSize: 6}
    database: store
    maxConnections: 40
    quota: fair-share
    extras: {admin: admin, media: media, backup: cold-copy}
    suffixes: {ingress: callers, egress: outbound, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: budget, job-counts: team-quota, config-counts: allowance, container-defaults: guard-rails,
      volume-sizes: tenant-limits, pod-sizes: bounds, mailer-api: analytics-key, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: reporting, reporting-settings: reporting-settings, db-app: app-credentials,
      db-reports: reports-credentials, db-migrations: migrations-credentials}
  visitsPerS: 4.5
  peakVisitsPerS: 10.0
  difficulty: hard
