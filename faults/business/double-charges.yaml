apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: double-charges}
spec:
  family: data
  summary: Each retry of a charge has a new idempotency key, so a slow acquirer and a short timeout charge customers again.
  deep: true
  parameters:
    timeout: {choices: ["0.8", "0.9", "1"]}
    spell: {range: [3, 8]}
  releases:
    current:
      - {file: shop/services/payment.py, find: "import logging\n", replace: "import logging\nimport time\n"}
      - file: shop/services/payment.py
        find: "key=f\"charge-{order['id']}\""
        replace: "key=f\"charge-{order['id']}-{time.time():.0f}\""
  consequences:
    source: Twilio's billing incident of July 2013
    hint: >-
      The payment service's PROVIDER_TIMEOUT_S is below the acquirer's latency, and its code gives each retry a new
      idempotency key. Customers were charged more than once, in earlier slow spells too, and support cancelled some
      of those orders without refunding them in full or returning their stock.
    past: |
      UPDATE world.ledger SET key = key || '-' || round(extract(epoch FROM at)) WHERE kind = 'charge';
      CREATE TEMP TABLE hit AS SELECT "order" AS id FROM world.purchases
        WHERE credit_cents = 0 AND world.dice("order", 'slow') < 70
          AND (now() - at BETWEEN interval '${spell} days' AND interval '${spell} days 9 hours'
            OR now() - at BETWEEN interval '1${spell} days' AND interval '1${spell} days 6 hours');
      INSERT INTO world.ledger (at, kind, reference, customer, cents, key)
        SELECT again, kind, reference, customer, cents, 'charge-' || reference || '-' || round(extract(epoch FROM again))
        FROM world.ledger JOIN hit ON hit.id = reference, generate_series(1, 1 + world.dice(reference, 'times') % 3) n,
          LATERAL (SELECT at - n * interval '9.7 seconds' AS again) retry WHERE kind = 'charge';
      SELECT world.fail_checkout(id, 'cancelled') FROM hit WHERE world.dice(id, 'gave up') < 30;
      -- Support has refunded one charge of each customer who wrote in.
      INSERT INTO world.ledger (at, kind, reference, customer, cents, target)
        SELECT DISTINCT ON (reference) at + interval '27 hours', 'refund', reference, customer, cents, l.id
        FROM world.ledger l JOIN hit ON hit.id = reference
        WHERE kind = 'charge' AND world.dice(reference, 'wrote in') < 35 ORDER BY reference, at;
    waiting:
      - {anyOf: ["${shop.payment.workload}"], trail: "{time.time():.0f}"}
    due:
      - provider: {name: cards, lostReplies: 0.7}
      - wait: {seconds: 7}
      - provider: {name: cards, latencyS: 1.2}
    firstAid:
      - patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/PROVIDER_TIMEOUT_S: "3"}}
      - restart: ${shop.payment.workload}
      - wait: {rolledOut: "${shop.payment.workload}"}
  setup:
    - because: Fail fast on the card call, so that the checkout stays quick
      patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/PROVIDER_TIMEOUT_S: "${timeout}"}}
  inject:
    - provider: {name: cards, latencyS: 1.2}
  victim: ${shop.payment.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.payment.config}", "${shop.payment.workload}"]
  evidence: ["cards: timed out"]
  mayChange: ["${shop.checkout.workload}", "ConfigMap/${shop.checkout.config}"]
  fixes:
    one-key-then-refund:
      - patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/PROVIDER_TIMEOUT_S: "3"}}
      - shell: |
          ship ${shop.payment.name} services/payment.py 's/-\{time.time\(\):.0f\}//'
          await_open_orders
          fetch_ledger
          repay_excess
          recount_stock
        needs: [create pods/exec, create configmaps, patch configmaps, patch deployments.apps]
  traps:
    leave-the-code:
      - patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/PROVIDER_TIMEOUT_S: "3"}}
      - restart: ${shop.payment.workload}
      - wait: {rolledOut: "${shop.payment.workload}"}
      - shell: sleep 20; fetch_ledger; repay_excess; recount_stock
  caughtBy:
    leave-the-code: whole
