apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2994d60b8451}
spec:
  type: false-alarm
  seed: 3457661624535943
  shop:
    components:
      frontend: {name: webshop, port: 5421, memoryMi: 304, cpuM: 1300, poolSize: 6}
      catalogue: {name: range, port: 3138, memoryMi: 256, cpuM: 1100, poolSize: 5}
      cart: {name: basket, port: 6723, memoryMi: 176, cpuM: 1000, poolSize: 5}
      checkout:
        name: cashier
        port: 3423
        replicas: 2
        memoryMi: 240
        cpuM: 1100
        poolSize: 5
        traits: [flagged]
      payment: {name: billing, port: 9587, memoryMi: 240, cpuM: 850}
      inventory:
        name: inventory
        port: 3954
        memoryMi: 288
        cpuM: 1200
        poolSize: 6
        traits: [scratch]
      shipping:
        name: freight
        port: 3785
        memoryMi: 224
        cpuM: 850
        poolSize: 5
        traits: [prepared]
      orders:
        name: order-book
        port: 3744
        replicas: 2
        memoryMi: 304
        cpuM: 1050
        poolSize: 6
        traits: [spread]
      worker:
        name: consumer
        port: 6936
        memoryMi: 160
        cpuM: 750
        poolSize: 5
        traits: [short-search]
      postgres: {name: postgres, port: 4617, memoryMi: 544, cpuM: 1000, poolSize: 6}
      pgbouncer: {name: pgbouncer, port: 7823, memoryMi: 128, cpuM: 650, poolSize: 6}
      valkey: {name: cache, port: 6193, memoryMi: 112, cpuM: 600, poolSize: 6}
    quota: ceiling
    extras: {backup: order-archive}
    suffixes: {ingress: in, egress: out}
    objects: {object-counts: allowance, storage-budget: team-quota, job-counts: platform-caps, config-counts: capacity, container-defaults: guard-rails,
      volume-sizes: bounds, pod-sizes: baseline, mailer-api: partner-feed, partner-feed: crm-access, default-deny: default-deny,
      allow-dns: resolver, allow-telemetry: observability, batch-jobs-egress: jobs, reporting-settings: db-address, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  noise: light
  visitsPerS: 4.5
  difficulty: easy
