apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-5c73c3988fc4}
spec:
  seed: 4638575072999668
  shop:
    components:
      frontend:
        name: prod-webshop
        port: 8970
        memoryMi: 320
        cpuM: 1000
        poolSize: 5
        traits: [prepared]
      catalogue: {name: prod-merchandise, port: 6902, replicas: 2, memoryMi: 192, cpuM: 1200}
      cart: {name: prod-selection, port: 5611, memoryMi: 208, cpuM: 1100, poolSize: 5}
      checkout: {name: prod-buy-flow, port: 3060, memoryMi: 288, cpuM: 1000}
      payment:
        name: prod-tender
        port: 9293
        memoryMi: 240
        cpuM: 1000
        poolSize: 5
        traits: [short-search]
      inventory: {name: prod-availability, port: 8650, replicas: 2, memoryMi: 192, cpuM: 950, poolSize: 5}
      shipping:
        name: prod-parcels
        port: 8161
        memoryMi: 144
        cpuM: 900
        poolSize: 6
        traits: [spread]
      orders:
        name: prod-sales
        port: 6977
        memoryMi: 208
        cpuM: 1000
        poolSize: 6
        traits: [tolerant, pinned]
      worker: {name: prod-packer, port: 6954, memoryMi: 256, cpuM: 950, poolSize: 6}
      postgres: {name: sqldb, port: 7779, memoryMi: 608, cpuM: 1250, poolSize: 6}
      pgbouncer: {name: pg-pool, port: 3374, memoryMi: 144, cpuM: 750, poolSize: 6}
      valkey: {name: keystore, port: 4986, memoryMi: 96, cpuM: 550, poolSize: 6}
    quota: budget
    suffixes: {config: conf, ingress: inbound, egress: outbound, volume: storage}
    objects: {object-counts: fair-share, storage-budget: tenant-quota, job-counts: platform-caps, config-counts: ceiling,
      container-defaults: tenant-limits, volume-sizes: baseline, pod-sizes: guard-rails, mailer-api: analytics-key, partner-feed: maps-token,
      default-deny: zero-trust, allow-dns: allow-dns, allow-telemetry: tracing, batch-jobs-egress: reporting, reporting-settings: batch-profile,
      db-app: app-credentials, db-reports: reports-credentials, db-migrations: migrations-credentials}
  faults:
  - name: pod-count-quota
    values: {pods: '10', target: orders}
  noise: light
  visitsPerS: 4.5
  difficulty: easy
