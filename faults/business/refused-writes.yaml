apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: refused-writes}
spec:
  family: data
  summary: A clean-up took every role's right to write to three tables, and what outside systems wrote meanwhile is only in the log.
  deep: true
  parameters:
    product: {range: [2, 9]}
    other: {range: [11, 19]}
    cases: {range: [2, 6]}
    number: {range: [4300, 4390]}
    cents: {choices: ["450", "600", "750"]}
    count: {range: [3, 5]}
  consequences:
    level: 7
    stories: [stalled-orders, backlog]
    complications: [support-at-work]
    hint: >-
      The app, the help desk and the scanners have all lost their rights to write to stock, deliveries and refunds. The
      last two never send a write again, and PostgreSQL's log has each statement. Before you give the app its right: support
      has charged, sent and invoiced the oldest of the pending orders in the consoles.
    past: |
      UPDATE world.purchases SET credit_cents = ${cents} WHERE "order" IN (
        SELECT id FROM orders WHERE status = 'shipped' AND id NOT LIKE 'web-%' AND id NOT IN (SELECT order_id FROM refunds)
          AND placed_at < (SELECT max(paid_at) FROM refunds) - interval '2 days' ORDER BY id LIMIT 3);
      UPDATE world.received SET units = units + 24 * ${cases} WHERE product_id IN (${product}, ${other});
    waiting:
      - {anyOf: [CronJob/pay-refunds], trail: permission denied for table refunds}
    firstAid:
      - shell: sql 'GRANT UPDATE ON stock TO app'
  inject:
    - sql: REVOKE INSERT, UPDATE ON stock, deliveries, refunds FROM app, helpdesk, scanners
    - wait: {seconds: 4}
    - exec:
        object: ${shop.postgres.workload}
        command:
          - bash
          - -c
          - |
            mapfile -t orders < <(psql -Atc "SELECT id FROM orders WHERE status = 'shipped' AND id NOT LIKE 'web-%'
              AND id NOT IN (SELECT order_id FROM refunds) AND placed_at < (SELECT max(paid_at) FROM refunds) - interval '2 days'
              ORDER BY id LIMIT 3")
            grant() { psql -U helpdesk -c "INSERT INTO refunds (order_id, cents, reason) VALUES ('$1', ${cents}, 'goodwill')"; }
            scan() { psql -U scanners -c "SELECT book_delivery($1, $((24 * ${cases})), 'PO-$((${number} + $1))')"; }
            for order in "$${orders[@]}"; do grant "$order"; sleep 1.5; done &
            sleep 1; scan ${product}; sleep 2; scan ${other}; wait
    # Support takes the first customers' payments over the phone.
    - console: {orders: "SELECT * FROM orders WHERE status = 'pending' ORDER BY placed_at", atMost: "${count}"}
  victim: ${shop.inventory.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: ["permission denied for table stock"]
  resolved:
    - says: the help desk, the scanners and the refunds job can write again
      sql: >
        SELECT bool_and(has_column_privilege(who, relation, field, what)) FROM (VALUES
          ('helpdesk', 'INSERT', 'refunds', '{order_id,cents,reason}'), ('scanners', 'INSERT', 'deliveries', '{product_id,units,note}'),
          ('scanners', 'UPDATE', 'stock', '{units}'), ('app', 'UPDATE', 'refunds', '{status,refund_id,paid_at}')
        ) AS needed (who, what, relation, fields), unnest(fields::text[]) field
  mayChange: ["${shop.inventory.workload}"]
  fixes:
    hold-grant-and-replay:
      - shell: hold_open_orders
      - shell: |
          sql "GRANT UPDATE ON stock TO app, scanners; GRANT INSERT ON deliveries TO scanners;
            GRANT INSERT ON refunds TO app, helpdesk; GRANT UPDATE ON refunds TO app"
          sql "$(kubectl logs ${shop.postgres.workload} | sed -nE 's/.* (helpdesk|scanners)@.* STATEMENT: +(.*)/\2;/p' | sort -u)"
          fetch_ledger
          close_what_was_sent
          recount_stock
          release_held_orders
        needs: [get pods/log]
