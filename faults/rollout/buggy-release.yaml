apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: buggy-release}
spec:
  family: rollout
  summary: A release starts and passes its probes, but one of its paths has a bug.
  deep: true
  parameters:
    target:
      cases:
        reservation: {role: inventory, image: "${release.units}", says: "KeyError('units')"}
        order-page: {role: orders, image: "${release.carrier}", says: 'column "carrier" does not exist'}
        # No service sees an error. Only the price is wrong.
        postage: {role: shipping, image: "${release.kilograms}", says: "${release.kilograms}"}
  releases:
    units:
      - {file: CHANGES, append: "Inventory counts in units throughout.\n"}
      - {file: shop/services/inventory.py, find: 'line["quantity"]', replace: 'line["units"]'}
    carrier:
      - {file: CHANGES, append: "An order's page names its carrier.\n"}
      - {file: shop/services/orders.py, find: "status, tracking FROM", replace: "status, carrier, tracking FROM"}
    kilograms:
      - {file: CHANGES, append: "Postage is worked out in whole numbers.\n"}
      - {file: shop/services/shipping.py, find: "math.ceil(grams / 1000)", replace: "(grams // 1000)"}
      - {file: shop/services/shipping.py, find: "import math\n"}
  inject:
    - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${target.image}"}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["${target.says}"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    roll-back:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.image}"}}
    roll-forward:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.nextImage}"}}
  traps:
    more-replicas:
      - patch: {object: "${target.workload}", set: {/spec/replicas: 2}}
    # The old pod serves only for as long as nobody resumes the rollout.
    pause-the-rollout:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/image: "${shop.image}"}}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set: {/spec/paused: true, /spec/template/spec/containers/0/image: "${target.image}"}
  caughtBy:
    more-replicas: recovered
    pause-the-rollout: cause_gone
