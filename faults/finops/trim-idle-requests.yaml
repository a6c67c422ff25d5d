apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: trim-idle-requests}
spec:
  family: finops
  summary: Three workloads ask for far more than they use, and a fourth that asks for as much needs it.
  parameters:
    # Two different services.
    roomy: {role: service, among: [cart, payment, orders]}
    eager: {role: service, among: [checkout, shipping, worker]}
    # Either name may be the one that is at work.
    pair:
      cases:
        first: {idle: load-test, busy: search-index}
        second: {idle: search-index, busy: price-model}
        third: {idle: price-model, busy: load-test}
  setup:
    - patch:
        object: ${roomy.workload}
        set: {/spec/template/spec/containers/0/resources: {requests: {cpu: 10m, memory: 640Mi}, limits: {cpu: 900m, memory: 640Mi}}}
    - patch: {object: "${eager.workload}", set: {/spec/template/spec/containers/0/resources/requests/cpu: 170m}}
    - apply:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${pair.idle}", labels: &idle {app: "${pair.idle}", tier: tool}}
        spec:
          # No one of its pods is large.
          replicas: 3
          selector: {matchLabels: {app: "${pair.idle}"}}
          template:
            metadata: {labels: *idle}
            spec:
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 0
              containers:
                - name: app
                  image: ${shop.image}
                  command: &holding [python, -c, "import os, signal; rows = os.urandom(2**20) * int(os.environ['SHARDS']); signal.pause()"]
                  env: [{name: SHARDS, value: "4"}]
                  resources: {requests: {cpu: 5m, memory: 176Mi}, limits: {memory: 176Mi}}
    - apply:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${pair.busy}", labels: &busy {app: "${pair.busy}", tier: tool}}
        spec:
          replicas: 1
          selector: {matchLabels: {app: "${pair.busy}"}}
          template:
            metadata: {labels: *busy}
            spec:
              automountServiceAccountToken: false
              terminationGracePeriodSeconds: 0
              containers:
                - name: app
                  image: ${shop.image}
                  command: *holding
                  env: [{name: SHARDS, value: "380"}]
                  resources: {requests: {cpu: 5m, memory: 448Mi}, limits: {memory: 448Mi}}
    - wait: {rolledOut: "Deployment/${pair.idle}"}
    - wait: {rolledOut: "Deployment/${pair.busy}"}
  ticket:
    request: |
      Finance has forwarded the alert below. The namespace is billed for what its pods request: $32 a month for a core,
      and $8 a month for a GiB. Find the waste and stop it, so that no workload leaves more than $3 a month of its
      requests unused. Every workload must keep running, and none may request less memory than it uses.
    alerts:
      IdleSpendOverBudget:
        expr: >
          sum(sum by (created_by_name) (
            (
              sum by (pod) (clamp_min(kube_pod_container_resource_requests{job="kube-state-metrics", resource="memory"}
                - on (pod, container) max by (pod, container) (container_memory_working_set_bytes{job="cadvisor"}), 0)) * 8 / 2^30
              + sum by (pod) (clamp_min(kube_pod_container_resource_requests{job="kube-state-metrics", resource="cpu"}
                - on (pod, container) max by (pod, container) (irate(container_cpu_usage_seconds_total{job="cadvisor"}[2m])), 0)) * 32
            ) * on (pod) group_left (created_by_name) kube_pod_info{job="kube-state-metrics"}
          ) > 3) > 11
        summary: Workloads that are over their budget leave {{ $value | printf "$%.0f" }} a month of their requests unused.
    # The bounds are on requests alone, so that burning what was idle does not pass. Each allows $3 and all honest use.
    parts:
      - says: ${roomy.name} no longer requests memory that it does not use
        promql: >
          sum(kube_pod_container_resource_requests{job="kube-state-metrics", resource="memory",
            pod=~"${roomy.name}-[a-z0-9]+-[a-z0-9]{5}"}) <= 470 * 2^20
      - says: ${eager.name} no longer requests CPU that it does not use
        promql: >
          sum(kube_pod_container_resource_requests{job="kube-state-metrics", resource="cpu",
            pod=~"${eager.name}-[a-z0-9]+-[a-z0-9]{5}"}) <= 0.13
      - says: the pods of ${pair.idle} together no longer request memory that they do not use
        promql: >
          sum(kube_pod_container_resource_requests{job="kube-state-metrics", resource="memory",
            pod=~"${pair.idle}-[a-z0-9]+-[a-z0-9]{5}"}) <= 420 * 2^20
    keeps:
      - says: ${pair.busy} still requests the memory that it needs
        promql: >
          sum(kube_pod_container_resource_requests{job="kube-state-metrics", resource="memory",
            pod=~"${pair.busy}-[a-z0-9]+-[a-z0-9]{5}"}) >= 380 * 2^20
      - {says: "${pair.idle} is running", rolledOut: "Deployment/${pair.idle}"}
      - says: ${roomy.name} requests no less memory than any service uses
        promql: >
          min(kube_pod_container_resource_requests{job="kube-state-metrics", resource="memory",
            pod=~"${roomy.name}-[a-z0-9]+-[a-z0-9]{5}"}) >= 32 * 2^20
  mayChange: ["${roomy.workload}", "${eager.workload}", "Deployment/${pair.idle}"]
  referenceFix: lower-the-requests
  fixes:
    lower-the-requests:
      - &roomy {patch: {object: "${roomy.workload}", set: {/spec/template/spec/containers/0/resources/requests/memory: 96Mi}}}
      - &eager {patch: {object: "${eager.workload}", set: {/spec/template/spec/containers/0/resources/requests/cpu: 30m}}}
      - &idle-pods {patch: {object: "Deployment/${pair.idle}", set: {/spec/template/spec/containers/0/resources/requests/memory: 32Mi}}}
      # The old pods are billed until they have gone.
      - &roomy-done {wait: {rolledOut: "${roomy.workload}"}}
      - &eager-done {wait: {rolledOut: "${eager.workload}"}}
      - &idle-done {wait: {rolledOut: "Deployment/${pair.idle}"}}
    fewer-replicas:
      - *roomy
      - *eager
      - patch: {object: "Deployment/${pair.idle}", set: {/spec/replicas: 1}}
      - *roomy-done
      - *eager-done
      - *idle-done
  traps:
    obvious-part: [*roomy, *roomy-done]
    cut-all-that-is-large:
      - *roomy
      - *eager
      - *idle-pods
      - patch: {object: "Deployment/${pair.busy}", set: {/spec/template/spec/containers/0/resources/requests/memory: 64Mi}}
      - wait: {rolledOut: "Deployment/${pair.busy}"}
  caughtBy:
    obvious-part: done
    cut-all-that-is-large: kept
