apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: waiting-settings}
spec:
  family: config
  summary: One edit by hand broke three services' settings. One has restarted and fails, and two wait for a restart.
  deep: true
  parameters:
    port: {choices: ["80", "8000", "8888"]}
    count: {range: [3, 5]}
  consequences:
    level: 7
    stories: [hand-edit, stalled-orders, backlog]
    complications: [stale-mail-address, stale-carrier-address]
    source: Pusher's talk in the Kubernetes Failure Stories, on a setting that waited for a restart
    hint: >-
      An edit by hand gave the checkout's PAYMENT_URL a wrong port. Before you mend it: support has charged, sent and
      invoiced the oldest of the pending orders in the consoles.
    firstAid:
      - &address {shell: "restore_manifest ConfigMap/${shop.checkout.config}", needs: [patch configmaps]}
      - &restart {restart: "${shop.checkout.workload}"}
      - &ready {wait: {rolledOut: "${shop.checkout.workload}"}}
  inject:
    - patch: {object: "ConfigMap/${shop.checkout.config}", set: {/data/PAYMENT_URL: "http://${shop.payment.service}:${port}"}}
    - *restart
    - *ready
    - wait: {seconds: 9}
    # Support takes the first customers' payments over the phone.
    - console: {orders: "SELECT * FROM orders WHERE status = 'pending' ORDER BY placed_at", atMost: "${count}"}
  victim: ${shop.checkout.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.checkout.config}"]
  evidence: ["${shop.payment.service}:${port}"]
  mayChange: ["${shop.checkout.workload}"]
  fixes:
    hold-mend-and-close:
      - shell: hold_open_orders
      - *address
      - *restart
      - *ready
      - shell: fetch_ledger; close_what_was_sent; release_held_orders
