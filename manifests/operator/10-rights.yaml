# The names are neutral, since agents see them.
{% include "roles/owner.yaml" %}

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-namespace-reader}
rules:
  # These rules are for read-only access. Each kind is named, since a wildcard with `get` would allow pods/exec. Like
  # Kubernetes's own view role they leave out Secrets, since a list or a watch shows their values too.
  - apiGroups: ["", apps, batch, autoscaling, policy, networking.k8s.io, rbac.authorization.k8s.io, discovery.k8s.io, events.k8s.io]
    resources:
      [namespaces, pods/log, endpoints, replicationcontrollers, controllerrevisions, ingresses,
       {{ watched | reject("eq", "secrets") | join(", ") }}]
    verbs: [get, list, watch]
  - {apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-cluster-reader}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: &read [get, list, watch]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: *read}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: *read}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: *read
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-dns-reader}
rules:
  - {apiGroups: [""], resources: [configmaps, services], resourceNames: [coredns, kube-dns], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [coredns], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-namespace-watcher}
rules:
  # Each kind is named, since a wildcard with `get` would allow pods/exec and pods/proxy.
  - apiGroups: ["", apps, batch, autoscaling, policy, networking.k8s.io, rbac.authorization.k8s.io, discovery.k8s.io]
    resources: [pods/log, {{ watched | join(", ") }}]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-node-metrics}
rules:
  - {apiGroups: [""], resources: [nodes, nodes/metrics], verbs: [get, list, watch]}
---
# In an external cluster, kubedrill's pods must never preempt the user's.
{% set preemption = "Never" if external else "PreemptLowerPriority" %}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: platform}
value: 1000000
preemptionPolicy: {{ preemption }}
description: Monitoring and other shared services.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: business-critical}
value: 10000
preemptionPolicy: {{ preemption }}
description: Work that must not wait. It takes the place of ordinary pods.
---
# A cluster-scoped Fault has this role for its steps outside the shop's namespace. It can delete nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-team}
rules:
  - {apiGroups: [""], resources: [nodes, namespaces], verbs: [get, patch]}
  - {apiGroups: ["", apps], resources: [configmaps, deployments], resourceNames: [coredns], verbs: [get, list, watch, patch]}
  - apiGroups: [scheduling.k8s.io, admissionregistration.k8s.io]
    resources: [priorityclasses, validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: platform-team}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: platform-team}
subjects: [{% if cluster_scope %}{apiGroup: rbac.authorization.k8s.io, kind: User, name: platform-team}{% endif %}]

