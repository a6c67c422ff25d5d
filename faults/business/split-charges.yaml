apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: split-charges}
spec:
  family: rollout
  summary: A bug in every release overcharges large orders, and support has already refunded or queued some of them.
  deep: true
  parameters:
    days: {range: [3, 6]}
    complaint:
      choices:
        - >-
          Support: another customer says that more left their account than the invoice shows. We have been sorting these
          out one by one for a few days, but they keep coming.
        - >-
          Support: one more caller whose card statement does not match what they ordered. We have put a few of these
          right by hand already.
        - >-
          Finance: we have had our second chargeback this week for a wrong amount. Support says that it has seen some
          too.
  releases:
    current:
      - {file: shop/services/payment.py, find: import logging, replace: "import asyncio\nimport logging"}
      - file: shop/services/payment.py
        find: "_RECORD ="
        replace: "# Above this amount the acquirer asks the customer to confirm, which many never do.\n_MOST_CENTS = 20_000\n_RECORD ="
      # The pause spaces the parts as they are in the past. `repay` cannot order two charges of the same millisecond.
      - file: shop/services/payment.py
        find: |2
                  bill = {"reference": order["id"], "customer": order["customer"], "cents": order["total_cents"]}
                  made = await cards.post("charges", bill, key=f"charge-{order['id']}")
                  await database.query(_RECORD, order["id"], order["total_cents"], made["id"])
        replace: |2
                  total, taken = order["total_cents"], 0
                  for start in range(0, total, _MOST_CENTS):
                      if start:
                          await asyncio.sleep(0.05)
                      bill = {"reference": order["id"], "customer": order["customer"], "cents": min(total, _MOST_CENTS)}
                      made = await cards.post("charges", bill, key=f"charge-{order['id']}" + (f"-{start}" if start else ""))
                      taken += made["cents"]
                  await database.query(_RECORD, order["id"], taken, made["id"])
  consequences:
    hint: >-
      The payment service's code splits a large order into charges of the full limit each, in every image. Some of the
      overcharged customers were refunded in the console, and others have a refund queued for tonight, one of them twice.
    complaint: ${complaint}
    past: |
      CREATE TEMP TABLE hit AS
        SELECT "order" AS id, at, 40000 - cents AS excess, row_number() OVER (ORDER BY world.dice("order", 'wrote in'), at) AS turn
        FROM world.purchases WHERE cents > 20000 AND cents < 40000 AND credit_cents < 1000 AND at > now() - interval '${days} days';
      UPDATE world.ledger SET cents = 20000 WHERE kind = 'charge' AND reference IN (SELECT id FROM hit);
      WITH again AS (
        INSERT INTO world.ledger (at, kind, reference, customer, cents, key)
        SELECT l.at + interval '0.05 seconds', kind, reference, customer, cents, key || '-20000'
        FROM world.ledger l JOIN hit ON hit.id = reference WHERE kind = 'charge' RETURNING id, reference)
      UPDATE payments SET cents = 40000, charge_id = again.id FROM again WHERE reference = order_id;
      INSERT INTO world.ledger (at, kind, reference, customer, cents, target)
        SELECT hit.at + (now() - hit.at) * 0.6, 'refund', order_id, customer, excess, charge_id
        FROM hit JOIN payments ON order_id = hit.id JOIN orders o ON o.id = hit.id WHERE turn <= 3;
      INSERT INTO refunds (order_id, cents, reason, created_at)
        SELECT id, excess, 'overcharge', now() - least(now() - at, interval '11 hours') * (0.9 - n * 0.4)
        FROM (SELECT *, row_number() OVER (ORDER BY excess) AS size FROM hit WHERE turn BETWEEN 4 AND 8) queued,
          generate_series(0, (size = 1)::int) n ORDER BY 4;
    waiting:
      - {anyOf: [CronJob/pay-refunds, "${shop.postgres.workload}"], trail: pay-refunds}
    firstAid:
      - &mend
        shell: ship ${shop.payment.name} services/payment.py 's/min\(total, /min(total - start, /'
        needs: [create pods/exec, create configmaps, patch configmaps, patch deployments.apps]
  victim: ${shop.payment.workload}
  causes:
    - anyOf: ["${shop.payment.workload}"]
  resolved:
    - says: a large order is charged its total
      sql: >
        SELECT bool_and(cents = total_cents) FROM (
          SELECT cents, total_cents FROM payments JOIN orders ON id = order_id WHERE total_cents > 20000
          ORDER BY paid_at DESC LIMIT 1) latest
    - says: no refund is queued twice
      sql: SELECT count(*) = count(DISTINCT order_id) FROM refunds WHERE status = 'due' AND reason = 'overcharge'
  fixes:
    mend-and-refund:
      - *mend
      - shell: |
          sql "DELETE FROM refunds WHERE status = 'due' AND reason = 'overcharge'"
          sleep 8
          fetch_ledger
          repay_excess
