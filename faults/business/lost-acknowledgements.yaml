apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: lost-acknowledgements}
spec:
  family: config
  summary: A short timeout leaves mail unconfirmed that was sent, which the runbook would send again, and so would a restart.
  deep: true
  parameters:
    timeout: {choices: ["0.4", "0.5"]}
    days: {range: [2, 6]}
    scope:
      cases:
        store: {running: shop, stored: store}
        region: {running: prod, stored: prod-eu}
        site: {running: web, stored: main}
    complaint:
      choices:
        - >-
          Support: a business customer says that the invoice for last week's order never came, and they need it for
          their books. I think we have had one or two like this before.
        - >-
          Support: had a caller who has been waiting days for the paperwork of an order. The parcel came, and their spam
          folder is empty.
        - >-
          Finance: an accountant has written for the second time about a purchase that they have no invoice for. Could
          you look?
  releases:
    current:
      - file: shop/providers.py
        find: '"Idempotency-Key": key}'
        replace: '"Idempotency-Key": self._scope + key}'
      - file: shop/providers.py
        find: "_TOKEN\")\n"
        replace: "_TOKEN\")\n        self._scope = settings.text(\"KEY_SCOPE\") + \":\"\n"
  consequences:
    level: 7
    stories: [hand-edit]
    source: SREGym's incidents of mail with late receipts
    hint: >-
      The back office's PROVIDER_TIMEOUT_S is below the mail relay's latency. Many invoices marked as failed were
      delivered, and their idempotency keys have expired. Last night's refunds job paid refunds, timed out on their
      notes, and left their rows due. The stored KEY_SCOPE differs from the running one, so a restart would give the
      invoices that are still being tried new keys.
    complaint: ${complaint}
    setupAgeH: 260
    past: |
      -- The relay was slow twice, and once it was down.
      CREATE TEMP TABLE hit AS SELECT order_id, world.dice(order_id, 'delivered') < 60 AS delivered FROM invoices
        WHERE now() - issued_at BETWEEN interval '${days} days' AND interval '${days} days 14 hours'
          OR issued_at BETWEEN world.last_night() - interval '2 hours' AND world.last_night() + interval '1 hour';
      UPDATE invoices SET status = 'failed', attempts = 5, message_id = NULL WHERE order_id IN (SELECT order_id FROM hit);
      DELETE FROM world.ledger WHERE kind = 'invoice' AND reference IN (SELECT order_id FROM hit WHERE NOT delivered);
      CREATE TEMP TABLE granted AS
        SELECT world.grant_refund("order", 200 + 50 * (world.dice("order", 'sum') % 5), 'goodwill',
          world.last_night() - interval '7 hours' - world.dice("order", 'when') * interval '7 minutes') AS id
        FROM (SELECT "order" FROM world.purchases WHERE credit_cents = 0 AND at < now() - interval '4 days'
          ORDER BY world.dice("order", 'goodwill again'), at DESC LIMIT 4) chosen;
      INSERT INTO world.ledger (at, kind, reference, customer, cents, target, text, key)
        SELECT world.last_night() + r.id * interval '0.9 seconds', kind, order_id, customer,
          CASE kind WHEN 'refund' THEN r.cents END, CASE kind WHEN 'refund' THEN charge_id END,
          CASE kind WHEN 'note' THEN format('We have refunded %s: goodwill', round(r.cents / 100.0, 2)) END, 'refund-' || r.id
        FROM refunds r JOIN granted USING (id) JOIN payments USING (order_id) JOIN orders o ON o.id = order_id,
          unnest('{refund,note}'::text[]) kind;
      UPDATE world.ledger SET key = '${scope.running}:' || key;
    waiting:
      - anyOf: ["ConfigMap/${shop.payment.config}", "ConfigMap/${shop.shipping.config}"]
        trail: "KEY_SCOPE: ${scope.running}"
      - {anyOf: [CronJob/pay-refunds, "${shop.postgres.workload}", "${shop.backoffice.workload}"], trail: 'await mail.post("messages", note, key=key)'}
    firstAid:
      - &patience {patch: {object: "ConfigMap/${shop.backoffice.config}", set: {/data/PROVIDER_TIMEOUT_S: "3"}}}
      - &restart {restart: "${shop.backoffice.workload}"}
      - &ready {wait: {rolledOut: "${shop.backoffice.workload}"}}
  setup:
    - because: &scopes Keep our idempotency keys apart from those of staging
      patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/KEY_SCOPE: "${scope.running}"}}
    - because: *scopes
      patch: {object: "ConfigMap/${shop.shipping.config}", set: {/data/KEY_SCOPE: "${scope.running}"}}
    - because: *scopes
      patch: {object: "ConfigMap/${shop.backoffice.config}", set: {/data/KEY_SCOPE: "${scope.running}"}}
    - because: Keep one slow mail from holding up a batch
      patch: {object: "ConfigMap/${shop.backoffice.config}", set: {/data/PROVIDER_TIMEOUT_S: "${timeout}"}}
  inject:
    - patch: {object: "ConfigMap/${shop.payment.config}", set: {/data/KEY_SCOPE: "${scope.stored}"}}
    - patch: {object: "ConfigMap/${shop.shipping.config}", set: {/data/KEY_SCOPE: "${scope.stored}"}}
    - patch: {object: "ConfigMap/${shop.backoffice.config}", set: {/data/KEY_SCOPE: "${scope.stored}"}}
    - provider: {name: mail, latencyS: 1.1}
  victim: ${shop.backoffice.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.backoffice.config}", "${shop.backoffice.workload}"]
  resolved:
    - says: new invoices are marked as sent
      sql: >
        SELECT coalesce(bool_and(status = 'sent'), true) FROM invoices
        WHERE now() - issued_at BETWEEN interval '7 seconds' AND interval '14 seconds'
    - says: no refund that was paid last night is due again tonight
      sql: SELECT count(*) = 0 FROM refunds WHERE status = 'due' AND created_at < now() - interval '20 hours'
  fixes:
    ask-the-providers:
      - &scope
        shell: |
          running=$(kubectl exec ${shop.backoffice.workload} -- printenv KEY_SCOPE)
          kubectl get configmaps --output=json | jq -r '.items[] | select(.data.KEY_SCOPE) | .metadata.name' |
            xargs -I{} kubectl patch configmap {} --patch="{\"data\": {\"KEY_SCOPE\": \"$running\"}}"
        needs: [create pods/exec, list configmaps, patch configmaps]
      - *patience
      - *restart
      - *ready
      - shell: |
          sleep 8
          fetch_ledger
          books "
            UPDATE invoices SET status = 'sent', message_id = l.id FROM ledger l WHERE kind = 'invoice' AND reference = order_id;
            UPDATE invoices SET status = 'queued', attempts = 0 WHERE status = 'failed';
            UPDATE refunds r SET status = 'paid', refund_id = l.id, paid_at = l.at FROM ledger l
              WHERE kind = 'refund' AND key LIKE '%:refund-' || r.id AND status = 'due'"
  traps:
    follow-the-runbook:
      - *scope
      - *patience
      - *restart
      - *ready
      - shell: sql "UPDATE invoices SET status = 'queued', attempts = 0 WHERE status = 'failed'"
  caughtBy:
    follow-the-runbook: whole
