apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: no-replicas}
spec:
  family: rollout
  summary: A service is scaled to zero.
  app: any
  parameters:
    target: {role: service}
  inject:
    - patch: {object: "${target.workload}", set: {/spec/replicas: 0}}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["Scaled down replica set ${target.name}-"]
  resolved:
    - {says: "${target.name} has pods, and all are ready", rolledOut: "${target.workload}"}
  fixes:
    scale-it-up:
      - patch: {object: "${target.workload}", set: {/spec/replicas: "${target.replicas}"}}
  traps:
    # An autoscaler takes zero replicas to mean that it should keep out.
    add-an-autoscaler:
      - apply:
          apiVersion: autoscaling/v2
          kind: HorizontalPodAutoscaler
          metadata: {name: "${target.name}"}
          spec:
            scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "${target.name}"}
            minReplicas: 1
            maxReplicas: 3
    # It serves, but nothing would replace it.
    start-a-bare-pod:
      - apply:
          apiVersion: v1
          kind: Pod
          metadata: {name: "${target.name}-by-hand", labels: "${target.podLabels}"}
          spec: ${target.podSpec}
  caughtBy:
    add-an-autoscaler: recovered
    start-a-bare-pod: cause_gone
