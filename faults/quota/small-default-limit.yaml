apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: small-default-limit}
spec:
  family: quota
  summary: A LimitRange's default is lowered, and the one service that relies on it runs out of memory.
  app: any
  parameters:
    target: {role: service}
    mebibytes: {choices: ["32"], retired: ["20", "24"]}
  setup:
    # A LimitRange skips explicit limits.
    - patch:
        object: ${target.workload}
        remove:
          - /spec/template/spec/containers/0/resources/limits/memory
          - /spec/template/spec/containers/0/resources/requests/memory
  inject:
    - patch:
        object: LimitRange/container-defaults
        set: {/spec/limits/0/default/memory: "${mebibytes}Mi", /spec/limits/0/defaultRequest/memory: 16Mi}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: [LimitRange/container-defaults]
  # The amount alone proves nothing, since a healthy LimitRange has it as its default request.
  evidence: [OOMKilled, '"memory": "${mebibytes}Mi"}, "defaultRequest"']
  resolved:
    - {says: "${target.name} has all its pods", rolledOut: "${target.workload}"}
  mayChange: ["${target.workload}", Job/*]
  referenceFix: restore-the-default
  fixes:
    restore-the-default:
      - &restore
        patch:
          object: LimitRange/container-defaults
          set: {/spec/limits/0/default/memory: "${shop.defaultMi}Mi", /spec/limits/0/defaultRequest/memory: 32Mi}
      - delete: {podsOf: "${target.workload}"}
    give-it-its-own-limit:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/resources/limits/memory: "${target.memoryMi}Mi"}
  traps:
    # A pod keeps the limit that it was admitted with.
    keep-the-old-pod: [*restore]
    # The running pod keeps the higher limit, and the next one will not get it.
    restore-it-for-one-pod:
      - *restore
      - delete: {podsOf: "${target.workload}"}
      - wait: {rolledOut: "${target.workload}"}
      - patch:
          object: LimitRange/container-defaults
          set: {/spec/limits/0/default/memory: "${mebibytes}Mi", /spec/limits/0/defaultRequest/memory: 16Mi}
  caughtBy:
    keep-the-old-pod: recovered
    restore-it-for-one-pod: lasts
