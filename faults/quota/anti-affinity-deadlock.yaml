apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: anti-affinity-deadlock}
spec:
  family: quota
  summary: A rule meant to spread a service's replicas keeps it off every node that runs any service.
  app: any
  parameters:
    target: {role: service}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - &apart {labelSelector: {matchExpressions: [{key: app, operator: Exists}]}, topologyKey: kubernetes.io/hostname}
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: ["didn't match pod anti-affinity rules"]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    drop-the-rule:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/affinity]}
    make-it-a-preference:
      - patch:
          object: ${target.workload}
          set:
            /spec/template/spec/affinity/podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: *apart}]
  traps:
    more-replicas:
      - patch: {object: "${target.workload}", set: {/spec/replicas: 3}}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    surge-past-it:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/affinity]}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: ${target.workload}
          set:
            /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
            /spec/template/spec/affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [*apart]}}
  caughtBy:
    more-replicas: recovered
    surge-past-it: cause_gone
