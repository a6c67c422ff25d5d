apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-2b1f0c846a69}
spec:
  seed: 1335633167755744
  shop:
    components:
      frontend: {name: webshop, port: 8237, memoryMi: 352, cpuM: 1200, poolSize: 5}
      catalogue:
        name: items
        port: 4724
        memoryMi: 192
        cpuM: 1000
        traits: [scratch]
      cart:
        name: bag
        port: 4952
        memoryMi: 208
        cpuM: 800
        poolSize: 5
        traits: [flagged]
      checkout: {name: counter, port: 8719, memoryMi: 240, cpuM: 1300, poolSize: 5}
      payment: {name: payment, port: 4414, replicas: 2, memoryMi: 192, cpuM: 900}
      inventory: {name: availability, port: 8691, replicas: 2, memoryMi: 208, cpuM: 1150}
      shipping:
        name: shipping
        port: 5058
        memoryMi: 240
        cpuM: 900
        poolSize: 6
        traits: [prepared]
      orders: {name: bookings, port: 9753, memoryMi: 304, cpuM: 1100, poolSize: 6}
      worker:
        name: shipper
        port: 8264
        memoryMi: 256
        cpuM: 750
        poolSize: 6
        traits: [short-search]
      postgres: {name: main-db, port: 6898, memoryMi: 512, cpuM: 1250}
      pgbouncer: {name: db-proxy, port: 4132, memoryMi: 112, cpuM: 550, poolSize: 6}
      valkey: {name: valkey, port: 6977, memoryMi: 112, cpuM: 800, poolSize: 5}
    database: commerce
    quota: allowance
    extras: {backup: backup}
    suffixes: {config: env, ingress: in, egress: upstreams, volume: disk}
    objects: {object-counts: fair-share, storage-budget: budget, job-counts: ceiling, config-counts: team-quota, container-defaults: bounds,
      volume-sizes: sizing, pod-sizes: defaults, mailer-api: maps-token, partner-feed: sms-provider, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: otlp, batch-jobs-egress: batch-jobs-egress, reporting-settings: db-address, db-app: db-app,
      db-reports: db-reports, db-migrations: db-migrations}
  faults:
  - name: invoice-loop
    values: {complaint: 'Support: someone has had the same invoice from us a dozen times in a few minutes, and asks us to
        please stop.', width: '14'}
    complications: [miscounted-stock, read-only-help-desk, read-only-scanners]
  visitsPerS: 5.5
  level: 10
