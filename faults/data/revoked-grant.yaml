apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: revoked-grant}
spec:
  family: data
  summary: The application's database role loses a right that one service needs.
  deep: true
  parameters:
    target:
      cases:
        payments: {role: payment, right: INSERT, table: payments}
        stock: {role: inventory, right: UPDATE, table: stock}
        products: {role: catalogue, right: SELECT, table: products}
        shipping: {role: worker, right: UPDATE, table: orders}
  inject:
    - exec:
        object: ${shop.postgres.workload}
        command: [psql, -c, "REVOKE ${target.right} ON ${target.table} FROM app"]
  victim: ${target.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: ["permission denied for table ${target.table}"]
  resolved:
    - says: the application has that right, and cannot empty the orders
      sql: >
        SELECT has_any_column_privilege('app', '${target.table}', '${target.right}')
        AND NOT has_table_privilege('app', 'orders', 'DELETE, TRUNCATE')
  fixes:
    grant-it-again:
      - exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "GRANT ${target.right} ON ${target.table} TO app"]
  traps:
    make-it-a-superuser:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, ALTER ROLE app SUPERUSER]}
  caughtBy:
    make-it-a-superuser: cause_gone
