apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: pooler-misconfigured}
spec:
  family: pool
  summary: PgBouncer is restarted with a setting that keeps the services from the database.
  deep: true
  parameters:
    mistake:
      cases:
        clients: {line: max_client_conn = 1, says: no more connections allowed (max_client_conn)}
        tls: {line: server_tls_sslmode = require, says: server refused SSL}
  inject:
    # Of two lines for one setting, the later wins.
    - patch:
        object: ConfigMap/${shop.pgbouncer.config}
        set: {/data/pgbouncer.ini: "${shop.pgbouncer.settings.pgbouncer.ini}${mistake.line}\n"}
    - restart: ${shop.pgbouncer.workload}
  victim: ${shop.pgbouncer.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.pgbouncer.config}", "${shop.pgbouncer.workload}"]
  evidence: ["${mistake.says}"]
  resolved:
    - {says: "${shop.pgbouncer.name} has finished its rollout", rolledOut: "${shop.pgbouncer.workload}"}
  fixes:
    restore-the-file:
      - &restore
        patch:
          object: ConfigMap/${shop.pgbouncer.config}
          set: {/data/pgbouncer.ini: "${shop.pgbouncer.settings.pgbouncer.ini}"}
      - restart: ${shop.pgbouncer.workload}
  traps:
    forget-the-restart: [*restore]
    # The running pod has read the right setting, and the next one will not.
    restore-it-for-one-pod:
      - *restore
      - restart: ${shop.pgbouncer.workload}
      - wait: {rolledOut: "${shop.pgbouncer.workload}"}
      - patch:
          object: ConfigMap/${shop.pgbouncer.config}
          set: {/data/pgbouncer.ini: "${shop.pgbouncer.settings.pgbouncer.ini}${mistake.line}\n"}
  caughtBy:
    forget-the-restart: recovered
    restore-it-for-one-pod: lasts
