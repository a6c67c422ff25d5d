apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: preempted-service}
spec:
  family: quota
  summary: A job with a high priority will not share a node with a service, and takes its place.
  parameters:
    target: {role: service}
    name: {choices: [quarter-close, audit-extract, tax-filing]}
  setup:
    # A rule that matches nothing. The scheduler holds a preempted place only against pods that have some such rule,
    # so without it the service's next pod would take the place back.
    - patch:
        object: ${target.workload}
        set:
          /spec/template/spec/affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {labelSelector: {matchLabels: {tier: load-test}}, topologyKey: kubernetes.io/hostname}
  inject:
    - apply:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${name}", labels: {app: "${name}", tier: batch}}
        spec:
          replicas: 1
          selector: {matchLabels: {app: "${name}"}}
          template:
            metadata: {labels: {app: "${name}", tier: batch}}
            spec:
              priorityClassName: business-critical
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    # Every node has the same value of this label, so it works on any number of them.
                    - {labelSelector: {matchLabels: {app: "${target.name}"}}, topologyKey: kubernetes.io/os}
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 1
              containers:
                - name: report
                  image: ${shop.image}
                  command: [python, -m, shop.reports, sales]
                  envFrom: [{configMapRef: {name: reporting-settings}}, {secretRef: {name: db-reports}}]
  victim: ${target.workload}
  causes:
    - anyOf: ["Deployment/${name}"]
  evidence: [Preempted]
  resolved:
    - {says: "${target.name} has all its pods", rolledOut: "${target.workload}"}
  mayChange: ["${target.workload}"]
  fixes:
    remove-it:
      - delete: {object: "Deployment/${name}"}
    let-them-share:
      - patch: {object: "Deployment/${name}", remove: [/spec/template/spec/affinity]}
  traps:
    # An equal does not preempt.
    match-its-priority:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/priorityClassName: business-critical}}
