apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: unmatched-node-selector}
spec:
  family: quota
  summary: A service asks for a kind of node that the cluster does not have.
  app: any
  parameters:
    target: {role: service}
    pool: {choices: [high-memory, ssd, spot, dedicated]}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/nodeSelector: {node.internal/pool: "${pool}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["didn't match Pod's node affinity/selector"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    drop-the-selector:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/nodeSelector]}
    make-it-a-preference:
      - patch:
          object: ${target.workload}
          set:
            /spec/template/spec/affinity:
              nodeAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                  - weight: 50
                    preference: {matchExpressions: [{key: node.internal/pool, operator: In, values: ["${pool}"]}]}
          remove: [/spec/template/spec/nodeSelector]
  traps:
    tolerate-everything:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/tolerations: [{operator: Exists}]}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/nodeSelector]}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/nodeSelector: {node.internal/pool: "${pool}"}
  caughtBy:
    tolerate-everything: recovered
    surge-past-it: cause_gone
