apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-9589cfe08301}
spec:
  seed: 5072571176609153
  shop:
    components:
      frontend:
        name: web
        port: 3859
        memoryMi: 272
        cpuM: 1050
        poolSize: 6
        traits: [spread]
      catalogue: {name: catalogue, port: 9582, memoryMi: 288, cpuM: 900, poolSize: 6}
      cart: {name: tote, port: 3745, memoryMi: 192, cpuM: 950, poolSize: 6}
      checkout: {name: counter, port: 7936, memoryMi: 256, cpuM: 1250, poolSize: 6}
      payment:
        name: charges
        port: 8698
        memoryMi: 256
        cpuM: 1000
        traits: [prepared]
      inventory: {name: inventory, port: 4156, memoryMi: 224, cpuM: 1100}
      shipping: {name: delivery, port: 5532, memoryMi: 240, cpuM: 800, poolSize: 6}
      orders:
        name: orders
        port: 9666
        memoryMi: 272
        cpuM: 1150
        poolSize: 5
        traits: [scratch]
      worker: {name: consumer, port: 4368, memoryMi: 224, cpuM: 750, poolSize: 6}
      postgres: {name: sqldb, port: 7288, memoryMi: 608, cpuM: 1100, poolSize: 6}
      pgbouncer: {name: pgbouncer, port: 6141, memoryMi: 112, cpuM: 700, poolSize: 6}
      valkey: {name: keystore, port: 8061, memoryMi: 160, cpuM: 750, poolSize: 6}
    database: main
    maxConnections: 45
    quota: fair-share
    extras: {admin: admin, status-page: pinger, backup: order-archive}
    suffixes: {config: cfg, ingress: inbound, egress: upstreams, volume: disk}
    objects: {object-counts: tenant-quota, storage-budget: capacity, job-counts: allowance, config-counts: ceiling, container-defaults: tenant-limits,
      volume-sizes: baseline, pod-sizes: defaults, mailer-api: sms-provider, partner-feed: partner-feed, default-deny: default-deny,
      allow-dns: dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: bi-connection, db-app: app-login,
      db-reports: reports-login, db-migrations: migrations-login}
  faults:
  - name: bad-command
    values: {mistake: argument, target: catalogue}
  noise: light
  visitsPerS: 5.5
  difficulty: easy
