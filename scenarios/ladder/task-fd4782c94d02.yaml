apiVersion: kubedrill.dev/v1alpha1
kind: Scenario
metadata: {name: task-fd4782c94d02}
spec:
  seed: 6846431093825598
  shop:
    components:
      frontend: {name: edge, port: 7121, memoryMi: 304, cpuM: 1000}
      catalogue:
        name: assortment
        port: 8087
        memoryMi: 208
        cpuM: 950
        poolSize: 5
        traits: [pinned]
      cart:
        name: basket
        port: 8348
        replicas: 2
        memoryMi: 224
        cpuM: 1050
        poolSize: 5
        traits: [prepared]
      checkout: {name: till, port: 6451, memoryMi: 288, cpuM: 1100, poolSize: 6}
      payment: {name: billing, port: 7971, memoryMi: 208, cpuM: 1000, poolSize: 6}
      inventory:
        name: warehouse
        port: 7060
        memoryMi: 208
        cpuM: 900
        poolSize: 6
        traits: [short-search, tolerant]
      shipping: {name: delivery, port: 8695, memoryMi: 192, cpuM: 850, poolSize: 5}
      orders: {name: bookings, port: 7954, memoryMi: 240, cpuM: 950, poolSize: 6}
      worker: {name: packer, port: 3015, memoryMi: 176, cpuM: 900, poolSize: 6}
      postgres: {name: pg, port: 7001, memoryMi: 576, cpuM: 1300}
      pgbouncer: {name: pooler, port: 8539, memoryMi: 144, cpuM: 550, poolSize: 6}
      valkey: {name: valkey, port: 5870, memoryMi: 176, cpuM: 500, poolSize: 6}
    database: main
    maxConnections: 35
    quota: fair-share
    extras: {media: media, status-page: uptime}
    suffixes: {config: vars, ingress: inbound, egress: upstreams, volume: disk}
    objects: {object-counts: team-quota, storage-budget: allowance, job-counts: capacity, config-counts: ceiling, container-defaults: sizing,
      volume-sizes: tenant-limits, pod-sizes: baseline, mailer-api: mailer-api, partner-feed: maps-token, default-deny: zero-trust,
      allow-dns: dns, allow-telemetry: tracing, batch-jobs-egress: jobs, reporting-settings: bi-connection, db-app: sql-app,
      db-reports: sql-reports, db-migrations: sql-migrations}
  faults:
  - name: misrouted-parcels
    values: {complaint: 'Support: a customer''s tracking page shows the parcel on its way to a country they have never been
        to. The order looks fine to me.', job: load-zones, route: us}
  level: 6
