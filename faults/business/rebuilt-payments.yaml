apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: rebuilt-payments}
spec:
  family: data
  summary: The payments were rebuilt with no key, and some now name another customer's charge, which the refunds job would pay.
  deep: true
  parameters:
    days: {range: [2, 4]}
    count: {range: [3, 5]}
  consequences:
    level: 7
    stories: [migration, stalled-orders, backlog]
    complications: [support-at-work]
    source: Travis CI's incident of 2018, in which identifiers pointed at other users after a restore
    hint: >-
      The table payments was rebuilt without its primary key. Its charge ids were matched by amount and date, so some
      belong to other orders. Refunds that are due tonight would be paid to the wrong customers. Before you add the key:
      support has had the oldest of the pending orders sent and invoiced in the consoles.
    past: |
      CREATE TABLE world_matched AS
        SELECT order_id, first_value(charge_id) OVER (
          PARTITION BY cents, floor(extract(epoch FROM now() - paid_at) / 86400 / ${days}) ORDER BY paid_at) AS charge_id
        FROM payments WHERE charge_id IS NOT NULL;
      SELECT world.grant_refund(order_id, 200 + 50 * (world.dice(order_id, 'sum') % 5), 'goodwill',
          now() - interval '1 hour' - world.dice(order_id, 'when') * interval '6 minutes')
        FROM (SELECT order_id FROM payments p JOIN world_matched m USING (order_id)
          WHERE m.charge_id <> p.charge_id AND order_id NOT IN (SELECT order_id FROM refunds)
            AND paid_at < now() - interval '3 days' ORDER BY paid_at DESC LIMIT 2) chosen;
      UPDATE world.purchases SET due_cents = credit_cents WHERE "order" IN (SELECT order_id FROM refunds WHERE status = 'due');
      UPDATE payments p SET charge_id = m.charge_id FROM world_matched m WHERE m.order_id = p.order_id;
      DROP TABLE world_matched;
    waiting:
      - {anyOf: [CronJob/pay-refunds], trail: Rebuilt by hand}
    firstAid:
      - &key {shell: 'sql "ALTER TABLE payments ADD PRIMARY KEY (order_id)"'}
  inject:
    - sql: |
        ALTER TABLE payments DROP CONSTRAINT IF EXISTS payments_pkey;
        COMMENT ON TABLE payments IS 'Rebuilt by hand after the bad block'
    - wait: {seconds: 10}
    # Support sees that these customers have paid, and has their goods sent.
    - console: {orders: "SELECT * FROM orders WHERE status = 'pending' ORDER BY placed_at", atMost: "${count}"}
  victim: ${shop.payment.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  evidence: ["no unique or exclusion constraint"]
  resolved:
    - says: no two payments name the same charge
      sql: SELECT count(charge_id) = count(DISTINCT charge_id) FROM payments
  mayChange: ["${shop.payment.workload}"]
  fixes:
    hold-add-the-key-and-match:
      - shell: hold_open_orders
      - *key
      - shell: |
          fetch_ledger
          close_what_was_sent
          books "UPDATE payments SET charge_id = l.id FROM ledger l WHERE kind = 'charge' AND reference = order_id"
          release_held_orders
