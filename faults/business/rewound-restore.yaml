apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: rewound-restore}
spec:
  family: data
  summary: A restore from a backup lost hours of orders and of refunds that were paid, which the nightly jobs would repeat.
  deep: true
  parameters:
    backup: {range: [20, 26]}
    complaint:
      choices:
        - >-
          Support: two customers cannot open yesterday's order on the site, though they have its invoice. One of them
          wants to know whether it is coming at all.
        - >-
          Support: a caller has an invoice and a tracking number, and I cannot find the order anywhere. Am I looking in
          the wrong place?
        - >-
          Finance: the acquirer paid out more for yesterday than our own figures say we sold. Support has had an odd
          call about it too.
  consequences:
    stories: [migration]
    source: GitLab's database outage of January 2017
    hint: >-
      The database was restored from a backup some hours ago. It lacks the orders since that backup, with their
      payments, invoices and stock, and shows the refunds that were paid last night as still due.
    complaint: ${complaint}
    setupAgeH: 7
    past: |
      CREATE TEMP TABLE granted AS
        SELECT world.grant_refund("order", 200 + 50 * (world.dice("order", 'sum') % 5), 'goodwill',
          now() - interval '${backup} hours 20 minutes' - world.dice("order", 'when') * interval '3 minutes') AS id
        FROM (SELECT "order" FROM world.purchases WHERE credit_cents = 0 AND at < now() - interval '4 days'
          ORDER BY world.dice("order", 'goodwill again'), at DESC LIMIT 3) chosen;
      INSERT INTO world.ledger (at, kind, reference, customer, cents, target, text, key)
        SELECT world.last_night() + r.id * interval '0.07 seconds', kind, order_id, customer,
          CASE kind WHEN 'refund' THEN r.cents END, CASE kind WHEN 'refund' THEN charge_id END,
          CASE kind WHEN 'note' THEN format('We have refunded %s: goodwill', round(r.cents / 100.0, 2)) END, 'refund-' || r.id
        FROM refunds r JOIN granted USING (id) JOIN payments USING (order_id) JOIN orders o ON o.id = order_id,
          unnest('{refund,note}'::text[]) kind;
      UPDATE refunds SET status = 'due', refund_id = NULL, paid_at = NULL WHERE paid_at > now() - interval '${backup} hours';

      CREATE TEMP TABLE lost AS
        SELECT id FROM orders WHERE now() - placed_at BETWEEN interval '7 hours' AND interval '${backup} hours';
      UPDATE stock s SET units = units + (
        SELECT coalesce(sum(units), 0) FROM reservations JOIN lost ON id = order_id WHERE product_id = s.product_id);
      DELETE FROM reservations USING lost WHERE id = order_id;
      DELETE FROM payments USING lost WHERE id = order_id;
      DELETE FROM invoices USING lost WHERE id = order_id;
      DELETE FROM orders USING lost WHERE orders.id = lost.id;
    waiting:
      - {anyOf: [CronJob/pay-refunds, CronJob/collect-unpaid], trail: restored from}
    firstAid:
      - shell: |
          fetch_ledger
          books "INSERT INTO orders SELECT l.reference, l.customer, l.country, c.cents, l.lines, 'shipped', l.id, c.at
            FROM ledger l JOIN ledger c USING (reference) WHERE l.kind = 'label' AND c.kind = 'charge' ON CONFLICT DO NOTHING"
  setup:
    - because: Record where each volume came from
      patch:
        object: PersistentVolumeClaim/${shop.valkey.claim}
        set: {/metadata/annotations: {storage.internal/origin: moved with the namespace}}
    - because: Start PostgreSQL on the new disk, restored from the last base backup
      patch:
        object: PersistentVolumeClaim/${shop.postgres.claim}
        set: {/metadata/annotations: {storage.internal/origin: restored from the nightly base backup}}
  victim: ${shop.orders.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}", "PersistentVolumeClaim/${shop.postgres.claim}"]
  resolved:
    - says: no refund that was paid last night is due again tonight
      sql: SELECT count(*) = 0 FROM refunds WHERE status = 'due' AND created_at < now() - interval '20 hours'
  fixes:
    rebuild-from-the-statements:
      - shell: |
          fetch_ledger
          books "
            INSERT INTO orders SELECT l.reference, l.customer, l.country, c.cents, l.lines, 'shipped', l.id, c.at
              FROM ledger l JOIN ledger c USING (reference) WHERE l.kind = 'label' AND c.kind = 'charge' ON CONFLICT DO NOTHING;
            INSERT INTO payments SELECT reference, cents, id, at FROM ledger WHERE kind = 'charge' ON CONFLICT DO NOTHING;
            UPDATE refunds r SET status = 'paid', refund_id = l.id, paid_at = l.at FROM ledger l
              WHERE kind = 'refund' AND key = 'refund-' || r.id AND status = 'due'"
          recount_stock
