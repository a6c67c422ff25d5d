apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: missing-claim}
spec:
  family: data
  summary: A service is rolled out with a volume whose claim was never made.
  parameters:
    target: {role: service}
    use: {choices: [cache, uploads, exports]}
  inject:
    - patch:
        object: ${target.workload}
        set:
          /spec/strategy/rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
          /spec/template/spec/volumes: [{name: "${use}", persistentVolumeClaim: {claimName: "${target.name}-${use}"}}]
          /spec/template/spec/containers/0/volumeMounts: [{name: "${use}", mountPath: "/var/${use}"}]
  victim: ${target.workload}
  causes:
    - anyOf: ["${target.workload}", "PersistentVolumeClaim/${target.name}-${use}"]
  evidence: ['persistentvolumeclaim \"${target.name}-${use}\" not found']
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  mayChange: [ResourceQuota/storage-budget]
  fixes:
    drop-the-volume:
      - patch:
          object: ${target.workload}
          remove: [/spec/template/spec/volumes, /spec/template/spec/containers/0/volumeMounts]
    make-the-claim:
      - &room
        patch: {object: ResourceQuota/storage-budget, set: {/spec/hard/persistentvolumeclaims: "7"}}
      - apply:
          &claim
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: "${target.name}-${use}"}
          spec: &size {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  traps:
    a-class-that-does-not-exist:
      - *room
      - apply: {<<: *claim, spec: {<<: *size, storageClassName: fast}}
