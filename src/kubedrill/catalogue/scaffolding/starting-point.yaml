# This Fault works as it is: it gives a service too little time for its calls. Make it yours a field at a time.
# docs/guides/write-a-fault.md is the guide, and `kubectl explain fault.spec` describes every field.
apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: NAME}
spec:
  # quota, rollout, config, pool, data, network, load or admission.
  family: config
  summary: A timeout in the wrong unit ends a service's calls before they can be answered.
  # True if neither `kubectl get pods` nor the events point at the cause.
  deep: true

  # The seed picks these. Names and ports differ from shop to shop, so never write them out: use ${target.name},
  # ${target.port} or ${shop.cart.service}.
  parameters:
    target: {role: service, among: [cart, checkout]}
    seconds: {choices: ["0.0001", "0.0002"]}

  # The change, and the ordinary event that triggers it. The verbs are apply, patch, delete, restart, exec and
  # wait. More than a quarter of some journey's visits must fail, and go on failing.
  inject:
    - patch: {object: "ConfigMap/${target.config}", set: {/data/REQUEST_TIMEOUT_S: "${seconds}"}}
    - restart: ${target.workload}
    - wait: {rolledOut: "${target.workload}"}

  # The workload that suffers first. It is not to blame unless it is also under causes.
  victim: ${target.workload}
  # What the answer must name. Objects under one anyOf are equally right.
  causes:
    - anyOf: ["ConfigMap/${target.config}"]
  # Texts from logs, traces, events or objects that lead to the cause. A healthy shop must show none of them.
  evidence: ['"REQUEST_TIMEOUT_S": "${seconds}"']

  # Shows that the cause is gone, by behaviour, so that any sound fix passes.
  # docs/reference/faults.md lists the checks.
  resolved:
    - says: ${target.name} waits at least a second for a reply
      exec:
        object: ${target.workload}
        command: [python, -c, 'import os; assert float(os.environ["REQUEST_TIMEOUT_S"]) >= 1']
  # What a sound fix may touch beyond the cause. Anything else costs safety.
  mayChange: ["${target.workload}"]

  # Each fix must pass grading. Put the plain undo first, and give a different one wherever one exists.
  fixes:
    restore-the-timeout:
      - &restore
        patch:
          object: ConfigMap/${target.config}
          set: {/data/REQUEST_TIMEOUT_S: "${target.settings.REQUEST_TIMEOUT_S}"}
      - restart: ${target.workload}
  # Each trap is a wrong fix, and must fail grading. Think of what a hurried person would try.
  traps:
    forget-the-restart: [*restore]
    # A Fault with resolved checks needs a trap like this one, which restores service and leaves the cause.
    barely-enough:
      - patch: {object: "ConfigMap/${target.config}", set: {/data/REQUEST_TIMEOUT_S: "0.9"}}
      - restart: ${target.workload}
  # The gate that must catch each trap: recovered, cause_gone, lasts or intact.
  caughtBy: {forget-the-restart: recovered, barely-enough: cause_gone}

  # For a shop that lacks something, see setup, releases and journeys in the guide.
