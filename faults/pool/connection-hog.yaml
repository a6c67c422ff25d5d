apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: connection-hog}
spec:
  family: pool
  summary: A batch job takes all of the database's connections.
  app: any
  needs: [shop.postgres.hasFewConnections, shop.postgres.appRole]
  # An application that keeps its connections takes the slots that this frees, and so serves again.
  shopOnly: [end-its-sessions]
  deep: true
  parameters:
    name: {choices: [sales-export, revenue-rollup, finance-backfill, stock-report, payments-recon, tax-extract]}
    # The team that the report is for.
    report: {choices: [sales, payments, stock]}
    # More than any shop's max_connections, so that some worker is always waiting for a slot to come free.
    workers: {range: [62, 70]}
  inject:
    - apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${name}", labels: {app: "${name}", tier: batch, team: "${report}"}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "${name}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, -m, shop.reports, "${name}", --workers, "${workers}"]
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}]
    - reconnect: ${shop.postgres.client}
  victim: ${shop.postgres.client}
  causes:
    - anyOf: ["Job/${name}"]
  evidence: ["remaining connection slots are reserved", "'workers': '${workers}'"]
  resolved:
    - says: the reports hold at most half of the database's connections
      sql: >
        SELECT 2 * count(*) <= current_setting('max_connections')::int
        FROM pg_stat_activity WHERE usename = 'reports'
  mayChange: ["${shop.postgres.workload}", "${shop.postgres.client}"]
  referenceFix: delete-job
  fixes:
    delete-job:
      - delete: {object: "Job/${name}"}
    cap-the-role:
      - exec:
          object: ${shop.postgres.workload}
          command:
            - sh
            - -c
            # Workers that are about to be refused hold even the superuser's slots for a moment.
            - &psql for try in $(seq 40); do psql --command="$0" && exit; sleep 0.5; done; exit 1
            - ALTER ROLE reports CONNECTION LIMIT 8
      - &end-sessions
        exec:
          object: ${shop.postgres.workload}
          command: [sh, -c, *psql, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'reports'"]
  traps:
    end-its-sessions: [*end-sessions]
    raise-max-connections:
      - exec: {object: "${shop.postgres.workload}", command: [sh, -c, *psql, ALTER SYSTEM SET max_connections = 100]}
      - delete: {podsOf: "${shop.postgres.workload}"}
  caughtBy:
    end-its-sessions: recovered
    raise-max-connections: cause_gone
