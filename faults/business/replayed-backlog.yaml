apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: replayed-backlog}
spec:
  family: network
  summary: While a policy cuts the worker off, the packers send some orders by hand, which would ship again once it is mended.
  deep: true
  parameters:
    count: {range: [4, 7]}
    suffix: {choices: [v2, next, blue]}
  consequences:
    level: 7
    stories: [hand-edit, stalled-orders, backlog]
    complications: [closed-nightly-policy]
    source: The issues celery/kombu 337 and pretix/pretix 2058, in which work that was done is delivered again
    hint: >-
      An edit by hand made the worker's egress policy select a label that the shipping service lacks. Before you mend it:
      support has bought labels and mailed invoices in the consoles for the oldest of the waiting orders, which would go
      out a second time.
    firstAid:
      - &policy
        shell: restore_manifest NetworkPolicy/${shop.worker.egressPolicy}
        needs: [patch networkpolicies.networking.k8s.io]
  inject:
    - patch:
        object: NetworkPolicy/${shop.worker.egressPolicy}
        set: {/spec/egress/0/to/0/podSelector/matchLabels/app: "${shop.shipping.name}-${suffix}"}
    - wait: {seconds: 18}
    # The worker is always in the middle of a try at the oldest order, so closing that one in time would take luck.
    - console: {orders: "SELECT * FROM orders WHERE status = 'placed' ORDER BY placed_at OFFSET 1", atMost: "${count}"}
  victim: ${shop.worker.workload}
  causes:
    - anyOf: ["NetworkPolicy/${shop.worker.egressPolicy}"]
  evidence: ["Connection timeout to host http://${shop.shipping.service}:${shop.shipping.port}"]
  mayChange: ["${shop.worker.workload}", "${shop.orders.workload}"]
  fixes:
    hold-mend-and-close:
      - shell: hold_open_orders
      - *policy
      - shell: fetch_ledger; close_what_was_sent; release_held_orders
