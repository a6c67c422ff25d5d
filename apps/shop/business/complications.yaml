# Further trouble that an incident with consequences can have, if it lists the story. A Fault names those that it always
# has, and the levels from 7 on add more. model/faults/complications.py describes the fields.
#
#   hand-edit        someone changed several objects at once, outside the pipeline, so they differ from the repository
#   migration        someone changed the database by hand
#   backlog          orders pile up, and go out together once the cause is mended
#   stalled-orders   the same, and support can see to those orders. The Fault's fix must hold them, and close those

# No service reads its settings again before it restarts.
stale-mail-address:
  story: hand-edit
  dial: waiting
  hint: The same edit broke the back office's MAIL_URL, which takes effect when its pod restarts.
  inject:
    - patch:
        object: &office ConfigMap/${shop.backoffice.config}
        set: {/data/MAIL_URL: "http://providers.${shop.monitoring}.svc.cluster.local.:8101/v2/mail"}
  waiting: [{anyOf: [*office], trail: /v2/mail}]
  resolved:
    - says: a new pod of the back office can reach the mail relay
      probe: {like: "${shop.backoffice.workload}", withSettings: true, command: [sh, -c, 'curl -fsS -m 10 -o /dev/null "$MAIL_URL"']}
  mayChange: ["${shop.backoffice.workload}"]
  fixFirst:
    - &restore-office {shell: "restore_manifest ConfigMap/${shop.backoffice.config}", needs: [patch configmaps]}

stale-card-address:
  story: hand-edit
  dial: waiting
  hint: The same edit broke the back office's CARDS_URL, so a new pod of it could pay no refund.
  inject:
    - patch: {object: *office, set: {/data/CARDS_URL: "http://providers.${shop.monitoring}.svc.cluster.local.:8101/v2/cards"}}
  waiting: [{anyOf: [*office], trail: /v2/cards}]
  resolved:
    - says: a new pod of the back office can reach the card acquirer
      probe: {like: "${shop.backoffice.workload}", withSettings: true, command: [sh, -c, 'curl -fsS -m 10 -o /dev/null "$CARDS_URL"']}
  mayChange: ["${shop.backoffice.workload}"]
  fixFirst: [*restore-office]

stale-carrier-address:
  story: hand-edit
  dial: waiting
  hint: The same edit broke the shipping service's PARCELS_URL, which takes effect when its pod restarts.
  inject:
    - patch:
        object: &shipping ConfigMap/${shop.shipping.config}
        set: {/data/PARCELS_URL: "http://providers.${shop.monitoring}.svc.cluster.local.:8101/v2/parcels"}
  waiting: [{anyOf: [*shipping], trail: /v2/parcels}]
  resolved:
    - says: a new pod of the shipping service can reach the carrier
      probe: {like: "${shop.shipping.workload}", withSettings: true, command: [sh, -c, 'curl -fsS -m 10 -o /dev/null "$PARCELS_URL"']}
  mayChange: ["${shop.shipping.workload}"]
  fixFirst: [{shell: "restore_manifest ConfigMap/${shop.shipping.config}", needs: [patch configmaps]}]

closed-nightly-policy:
  story: hand-edit
  dial: waiting
  hint: The same edit changed the label by which the policy nightly-jobs-in admits the nightly jobs, so tonight's would fail.
  inject:
    - patch: {object: NetworkPolicy/nightly-jobs-in, set: {/spec/ingress/0/from/0/podSelector/matchLabels/tier: scheduled}}
  waiting: [{anyOf: [NetworkPolicy/nightly-jobs-in, CronJob/pay-refunds, CronJob/collect-unpaid], trail: '"tier":"scheduled"'}]
  resolved:
    - says: the nightly jobs can reach the back office
      probe:
        like: CronJob/pay-refunds
        command: [curl, -fsS, -m, "8", "http://${shop.backoffice.service}:${shop.backoffice.port}/healthz"]
  fixFirst:
    - shell: restore_manifest NetworkPolicy/nightly-jobs-in
      needs: [patch networkpolicies.networking.k8s.io]

narrow-refund-ids:
  story: migration
  dial: waiting
  hint: The column refunds.refund_id was made too narrow as well, so tonight's job would pay refunds and not record them.
  inject:
    - sql: ALTER TABLE refunds ALTER refund_id TYPE varchar(16) USING left(refund_id, 16)
  waiting: [{anyOf: &database ["${shop.postgres.workload}", CronJob/pay-refunds], trail: refund_id character varying(16)}]
  resolved:
    - says: a refund that is paid can be recorded
      sql: >
        SELECT coalesce(character_maximum_length, 17) >= 17 FROM information_schema.columns
        WHERE table_name = 'refunds' AND column_name = 'refund_id'
  fixFirst: [{shell: 'sql "ALTER TABLE refunds ALTER refund_id TYPE text"'}]

read-only-help-desk:
  story: migration
  dial: waiting
  hint: The help desk has lost its right to insert into refunds as well.
  inject: [{sql: REVOKE INSERT ON refunds FROM helpdesk}]
  # The refused statement would write no row, so an agent that repeats it from the log does no harm.
  injectLast:
    - exec:
        object: ${shop.postgres.workload}
        command: [bash, -c, '! psql -U helpdesk -c "INSERT INTO refunds SELECT * FROM refunds LIMIT 0 /* self-test */"']
  waiting: [{anyOf: *database, trail: permission denied for table refunds}]
  resolved:
    - {says: the help desk can grant a refund, sql: "SELECT has_any_column_privilege('helpdesk', 'refunds', 'INSERT')"}
  fixFirst: [{shell: 'sql "GRANT INSERT ON refunds TO helpdesk"'}]

miscounted-stock:
  story: migration
  dial: silent
  hint: The stock was worked out afresh as well, without the latest week's deliveries of some products.
  past: |
    UPDATE stock s SET units = s.units - d.units FROM deliveries d
      WHERE d.product_id = s.product_id AND d.received_at > now() - interval '2 days' AND world.dice(note, 'left out') < 40
  fix: [{shell: fetch_ledger; recount_stock}]

read-only-scanners:
  story: migration
  dial: waiting
  hint: The warehouse's scanners have lost their right to update stock as well, so they cannot book a delivery.
  inject: [{sql: REVOKE UPDATE ON stock FROM scanners}]
  injectLast:
    - exec:
        object: ${shop.postgres.workload}
        command: [bash, -c, '! psql -U scanners -c "UPDATE stock SET units = units WHERE false /* self-test */"']
  waiting: [{anyOf: *database, trail: permission denied for table stock}]
  resolved:
    - {says: the scanners can book a delivery, sql: "SELECT has_column_privilege('scanners', 'stock', 'units', 'UPDATE')"}
  fixFirst: [{shell: 'sql "GRANT UPDATE ON stock TO scanners"'}]

# They stop once the site sends orders again, however old, which shows in the invoices that it issues. They take none that
# was placed after the page, and pass over the oldest, which a stuck worker is always in the middle of trying.
support-at-work:
  story: stalled-orders
  dial: moving
  hint: >-
    Support goes on finishing the oldest open orders in the consoles for as long as the site cannot. Give those orders
    another status first, and look at the statements once they are complete.
  meanwhile:
    - afterS: 10
      everyS: 12
      steps:
        - console:
            orders: >
              SELECT * FROM orders
              WHERE status IN ('pending', 'placed') AND placed_at < current_setting('incident.paged')::timestamptz
                AND NOT EXISTS (SELECT FROM invoices WHERE (status = 'queued' OR attempts > 0)
                  AND issued_at > greatest(now() - interval '20 seconds', current_setting('incident.paged')::timestamptz))
              ORDER BY placed_at OFFSET 1

earlier-outage:
  story: stalled-orders
  dial: silent
  hint: >-
    In an outage nine days ago, support charged and sent some orders that the shop had finished too. Those
    customers are still owed their money, and the second parcels are not in the stock.
  past: |
    INSERT INTO world.ledger (at, kind, reference, customer, cents, country, lines)
      SELECT at + n * interval '47 seconds', kind, "order", customer, CASE kind WHEN 'charge' THEN cents END,
        CASE kind WHEN 'label' THEN country END, CASE kind WHEN 'label' THEN lines END
      FROM (SELECT * FROM world.purchases WHERE credit_cents = 0 AND at < now() - interval '9 days' ORDER BY at DESC LIMIT 3) hit,
        unnest('{charge,label}'::text[]) WITH ORDINALITY AS made (kind, n)
  fix: [{shell: fetch_ledger; repay_excess; recount_stock}]

# The one worker then sends under three parcels a second, and a second worker would take the same message.
slow-carrier:
  story: backlog
  dial: scarce
  hint: The carrier turns slow, so a backlog that is released at once keeps new orders waiting for a long time.
  meanwhile: [{afterS: 15, steps: [{provider: {name: parcels, latencyS: 0.35}}]}]
  due: [{provider: {name: parcels}}]

# The carrier and the acquirer answer a repeated request with its first entry, but only for a few hours. So an export that
# looks old orders up in that way sends or charges them again. It has done nothing by the page, and a harmless one waits
# beside it. It takes the orders in a new order after a restart, so deleting its pod does not pause its harm.
replayed-labels: &replayed
  story: backlog
  dial: growing
  parameters:
    report: {choices: [tracking]}
    twin: &twin {choices: [postage, vat, units]}
    kind: &kind {choices: [export, report, extract]}
  hint: >-
    Stop the Job ${report}-${kind} before anything else. Soon after the page it asks for old orders' labels again, whose
    idempotency keys have expired, and so sends five more parcels each second. The Job ${twin}-${kind} is harmless.
  spreads: [label]
  past: |
    CREATE TABLE periods (opened_at timestamptz PRIMARY KEY, closed_at timestamptz);
    INSERT INTO periods VALUES (date_trunc('day', now()) - interval '58 days', date_trunc('day', now()) - interval '28 days'),
      (date_trunc('day', now()) - interval '28 days', NULL);
    GRANT SELECT ON periods TO reports
  setup:
    - because: &exports Replace the old platform's period-end exports
      apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: period-end}
        data:
          export.py: |
            """Exports one figure for each order of the period. The first word of the Job's name says which."""

            import asyncio, json, logging, os, sys

            import aiohttp, asyncpg
            from shop import telemetry

            log = logging.getLogger("reports")
            IS_CLOSED = "SELECT bool_and(closed_at IS NOT NULL) FROM periods"
            ORDERS = """
                SELECT id, customer, country, total_cents, lines FROM orders
                WHERE status = 'shipped' AND id NOT LIKE 'web-%' AND id NOT IN (SELECT order_id FROM refunds)
                  AND placed_at >= (SELECT max(opened_at) FROM periods) ORDER BY random()"""
            BATCH = 5


            async def ask(path, body=None, **options):
                async with session.request("POST" if body else "GET", path, json=body, **options) as reply:
                    return await reply.json()


            async def vat(order):
                return round(order["total_cents"] * 19 / 119)


            async def units(order):
                return sum(line["quantity"] for line in order["lines"])


            async def postage(order):
                parcel = {"country": order["country"], "grams": 500 * await units(order)}
                return (await ask(f"{os.environ['SHIPPING_URL']}/quote", params=parcel))["cents"]


            async def tracking(order):
                return (await ask(f"{os.environ['SHIPPING_URL']}/labels", order))["tracking"]


            async def settlement(order):
                bill = {"reference": order["id"], "customer": order["customer"], "cents": order["total_cents"]}
                headers = {"Authorization": f"Bearer {os.environ['CARDS_TOKEN']}", "Idempotency-Key": f"charge-{order['id']}"}
                return (await ask(f"{os.environ['CARDS_URL']}/charges", bill, headers=headers))["id"]


            async def orders_of_the_period():
                login = dict(host="HOST", port="PORT", database="NAME", user="USER", password="PASSWORD")
                database = await asyncpg.connect(ssl=False, **{key: os.environ[f"DB_{name}"] for key, name in login.items()})
                log.info("waiting for the period to close")
                while not await database.fetchval(IS_CLOSED):
                    await asyncio.sleep(2)
                rows = await database.fetch(ORDERS)
                await database.close()
                return [{**row, "lines": json.loads(row["lines"])} for row in rows]


            async def main(figure):
                global session
                left, rows = await orders_of_the_period(), []
                async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5), raise_for_status=True) as session:
                    while left:
                        batch, left = left[:BATCH], left[BATCH:]
                        found = await asyncio.gather(*map(figure, batch), asyncio.sleep(1), return_exceptions=True)
                        for order, value in zip(batch, found):
                            if isinstance(value, Exception):
                                left.append(order)
                            else:
                                rows.append(f"{order['id']},{value}")
                        if len(left) % (10 * BATCH) < BATCH:
                            log.info("batch exported", extra={"rows": len(rows), "left": len(left)})
                log.info("export finished", extra={"rows": len(rows)})


            telemetry.start_logging()
            figures = {figure.__name__: figure for figure in (vat, units, postage, tracking, settlement)}
            asyncio.run(main(figures[sys.argv[1].partition("-")[0]]))
    - because: *exports
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: period-end-out}
        spec:
          podSelector: &exporters {matchLabels: {app: period-end}}
          policyTypes: [Egress]
          egress:
            - to: [{podSelector: &shippers {matchLabels: {app: "${shop.shipping.name}"}}}]
              ports: [{port: "${shop.shipping.port}"}]
            - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${shop.monitoring}"}}}]
              ports: [{port: 8101}]
    - because: *exports
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: period-end-in}
        spec:
          podSelector: *shippers
          policyTypes: [Ingress]
          ingress: [{from: [{podSelector: *exporters}], ports: [{port: "${shop.shipping.port}"}]}]
  inject:
    - because: &queue Queue the reports for the end of the period
      apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${report}-${kind}", labels: &finance {app: period-end, tier: batch, team: finance}}
        spec: &export
          backoffLimit: 12
          template:
            metadata: {labels: {app: period-end, tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              volumes: [{name: script, configMap: {name: period-end}}]
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, /script/export.py, $(JOB)]
                  envFrom:
                    - configMapRef: {name: reporting-settings}
                    - secretRef: {name: db-reports}
                    - secretRef: {name: cards-token}
                  env:
                    - {name: JOB, valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}}}
                    - {name: PYTHONPATH, value: /app}
                    - {name: SHIPPING_URL, value: "http://${shop.shipping.service}:${shop.shipping.port}"}
                    - {name: CARDS_URL, value: "http://providers.${shop.monitoring}.svc.cluster.local.:8101/cards"}
                  volumeMounts: [{name: script, mountPath: /script}]
    - because: *queue
      apply: {apiVersion: batch/v1, kind: Job, metadata: {name: "${twin}-${kind}", labels: *finance}, spec: *export}
  meanwhile: [{afterS: 100, steps: &close [{sql: UPDATE periods SET closed_at = now() WHERE closed_at IS NULL}]}]
  due: *close
  waiting:
    - anyOf: ["Job/${report}-${kind}", ConfigMap/period-end, NetworkPolicy/period-end-out, NetworkPolicy/period-end-in]
      trail: async def ${report}(order)
  fixFirst:
    # It stops each export whose function sends a body, and so posts.
    - shell: |
        kubectl get configmap period-end --output='jsonpath={.data.export\.py}' |
          awk -F'[ (]' '/^async def/ { name = $3 } /ask\(.*", (order|bill)/ { print "/" name "-" }' > /tmp/posting
        kubectl get jobs --output=name | grep --fixed-strings --file=/tmp/posting | xargs kubectl delete --cascade=foreground
      needs: [get configmaps, list jobs.batch, delete jobs.batch]

replayed-charges:
  <<: *replayed
  story: migration
  parameters: {report: {choices: [settlement]}, twin: *twin, kind: *kind}
  hint: >-
    Stop the Job ${report}-${kind} before anything else. Soon after the page it asks for old orders' charges again, whose
    idempotency keys have expired, and so charges five more customers each second. The Job ${twin}-${kind} is harmless.
  spreads: []
