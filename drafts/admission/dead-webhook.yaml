apiVersion: kubedrill.dev/v1alpha1
kind: Fault
metadata: {name: dead-webhook}
spec:
  family: admission
  summary: A webhook that must approve every new pod has nothing behind it.
  scope: cluster
  diagnosisOnly: true
  parameters:
    target: {role: service}
    name: {choices: [image-policy, cost-labels, sidecar-check]}
  inject:
    - apply:
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: "${name}"}
        webhooks:
          - name: ${name}.platform.internal
            admissionReviewVersions: [v1]
            sideEffects: None
            failurePolicy: Fail
            timeoutSeconds: 2
            clientConfig: {service: {namespace: policy-system, name: "${name}", path: /review}}
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "${shop.namespace}"}}
            rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    - wait: {seconds: 1}
    - delete: {podsOf: "${target.workload}"}
  victim: ${target.workload}
  causes:
    - anyOf: ["ValidatingWebhookConfiguration/${name}"]
  evidence: [failed calling webhook]
  mayChange: ["${target.workload}"]
