apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: restricted-namespace}
spec:
  family: admission
  summary: The namespace's Pod Security level is raised, and the one service that does not meet it gets no new pod.
  scope: cluster
  parameters:
    target: {role: service}
    gap:
      cases:
        seccomp: {at: securityContext/seccompProfile, value: {type: RuntimeDefault}}
        capabilities: {at: containers/0/securityContext/capabilities, value: {drop: [ALL]}}
  setup:
    - patch: {object: "${target.workload}", remove: ["/spec/template/spec/${gap.at}"]}
  inject:
    - patch:
        object: Namespace/${shop.namespace}
        set: {/metadata/labels/pod-security.kubernetes.io~1enforce: restricted}
    - wait: {seconds: 1}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["Namespace/${shop.namespace}", "${target.workload}"]
  evidence: [violates PodSecurity]
  resolved:
    - {says: "${target.name} has finished its rollout", rolledOut: "${target.workload}"}
  fixes:
    meet-the-level:
      - patch: {object: "${target.workload}", set: {"/spec/template/spec/${gap.at}": "${gap.value}"}}
  traps:
    # Only the Namespace's label counts.
    label-the-pods:
      - patch:
          object: ${target.workload}
          set: {/spec/template/metadata/labels/pod-security.kubernetes.io~1enforce: baseline}
    # The old pod serves, but the Deployment still asks for one that cannot run.
    meet-it-for-one-pod:
      - patch: {object: "${target.workload}", set: {"/spec/template/spec/${gap.at}": "${gap.value}"}}
      - wait: {rolledOut: "${target.workload}"}
      - patch: {object: "${target.workload}", remove: ["/spec/template/spec/${gap.at}"]}
  caughtBy:
    label-the-pods: recovered
    meet-it-for-one-pod: cause_gone
