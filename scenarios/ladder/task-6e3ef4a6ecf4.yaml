apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-6e3ef4a6ecf4}
spec:
  seed: 6094484038311414
  shop:
    components:
      frontend:
        name: prod-webshop
        port: 8226
        memoryMi: 256
        cpuM: 1300
        traits: [prepared]
      catalogue: {name: prod-listings, port: 7279, replicas: 2, memoryMi: 240, cpuM: 1000}
      cart: {name: prod-trolley, port: 9092, memoryMi: 256, cpuM: 1050, poolSize: 6}
      checkout: {name: prod-till, port: 7884, memoryMi: 288, cpuM: 1000, poolSize: 5}
      payment: {name: prod-charges, port: 7569, replicas: 2, memoryMi: 256, cpuM: 850, poolSize: 6}
      inventory: {name: prod-stock, port: 9738, memoryMi: 192, cpuM: 1150, poolSize: 5}
      shipping: {name: prod-freight, port: 9864, memoryMi: 208, cpuM: 800}
      orders:
        name: prod-bookings
        port: 9002
        memoryMi: 304
        cpuM: 1100
        traits: [tolerant]
      worker:
        name: prod-consumer
        port: 3107
        memoryMi: 224
        cpuM: 800
        poolSize: 6
        traits: [scratch]
      postgres: {name: primary, port: 3006, memoryMi: 592, cpuM: 1250, poolSize: 5}
      pgbouncer: {name: pgbouncer, port: 8068, memoryMi: 96, cpuM: 800}
      valkey: {name: kv, port: 8466, memoryMi: 160, cpuM: 700}
    database: commerce
    maxConnections: 35
    quota: team-quota
    suffixes: {ingress: inbound, egress: outbound, volume: storage}
    objects: {object-counts: ceiling, storage-budget: fair-share, job-counts: platform-caps, config-counts: allowance, container-defaults: guard-rails,
      volume-sizes: defaults, pod-sizes: baseline, mailer-api: sms-provider, partner-feed: crm-access, default-deny: deny-all,
      allow-dns: allow-dns, allow-telemetry: allow-telemetry, batch-jobs-egress: reporting, reporting-settings: batch-profile,
      db-app: sql-app, db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: rewound-restore
    values: {backup: 20, complaint: 'Support: two customers cannot open yesterday''s order on the site, though they have its
        invoice. One of them wants to know whether it is coming at all.'}
    complications: [miscounted-stock, read-only-help-desk]
  level: 8
