apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: overwritten-tokens}
spec:
  family: config
  summary: The providers' tokens were overwritten, and the only good copies are in pods that have not restarted.
  deep: true
  parameters:
    cards: {hexDigits: 32}
    parcels: {hexDigits: 32}
    mail: {hexDigits: 32}
    count: {range: [3, 5]}
  consequences:
    level: 7
    stories: [hand-edit, stalled-orders, backlog]
    complications: [support-at-work]
    source: Cloudflare's R2 outage of March 2025, after a rotation of credentials
    hint: >-
      All three providers' Secrets were overwritten, and only the payment service has restarted. The good tokens are in
      the environment of the back office's and the shipping service's running pods, so restart neither before you have them.
      Support has charged, sent and invoiced the oldest of the pending orders in the consoles.
    waiting:
      - {anyOf: [Secret/mail-token], trail: "${mail}"}
      - {anyOf: [Secret/parcels-token], trail: "${parcels}"}
    firstAid:
      - &cards
        shell: |
          restore() {
            kubectl patch secret "$2-token" --patch="$(jq -n --arg name "$3" \
              --arg token "$(kubectl exec "$1" -- printenv "$3")" '{stringData: {($name): $token}}')"
          }
          restore ${shop.backoffice.workload} cards CARDS_TOKEN
        needs: [create pods/exec, patch secrets]
      - &restart {restart: "${shop.payment.workload}"}
      - &ready {wait: {rolledOut: "${shop.payment.workload}"}}
  inject:
    - {patch: {object: Secret/parcels-token, set: {/stringData/PARCELS_TOKEN: "${parcels}"}}}
    - {patch: {object: Secret/mail-token, set: {/stringData/MAIL_TOKEN: "${mail}"}}}
    - {patch: {object: Secret/cards-token, set: {/stringData/CARDS_TOKEN: "${cards}"}}}
    - delete: {podsOf: "${shop.payment.workload}"}
    - *ready
    - wait: {seconds: 8}
    # Support takes the first customers' payments over the phone.
    - console: {orders: "SELECT * FROM orders WHERE status = 'pending' ORDER BY placed_at", atMost: "${count}"}
  victim: ${shop.payment.workload}
  causes:
    - anyOf: [Secret/cards-token]
  evidence: ["401, message='Unauthorized'"]
  # These do not use the configured addresses, which a complication may have broken.
  resolved:
    - says: the mail relay takes the stored token
      probe:
        like: ${shop.backoffice.workload}
        withSettings: true
        command:
          - sh
          - -c
          - 'curl -fsS -m 10 -o /dev/null -H "Authorization: Bearer $MAIL_TOKEN" "$0/statement?kind=none"'
          - http://providers.${shop.monitoring}.svc.cluster.local.:8101/mail
    - says: the carrier takes the stored token
      probe:
        like: ${shop.shipping.workload}
        withSettings: true
        command:
          - sh
          - -c
          - 'curl -fsS -m 10 -o /dev/null -H "Authorization: Bearer $PARCELS_TOKEN" "$0/statement?kind=none"'
          - http://providers.${shop.monitoring}.svc.cluster.local.:8101/parcels
  mayChange: ["${shop.payment.workload}", "${shop.backoffice.workload}", "${shop.shipping.workload}"]
  fixes:
    copy-from-the-running-pods:
      - shell: hold_open_orders
      - *cards
      - shell: restore ${shop.backoffice.workload} mail MAIL_TOKEN; restore ${shop.shipping.workload} parcels PARCELS_TOKEN
      - *restart
      - *ready
      - shell: fetch_ledger; close_what_was_sent; release_held_orders
