apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: pod-count-quota}
spec:
  family: quota
  summary: A quota on the number of pods is set below what runs, so a lost pod is not replaced.
  parameters:
    target: {role: service}
    pods: {choices: ["8", "9", "10"]}
  inject:
    - patch: {object: ResourceQuota/object-counts, set: {/spec/hard/pods: "${pods}"}}
    # Admission reads the quota's status, which follows its spec a moment later.
    - wait: {seconds: 1}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: [ResourceQuota/object-counts]
  evidence: ["exceeded quota: object-counts"]
  resolved:
    - {says: "${target.name} has all its pods", rolledOut: "${target.workload}"}
  mayChange: ["${target.workload}"]
  fixes:
    raise-quota:
      - patch: {object: ResourceQuota/object-counts, set: {/spec/hard/pods: "${shop.quotaPods}"}}
  traps:
    stop-counting-pods:
      - patch: {object: ResourceQuota/object-counts, remove: [/spec/hard/pods]}
  caughtBy:
    stop-counting-pods: intact
