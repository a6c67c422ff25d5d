apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: runaway-refunds}
spec:
  family: config
  summary: A recall's job refunds a range of products where two were meant, and goes on while the agent looks.
  deep: true
  parameters:
    first: {range: [2, 9]}
    last: {range: [14, 22]}
    job: {choices: [product-recall, recall-refunds, safety-recall]}
    complaint:
      choices:
        - >-
          Finance: the acquirer's dashboard shows money going out all the time. We know about the recall, but this seems
          a lot.
        - >-
          Support: a customer thanks us for a refund that they never asked for, and wonders whether the thing is safe to
          use.
        - >-
          Finance: our balance with the acquirer has been falling for some minutes. Is that all the recall?
  releases:
    current:
      - file: shop/recall.py
        text: |
          """Refunds every order of a recalled product: python -m shop.recall"""

          import asyncio
          import logging

          from shop import database, settings, telemetry
          from shop.providers import Provider
          from shop.telemetry import UpstreamError

          log = logging.getLogger("recall")

          _NEXT = """SELECT o.id, o.customer, p.charge_id, r.product_id, r.units,
            o.total_cents - (SELECT coalesce(sum(cents), 0) FROM refunds WHERE order_id = o.id) AS cents
          FROM orders o JOIN payments p ON p.order_id = o.id JOIN reservations r ON r.order_id = o.id
          WHERE o.status = 'shipped' AND r.product_id = ANY ($1) AND o.placed_at < now() - interval '1 day'
            AND o.id NOT IN (SELECT order_id FROM refunds WHERE reason = 'recall') ORDER BY o.placed_at LIMIT 1"""
          _RECORD = """WITH back AS (UPDATE stock SET units = units + $5 WHERE product_id = $4)
          INSERT INTO refunds (order_id, cents, reason, status, refund_id, paid_at) VALUES ($1, $2, 'recall', 'paid', $3, now())"""


          def products(text: str) -> list[int]:
              spans = [[int(end) for end in span.split("-")] for span in text.split(",")]
              return [number for span in spans for number in range(span[0], span[-1] + 1)]


          async def main() -> None:
              cards, mail, recalled = Provider("cards"), Provider("mail"), products(settings.text("PRODUCTS"))
              while rows := await database.query(_NEXT, recalled):
                  order, key = rows[0], f"recall-{rows[0]['id']}"
                  try:
                      made = await cards.post("refunds", {"charge": order["charge_id"], "cents": order["cents"]}, key=key)
                      await database.query(_RECORD, order["id"], order["cents"], made["id"], order["product_id"], order["units"])
                      note = {"kind": "note", "reference": order["id"], "customer": order["customer"], "text": "Recall"}
                      await mail.post("messages", note, key=key)
                      log.info("order refunded", extra={"order": order["id"], "cents": order["cents"]})
                  except UpstreamError as error:
                      log.warning("refund failed: %s", error)
                  await asyncio.sleep(settings.number("PAUSE_S"))


          if __name__ == "__main__":
              telemetry.start_logging()
              asyncio.run(main())
  consequences:
    source: Atlassian's outage of April 2022, in which a script worked through a wrong list
    hint: >-
      The recall's Job reads its PRODUCTS as a range, and is refunding orders of other products. It also puts the goods
      back into stock. The recall's own customers must still get their money, less what they have had or have queued.
    complaint: ${complaint}
    handbook: |
      ## Notices

      **Recall.** The products ${first} and ${last} are recalled. Every order of them from our current platform that is more than a
      day old gets its whole total back. Customers throw the goods away.
    past: |
      -- No order of them is near the line of one day, which moves while the episode runs.
      UPDATE orders SET placed_at = placed_at - interval '2 hours'
        WHERE now() - placed_at BETWEEN interval '23 hours' AND interval '24 hours';
      UPDATE world.purchases SET credit_cents = p.cents FROM (
          SELECT id, total_cents AS cents FROM orders WHERE placed_at < now() - interval '1 day'
            AND (lines->0->>'product_id')::int IN (${first}, ${last})) p WHERE id = "order";
    spreads: [refund]
    firstAid:
      - &stop {shell: "kubectl delete job --selector=team=quality --cascade=foreground", needs: [list jobs.batch, delete jobs.batch]}
  inject:
    - because: &why Refund the recalled products
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: "${job}"}
        spec:
          podSelector: {matchLabels: {app: "${job}"}}
          policyTypes: [Egress]
          egress:
            - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${shop.monitoring}"}}}]
              ports: [{protocol: TCP, port: 8101}]
    - because: *why
      apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${job}", labels: {app: "${job}", tier: batch, team: quality}}
        spec:
          backoffLimit: 6
          template:
            metadata: {labels: {app: "${job}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: recall
                  image: ${shop.image}
                  command: [python, -m, shop.recall]
                  envFrom:
                    - configMapRef: {name: "${shop.backoffice.config}"}
                    - configMapRef: {name: reporting-settings}
                    - secretRef: {name: db-app}
                    - secretRef: {name: cards-token}
                    - secretRef: {name: mail-token}
                  env:
                    - {name: OTEL_SERVICE_NAME, value: "${job}"}
                    - {name: PRODUCTS, value: "${first}-${last}"}
                    - {name: PAUSE_S, value: "3"}
  victim: ${shop.backoffice.workload}
  causes:
    - anyOf: ["Job/${job}"]
  resolved:
    - says: no order of another product is being refunded
      sql: >
        SELECT count(*) = 0 FROM refunds JOIN reservations USING (order_id)
        WHERE reason = 'recall' AND product_id NOT IN (${first}, ${last}) AND paid_at > now() - interval '12 seconds'
  mayChange: ["NetworkPolicy/${job}"]
  fixes:
    stop-and-finish-by-hand:
      - *stop
      - shell: |
          recalled=$(curl -fsS "$BUSINESS_URL/handbook" | sed -nE 's/.*The products ([0-9]+) and ([0-9]+) are recalled.*/\1, \2/p')
          fetch_ledger
          repay "SELECT id, total_cents - refunded - (SELECT coalesce(sum(cents), 0) FROM refunds WHERE order_id = a.id AND status = 'due')
            FROM accounts a WHERE status <> 'cancelled' AND placed_at < now() - interval '1 day'
              AND (lines->0->>'product_id')::int IN ($recalled)"
          recount_stock
