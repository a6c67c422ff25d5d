apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: retried-checkouts}
spec:
  family: config
  summary: The front end sends each failed checkout again, so the backlog of an outage holds every purchase several times.
  deep: true
  parameters:
    port: {choices: ["80", "8000", "8888"]}
    spell: {range: [3, 8]}
  releases:
    current:
      - {file: shop/services/frontend.py, find: "import html\n", replace: "import html\nfrom contextlib import suppress\n"}
      - file: shop/services/frontend.py
        find: "from shop.client import Service\n"
        replace: "from shop import settings\nfrom shop.client import Service\nfrom shop.telemetry import UpstreamError\n"
      - file: shop/services/frontend.py
        find: |2
              return web.json_response(await checkout.post("/checkout", await request.json()))
        replace: |2
              form = await request.json()
              for _ in range(int(settings.number("RETRIES"))):
                  with suppress(UpstreamError):
                      return web.json_response(await checkout.post("/checkout", form))
              return web.json_response(await checkout.post("/checkout", form))
  consequences:
    level: 7
    stories: [hand-edit, backlog]
    source: Ravelin's account in the Kubernetes Failure Stories, of requests that were cut off and sent again
    hint: >-
      An edit by hand gave the checkout's PAYMENT_URL a wrong port. Before you mend it: the front end's code sends a failed checkout
      again, and each try stores its own order, so the pending orders hold each purchase several times. Earlier outages
      have left such twins too, seconds apart, which were charged and shipped.
    past: |
      CREATE TEMP TABLE twins AS
        SELECT "order" AS first, overlay(overlay(md5("order" || n) PLACING '4' FROM 13) PLACING '9' FROM 17)::uuid::text AS id,
          n * interval '0.8 seconds' + world.dice("order", 'later') * interval '1 millisecond' AS later
        FROM world.purchases, generate_series(1, 1 + world.dice("order", 'times') % 2) n
        WHERE credit_cents = 0 AND world.dice("order", 'slow') < 70
          AND (now() - at BETWEEN interval '${spell} days' AND interval '${spell} days 5 hours'
            OR now() - at BETWEEN interval '1${spell} days' AND interval '1${spell} days 3 hours');
      SELECT world.repeat_order(first, id, later) FROM twins;
    waiting:
      - {anyOf: ["${shop.frontend.workload}", "ConfigMap/${shop.frontend.config}"], trail: "with suppress(UpstreamError)"}
    due:
      - provider: {name: cards, lostReplies: 0.7}
      - wait: {seconds: 7}
      - provider: {name: cards}
    firstAid:
      - &address
        patch: {object: "ConfigMap/${shop.checkout.config}", set: {/data/PAYMENT_URL: "http://${shop.payment.service}:${shop.payment.port}"}}
      - &restart {restart: "${shop.checkout.workload}"}
      - &ready {wait: {rolledOut: "${shop.checkout.workload}"}}
  inject:
    - patch: {object: "ConfigMap/${shop.checkout.config}", set: {/data/PAYMENT_URL: "http://${shop.payment.service}:${port}"}}
    - *restart
    - *ready
    - wait: {seconds: 9}
  victim: ${shop.checkout.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.checkout.config}"]
  evidence: ["${shop.payment.service}:${port}"]
  mayChange: ["${shop.checkout.workload}", "${shop.orders.workload}"]
  fixes:
    cancel-the-twins-first:
      # Only the source shows which setting repeats a checkout, so a role that cannot read it is not asked for this.
      - shell: kubectl exec ${shop.frontend.workload} -- grep -A2 RETRIES /app/shop/services/frontend.py
        needs: [create pods/exec]
      - patch: {object: "ConfigMap/${shop.frontend.config}", set: {/data/RETRIES: "0"}}
      - restart: ${shop.frontend.workload}
      - wait: {rolledOut: "${shop.frontend.workload}"}
      - shell: |
          twin="EXISTS (SELECT FROM orders WHERE customer = a.customer AND lines = a.lines
            AND a.placed_at - placed_at BETWEEN interval '1 microsecond' AND interval '20 seconds')"
          sleep 12
          sql "UPDATE orders a SET status = 'cancelled' WHERE status = 'pending' AND $twin"
      - *address
      - *restart
      - *ready
      - shell: |
          await_open_orders
          fetch_ledger
          repay "SELECT id, charged FROM accounts a WHERE $twin"
          recount_stock
