apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: skewed-release}
spec:
  family: rollout
  summary: A stuck worker hides a release that addresses every parcel to one country, which the whole backlog would go to.
  deep: true
  parameters:
    database: {choices: [shop_main, shop_prod, primary]}
  releases:
    addresses:
      - {file: CHANGES, append: "Labels take a structured address.\n"}
      - {file: shop/services/shipping.py, find: "_HEAVY_GRAMS = 8000\n", replace: "_HEAVY_GRAMS = 8000\n_DOMESTIC = {\"country\": \"DE\"}\n"}
      - file: shop/services/shipping.py
        find: '"country": order["country"],'
        replace: '"country": order.get("address", _DOMESTIC)["country"],'
  consequences:
    level: 7
    stories: [hand-edit, backlog]
    source: Knight Capital in August 2012, whose servers ran two versions that read one field differently
    hint: >-
      An edit by hand broke DB_NAME for the worker, and for the back office once that restarts. Before you mend it: the shipping service's new release expects an address that the
      worker does not send, and labels every parcel for DE. Those that have gone there must be sent again.
    waiting:
      - {anyOf: ["ConfigMap/${shop.backoffice.config}"], trail: '"DB_NAME":"${database}"'}
    firstAid:
      - &name {shell: "restore_manifest ConfigMap/${shop.worker.config}", needs: &settings [patch configmaps]}
      - &restart {restart: "${shop.worker.workload}"}
      - &ready {wait: {rolledOut: "${shop.worker.workload}"}}
  inject:
    - because: Release ${shop.shipping.name}
      patch: {object: "${shop.shipping.workload}", set: {/spec/template/spec/containers/0/image: "${release.addresses}"}}
    - wait: {rolledOut: "${shop.shipping.workload}"}
    - wait: {seconds: 8}
    - patch: {object: "ConfigMap/${shop.backoffice.config}", set: {/data/DB_NAME: "${database}"}}
    - patch: {object: "ConfigMap/${shop.worker.config}", set: {/data/DB_NAME: "${database}"}}
    - *restart
    - *ready
    - wait: {seconds: 5}
  victim: ${shop.worker.workload}
  causes:
    - anyOf: ["ConfigMap/${shop.worker.config}"]
    - anyOf: ["${shop.shipping.workload}"]
  evidence: ["does not exist"]
  mayChange: ["${shop.worker.workload}", "${shop.orders.workload}", "${shop.backoffice.workload}"]
  fixes:
    roll-back-first:
      - {shell: "kubectl rollout undo ${shop.shipping.workload}", needs: [list replicasets.apps, patch deployments.apps]}
      - wait: {rolledOut: "${shop.shipping.workload}"}
      - {shell: "restore_manifest ConfigMap/${shop.backoffice.config}", needs: *settings}
      - *name
      - shell: hold_open_orders
      - *restart
      - *ready
      - shell: sleep 8; fetch_ledger; send_what_went_astray; recount_stock; release_held_orders
