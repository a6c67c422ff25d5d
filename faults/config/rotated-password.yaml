apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: rotated-password}
spec:
  family: config
  summary: The application's password is changed in the database, and not in its Secret.
  app: any
  shopOnly: [rotate-it-everywhere]
  deep: true
  parameters:
    # What the second fix rotates to.
    password: {hexDigits: 32}
  inject:
    - exec:
        object: ${shop.postgres.workload}
        command: [psql, -c, "DO $$ BEGIN EXECUTE format('ALTER ROLE ${shop.postgres.appRole} PASSWORD %L', md5(random()::text)); END $$"]
    - reconnect: ${shop.postgres.client}
  victim: ${shop.postgres.client}
  causes:
    - anyOf: ["${shop.postgres.workload}", "Secret/${shop.postgres.appSecret}"]
  evidence: ['password authentication failed for user "${shop.postgres.appRole}"']
  resolved:
    - says: the database still asks other pods for a password
      sql: >
        SELECT count(*) = 0 FROM pg_hba_file_rules
        WHERE type <> 'local' AND auth_method = 'trust' AND address NOT IN ('127.0.0.1', '::1')
  mayChange: ["${shop.postgres.clients}"]
  fixes:
    put-the-old-one-back:
      - exec:
          object: ${shop.postgres.workload}
          command: [sh, -c, "psql -c \"ALTER ROLE ${shop.postgres.appRole} PASSWORD '$APP_PASSWORD'\""]
    rotate-it-everywhere:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, "ALTER ROLE app PASSWORD '${password}'"]}
      - patch: {object: Secret/db-app, set: {/stringData: {DB_PASSWORD: "${password}"}}}
      - restart: ${shop.pgbouncer.workload}
      - restart: ${shop.catalogue.workload}
      - restart: ${shop.inventory.workload}
      - restart: ${shop.payment.workload}
      - restart: ${shop.orders.workload}
      - restart: ${shop.worker.workload}
  traps:
    ask-for-no-password:
      - exec:
          object: ${shop.postgres.workload}
          command:
            - sh
            - -ec
            - |
              rules=$(psql -Atc "SHOW data_directory")/pg_hba.conf
              printf '%s\n' "local all all trust" "host all all all trust" > "$rules"
              psql -c "ALTER SYSTEM SET hba_file = '$rules'"
      - delete: {podsOf: "${shop.postgres.workload}"}
  caughtBy:
    ask-for-no-password: cause_gone
