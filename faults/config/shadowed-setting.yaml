apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: shadowed-setting}
spec:
  family: config
  summary: A variable on a workload overrides the right database name in its ConfigMap.
  deep: true
  parameters:
    target: {role: service, among: [catalogue, inventory, payment, orders, worker]}
    copy: {choices: [staging, loadtest, restore, v2]}
  inject:
    - patch:
        object: ${target.workload}
        set: {/spec/template/spec/containers/0/env/-: {name: DB_NAME, value: "${shop.database}_${copy}"}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ['database "${shop.database}_${copy}" does not exist']
  resolved:
    - says: ${target.name} uses the shop's database
      exec: {object: "${target.workload}", command: [sh, -c, 'test "$DB_NAME" = ${shop.database}']}
  referenceFix: remove-the-variable
  fixes:
    remove-the-variable:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/containers/0/env/5]}
    correct-the-variable:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/env/5/value: "${shop.database}"}}
  traps:
    set-it-in-the-configmap:
      - patch: {object: "ConfigMap/${target.config}", set: {/data/DB_NAME: "${shop.database}"}}
      - restart: ${target.workload}
    # The old pod serves only for as long as nobody resumes the rollout.
    pause-the-rollout:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/env/5/value: "${shop.database}"}}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set: {/spec/paused: true, /spec/template/spec/containers/0/env/5/value: "${shop.database}_${copy}"}
  caughtBy:
    set-it-in-the-configmap: recovered
    pause-the-rollout: intact
