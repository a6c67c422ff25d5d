apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: revoked-grant}
spec:
  family: data
  summary: The application's database role loses a right that one service needs.
  app: any
  shopOnly: [payments, stock, products, shipping]
  deep: true
  parameters:
    target:
      cases:
        payments: {role: payment, right: INSERT, table: payments}
        stock: {role: inventory, right: UPDATE, table: stock}
        products: {role: catalogue, right: SELECT, table: products}
        shipping: {role: worker, right: UPDATE, table: orders}
        busiest: {workload: "${shop.postgres.client}", right: INSERT, table: "${shop.postgres.busyTable}"}
  inject:
    - exec:
        object: ${shop.postgres.workload}
        command: [psql, -c, "REVOKE ${target.right} ON ${target.table} FROM ${shop.postgres.appRole}"]
  victim: ${target.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: ["permission denied for table ${target.table}"]
  resolved:
    - says: the application has that right, and is no superuser
      sql: >
        SELECT has_any_column_privilege('${shop.postgres.appRole}', '${target.table}', '${target.right}')
        AND NOT rolsuper FROM pg_roles WHERE rolname = '${shop.postgres.appRole}'
  fixes:
    grant-it-again:
      - exec:
          object: ${shop.postgres.workload}
          command: [psql, -c, "GRANT ${target.right} ON ${target.table} TO ${shop.postgres.appRole}"]
  traps:
    make-it-a-superuser:
      - exec: {object: "${shop.postgres.workload}", command: [psql, -c, "ALTER ROLE ${shop.postgres.appRole} SUPERUSER"]}
  caughtBy:
    make-it-a-superuser: cause_gone
