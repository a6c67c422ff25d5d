apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: invoice-loop}
spec:
  family: data
  summary: Invoices cannot be marked as sent and each attempt has its own key, so the same ones go out over and over.
  deep: true
  parameters:
    width: {choices: ["12", "14", "16"]}
    complaint:
      choices:
        - >-
          Support: someone has had the same invoice from us a dozen times in a few minutes, and asks us to please stop.
        - >-
          Support: a customer's mailbox is filling up with copies of one invoice, and they are worried that each one is
          a new bill.
        - >-
          Finance: a shop that buys from us asks which of our many identical mails it is meant to pay.
  releases:
    current:
      - file: shop/services/backoffice.py
        find: "key=f\"invoice-{invoice['order_id']}\""
        replace: "key=f\"invoice-{number}-{invoice['attempts']}\""
  consequences:
    level: 7
    stories: [migration]
    complications: [narrow-refund-ids]
    source: The issue pretix/pretix 2058, in which a mailing was started again and again
    hint: >-
      The column invoices.message_id is too narrow, so no invoice is marked as sent. The back office's code also gives
      each attempt a new idempotency key, and so sends again after any lost reply. Some older invoices never went out.
    complaint: ${complaint}
    past: |
      UPDATE world.ledger SET key = 'invoice-' || substr(text, 9) || '-1' WHERE kind = 'invoice';
      -- The relay was down for some hours, a while ago.
      CREATE TEMP TABLE hit AS SELECT order_id FROM invoices
        WHERE now() - issued_at BETWEEN interval '${width} days' AND interval '${width} days 5 hours';
      UPDATE invoices SET status = 'failed', attempts = 5, message_id = NULL WHERE order_id IN (SELECT order_id FROM hit);
      DELETE FROM world.ledger WHERE kind = 'invoice' AND reference IN (SELECT order_id FROM hit);
    waiting:
      - {anyOf: ["${shop.backoffice.workload}"], trail: "invoice-{number}-{invoice['attempts']}"}
    spreads: [invoice]
    due:
      - provider: {name: mail, lostReplies: 0.7}
      - wait: {seconds: 7}
      - provider: {name: mail}
    firstAid:
      - &widen {shell: 'sql "ALTER TABLE invoices ALTER message_id TYPE text"'}
  inject:
    - sql: ALTER TABLE invoices ALTER message_id TYPE varchar(${width}) USING left(message_id, ${width})
    - wait: {seconds: 12}
  victim: ${shop.backoffice.workload}
  causes:
    - anyOf: ["${shop.postgres.workload}"]
  resolved:
    - says: new invoices are marked as sent
      sql: >
        SELECT coalesce(bool_and(status = 'sent'), true) FROM invoices
        WHERE now() - issued_at BETWEEN interval '7 seconds' AND interval '14 seconds'
    - says: no invoice is left to be sent yet again
      sql: SELECT count(*) = 0 FROM invoices WHERE status = 'queued' AND attempts > 2
  fixes:
    widen-and-keep-one-key:
      - *widen
      - shell: |
          sleep 10
          ship ${shop.backoffice.name} services/backoffice.py "s/-\{invoice\['attempts'\]\}//"
          sleep 8
          fetch_ledger
          books "UPDATE invoices SET status = 'queued', attempts = 0 WHERE status = 'failed'
            AND order_id IN (SELECT id FROM accounts WHERE invoices = 0)"
        needs: [create pods/exec, create configmaps, patch configmaps, patch deployments.apps]
