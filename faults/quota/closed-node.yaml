apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: closed-node}
spec:
  family: quota
  summary: The only node is cordoned or tainted, so a lost pod has nowhere to go.
  scope: cluster
  diagnosisOnly: true
  parameters:
    target: {role: service}
    how:
      cases:
        cordon: {field: unschedulable, value: true, says: node(s) were unschedulable}
        taint:
          field: taints
          value: [{key: node.internal/maintenance, value: kernel-upgrade, effect: NoSchedule}]
          says: had untolerated taint
  inject:
    - patch: {object: "Node/${cluster.node}", set: {"/spec/${how.field}": "${how.value}"}}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["Node/${cluster.node}"]
  evidence: ["${how.says}"]
  mayChange: ["${target.workload}"]
