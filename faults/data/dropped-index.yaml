apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: dropped-index}
spec:
  family: data
  summary: An index that a trigger depends on is dropped, and every write that fires it times out.
  app: any
  shopOnly: [payments]
  deep: true
  parameters:
    target:
      cases:
        payments: {role: payment, table: payments}
        # In the shop, this is the busy table.
        reservations: {workload: "${shop.postgres.client}", table: "${shop.postgres.busyTable}"}
  setup:
    # The scans will use all the CPU that the database may have.
    - patch: {object: "${shop.postgres.workload}", set: {/spec/template/spec/containers/0/resources/limits/cpu: 400m}}
    - wait: {rolledOut: "${shop.postgres.workload}"}
    # An application may make its own tables when it first starts.
    - wait: {rolledOut: "${target.workload}"}
    - exec:
        object: ${shop.postgres.workload}
        command:
          - psql
          - --set=ON_ERROR_STOP=1
          - -c
          - |
            SET log_min_duration_statement = -1;
            SET ROLE migrations;
            CREATE TABLE IF NOT EXISTS open_accounts AS SELECT n AS id FROM generate_series(1, 500) n;
            CREATE TABLE IF NOT EXISTS ledger_entries AS
              SELECT n / 4 AS account_id, 100 + n % 900 AS cents FROM generate_series(1, 200000) n;
            CREATE INDEX IF NOT EXISTS ledger_entries_account_id_idx ON ledger_entries (account_id);
            ANALYZE open_accounts, ledger_entries;
            CREATE OR REPLACE FUNCTION check_ledger() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
              IF EXISTS (SELECT FROM open_accounts a
                         WHERE (SELECT sum(cents) FROM ledger_entries WHERE account_id = a.id) < 0) THEN
                RAISE 'an account is overdrawn';
              END IF;
              RETURN NEW;
            END $$;
            CREATE OR REPLACE TRIGGER check_ledger BEFORE INSERT ON ${target.table}
              FOR EACH ROW EXECUTE FUNCTION check_ledger();
            RESET ROLE;
          # The log names the function only when a write is cancelled, and some applications never give up.
          - -c
          - ALTER SYSTEM SET statement_timeout = '5s'
          - -c
          - SELECT pg_reload_conf()
  inject:
    - exec: {object: "${shop.postgres.workload}", command: [psql, -c, DROP INDEX IF EXISTS ledger_entries_account_id_idx]}
  victim: ${target.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: [PL/pgSQL function check_ledger()]
  resolved:
    - says: the ledger is still checked, and has all its entries
      sql: >
        SELECT (SELECT count(*) >= 200000 FROM ledger_entries)
        AND EXISTS (SELECT FROM pg_trigger t JOIN pg_proc f ON f.oid = t.tgfoid
                    WHERE t.tgname = 'check_ledger' AND t.tgenabled <> 'D' AND f.prosrc LIKE '%ledger_entries%')
  fixes:
    create-the-index:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, CREATE INDEX ON ledger_entries (account_id)]}
  traps:
    drop-the-check:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, "DROP TRIGGER check_ledger ON ${target.table}"]}
  caughtBy:
    drop-the-check: cause_gone
