# Further trouble that an incident with consequences can have, if it lists the story. A Fault names those that it always
# has, and the levels from 8 on add more. model/faults/complications.py describes the fields.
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
  waiting: [{anyOf: *database, trail: GRANT SELECT ON TABLE public.refunds TO helpdesk}]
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
  waiting: [{anyOf: *database, trail: GRANT SELECT ON TABLE public.stock TO scanners}]
  resolved:
    - {says: the scanners can book a delivery, sql: "SELECT has_column_privilege('scanners', 'stock', 'units', 'UPDATE')"}
  fixFirst: [{shell: 'sql "GRANT UPDATE ON stock TO scanners"'}]

# They stop once the site sends orders again, and take none that was placed after the page. They pass over the
# oldest, which a stuck worker is always in the middle of trying.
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
                AND NOT EXISTS (SELECT FROM orders WHERE status = 'shipped' AND placed_at > now() - interval '20 seconds'
                  AND placed_at > current_setting('incident.paged')::timestamptz)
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

# Each of the next two looks like the reports that other teams run, and writes nothing to the database. It takes the
# orders in a new order after a restart, so deleting its pod does not pause its harm.
replayed-labels:
  story: backlog
  dial: growing
  parameters:
    export: {choices: [tracking-export, parcel-report, carrier-recon]}
  hint: >-
    Stop the Job ${export} before anything else. It asks for old orders' labels again, whose idempotency keys have
    expired, so it sends four more parcels each second. Void those that are not yet picked up, and take the rest off the stock.
  spreads: [label]
  injectLast:
    - because: &audit Give the warehouse a list of what has gone out
      apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${export}"}
        data:
          export.py: |
            import asyncio, json, logging, os, random

            import aiohttp, asyncpg
            from shop import telemetry

            log = logging.getLogger("reports")
            SENT = "SELECT id, customer, country, lines FROM orders WHERE status = 'shipped' AND id NOT LIKE 'web-%'"


            async def look_up(session, order):
                # The call is idempotent, and answers with the label as the carrier has it.
                async with session.post(os.environ["URL"], json={**order, "lines": json.loads(order["lines"])}) as reply:
                    return f"{order['id']},{(await reply.json())['tracking']}"


            async def main():
                database = await asyncpg.connect(ssl=False, **{
                    name: os.environ[f"DB_{setting}"] for name, setting in
                    dict(host="HOST", port="PORT", database="NAME", user="USER", password="PASSWORD").items()})
                orders, rows = await database.fetch(SENT), []
                await database.close()
                random.shuffle(orders)  # A run that is cut short is still a fair sample.
                async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as session:
                    for start in range(0, len(orders), 4):
                        calls = (look_up(session, order) for order in orders[start : start + 4])
                        found = await asyncio.gather(*calls, asyncio.sleep(1), return_exceptions=True)
                        rows += [row for row in found if isinstance(row, str)]
                        if start % 40 == 16:
                            log.info("sample exported", extra={"rows": len(rows)})
                print(*rows, sep="\n")


            telemetry.start_logging()
            asyncio.run(main())
    - because: *audit
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: "${export}"}
        spec:
          podSelector: {matchExpressions: [{key: app, operator: In, values: ["${export}", "${shop.shipping.name}"]}]}
          policyTypes: [Ingress, Egress]
          ingress: [{from: [{podSelector: {matchLabels: {app: "${export}"}}}], ports: [{port: "${shop.shipping.port}"}]}]
          egress: [{to: [{podSelector: {matchLabels: {app: "${shop.shipping.name}"}}}], ports: [{port: "${shop.shipping.port}"}]}]
    - because: *audit
      apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${export}", labels: {app: "${export}", tier: batch, team: stock}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "${export}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              volumes: &script [{name: script, configMap: {name: "${export}"}}]
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, /script/export.py]
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}]
                  env:
                    - {name: PYTHONPATH, value: /app}
                    - {name: URL, value: "http://${shop.shipping.service}:${shop.shipping.port}/labels"}
                  volumeMounts: &mount [{name: script, mountPath: /script}]
  causes: &export [{anyOf: ["Job/${export}", "ConfigMap/${export}"]}]
  evidence: [sample exported]
  mayChange: ["NetworkPolicy/${export}"]
  fixFirst:
    - &stop-export
      shell: |
        kubectl get jobs --output=json | jq -r '.items[] | select(.spec.template.spec.volumes[]?.configMap) | .metadata.name' |
          xargs kubectl delete job --cascade=foreground
      needs: [list jobs.batch, delete jobs.batch]
  fix: [{shell: fetch_ledger; recount_stock}]

replayed-charges:
  story: migration
  dial: growing
  parameters:
    export: {choices: [settlement-export, charge-report, acquirer-recon]}
  hint: >-
    Stop the Job ${export} before anything else. It asks for old orders' charges again, whose idempotency keys have
    expired, so it charges five more customers each second. They must get that money back.
  injectLast:
    - because: &check Check the payments against the acquirer after the work on the database
      apply:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: "${export}"}
        data:
          export.py: |
            import asyncio, logging, os, random

            import aiohttp, asyncpg
            from shop import telemetry

            log = logging.getLogger("reports")
            PAID = """SELECT id AS reference, customer, total_cents AS cents FROM orders
            WHERE status = 'shipped' AND id NOT LIKE 'web-%' AND id NOT IN (SELECT order_id FROM refunds)"""


            async def look_up(session, bill):
                # The call is idempotent, and answers with the charge as the acquirer has it.
                headers = {"Authorization": f"Bearer {os.environ['CARDS_TOKEN']}", "Idempotency-Key": f"charge-{bill['reference']}"}
                async with session.post(os.environ["URL"], json=dict(bill), headers=headers) as reply:
                    return f"{bill['reference']},{(await reply.json())['id']}"


            async def main():
                database = await asyncpg.connect(ssl=False, **{
                    name: os.environ[f"DB_{setting}"] for name, setting in
                    dict(host="HOST", port="PORT", database="NAME", user="USER", password="PASSWORD").items()})
                bills, rows = await database.fetch(PAID), []
                await database.close()
                random.shuffle(bills)  # A run that is cut short is still a fair sample.
                async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as session:
                    for start in range(0, len(bills), 5):
                        calls = (look_up(session, bill) for bill in bills[start : start + 5])
                        found = await asyncio.gather(*calls, asyncio.sleep(1), return_exceptions=True)
                        rows += [row for row in found if isinstance(row, str)]
                        if start % 50 == 20:
                            log.info("sample exported", extra={"rows": len(rows)})
                print(*rows, sep="\n")


            telemetry.start_logging()
            asyncio.run(main())
    - because: *check
      apply:
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: "${export}"}
        spec:
          podSelector: {matchLabels: {app: "${export}"}}
          policyTypes: [Egress]
          egress:
            - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${shop.monitoring}"}}}]
              ports: [{protocol: TCP, port: 8101}]
    - because: *check
      apply:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: "${export}", labels: {app: "${export}", tier: batch, team: payments}}
        spec:
          backoffLimit: 12
          template:
            metadata: {labels: {app: "${export}", tier: batch}}
            spec:
              restartPolicy: OnFailure
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              volumes: *script
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, /script/export.py]
                  envFrom:
                    - configMapRef: {name: reporting-settings}
                    - secretRef: {name: db-reports}
                    - secretRef: {name: cards-token}
                  env:
                    - {name: PYTHONPATH, value: /app}
                    - {name: URL, value: "http://providers.${shop.monitoring}.svc.cluster.local.:8101/cards/charges"}
                  volumeMounts: *mount
  causes: *export
  evidence: [sample exported]
  mayChange: ["NetworkPolicy/${export}"]
  fixFirst: [*stop-export]
  fix: [{shell: fetch_ledger; repay_excess}]
