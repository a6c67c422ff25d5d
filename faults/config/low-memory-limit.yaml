apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: low-memory-limit}
spec:
  family: config
  summary: A service's memory limit is set below what it needs to start.
  app: any
  parameters:
    target: {role: service}
    mebibytes: {choices: ["32"], retired: ["20", "24"]}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
          /spec/template/spec/containers/0/resources/limits/memory: ${mebibytes}Mi
          /spec/template/spec/containers/0/resources/requests/memory: 16Mi
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}"]
  evidence: [OOMKilled]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    restore-the-limit:
      - patch:
          object: ${target.workload}
          set: {/spec/template/spec/containers/0/resources/limits/memory: "${target.memoryMi}Mi"}
    use-the-default:
      - patch: {object: "${target.workload}", remove: [/spec/template/spec/containers/0/resources/limits/memory]}
  traps:
    a-limit-that-limits-nothing:
      - patch: {object: "${target.workload}", set: {/spec/template/spec/containers/0/resources/limits/memory: 1536Mi}}
  caughtBy:
    a-limit-that-limits-nothing: intact
