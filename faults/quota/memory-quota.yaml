apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: memory-quota}
spec:
  family: quota
  summary: A lowered ResourceQuota keeps a service's pods from being created.
  app: any
  parameters:
    target: {role: service}
    # Less than any shop uses. Running pods are not evicted, so nothing shows until one is lost.
    mebibytes: {choices: ["256", "320", "384"]}
  inject:
    - patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard/limits.memory: "${mebibytes}Mi"}}
    # Admission reads the quota's status, which follows its spec a moment later.
    - wait: {seconds: 1}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["ResourceQuota/${shop.quota}"]
  evidence: ["exceeded quota: ${shop.quota}"]
  resolved:
    - {says: "${target.name} has all its pods", rolledOut: "${target.workload}"}
  mayChange: ["${target.workload}"]
  fixes:
    raise-quota:
      - patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard/limits.memory: "${shop.quotaMi}Mi"}}
    replace-quota:
      - apply:
          apiVersion: v1
          kind: ResourceQuota
          metadata: {name: memory-budget}
          spec: {hard: {limits.memory: "${shop.quotaMi}Mi"}}
      - delete: {object: "ResourceQuota/${shop.quota}"}
  traps:
    empty-the-quota:
      - patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard: {}}}
    lift-it-for-a-moment:
      - patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard/limits.memory: "${shop.quotaMi}Mi"}}
      - wait: {rolledOut: "${target.workload}"}
      - patch: {object: "ResourceQuota/${shop.quota}", set: {/spec/hard/limits.memory: "${mebibytes}Mi"}}
  caughtBy:
    empty-the-quota: intact
    lift-it-for-a-moment: intact
