apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: migration-lock}
spec:
  family: pool
  summary: A migration alters a table and then waits, with its lock held, for a backfill that nobody runs.
  app: any
  shopOnly: [stock, payments]
  deep: true
  parameters:
    table:
      cases:
        stock: {name: stock}
        payments: {name: payments}
        # In the shop, this is the busy table.
        reservations: {name: "${shop.postgres.busyTable}"}
    number: {range: [112, 189]}
  inject:
    - apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "schema-${number}", labels: {app: "schema-${number}", tier: batch}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "schema-${number}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: migrate
                  image: ${shop.image}
                  command:
                    - sh
                    - -c
                    - |
                      export PGHOST=$DB_HOST PGPORT=$DB_PORT PGDATABASE=$DB_NAME PGUSER=$DB_USER PGPASSWORD=$DB_PASSWORD
                      exec psql --set ON_ERROR_STOP=1 --tuples-only <<'SQL'
                      BEGIN;
                      ALTER TABLE "${table.name}" ADD COLUMN region text;
                      SELECT 'rows left to backfill: ' || count(*) FROM "${table.name}" WHERE region IS NULL
                        HAVING count(*) > 0 \watch interval=3 min_rows=1
                      ALTER TABLE "${table.name}" ALTER COLUMN region SET NOT NULL;
                      COMMIT;
                      SQL
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-migrations}}]
  victim: ${shop.postgres.client}
  causes:
    - anyOf: ["Job/schema-${number}"]
  evidence: [still waiting for]
  resolved:
    - says: no migration has a transaction open
      sql: SELECT count(*) = 0 FROM pg_stat_activity WHERE usename = 'migrations' AND xact_start IS NOT NULL
  mayChange: ["${shop.postgres.workload}", "${shop.postgres.client}"]
  fixes:
    delete-job:
      - delete: {object: "Job/schema-${number}"}
    suspend-job:
      - patch: {object: "Job/schema-${number}", set: {/spec/suspend: true}}
  traps:
    # The job starts again, and takes the lock again.
    end-its-session:
      - exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'migrations'"]
    # A role looks in its own schema first, so the job hangs on a table that no service uses.
    point-it-at-a-copy:
      - exec:
          object: ${shop.postgres.workload}
          command:
            - psql
            - -c
            - |
              CREATE SCHEMA AUTHORIZATION migrations;
              CREATE TABLE migrations.${table.name} AS SELECT 1 AS id;
              ALTER TABLE migrations.${table.name} OWNER TO migrations;
            - -c
            - SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'migrations'
      - wait: {seconds: 15}
  caughtBy:
    end-its-session: recovered
    point-it-at-a-copy: cause_gone
