# A pipeline plays Episodes as this service account. It cannot write a Fault or an App, so all that it can make run on the
# cluster is an agent, which is confined. It can enter each Episode's workbench: see ../workbench/workbench.yaml.
apiVersion: v1
kind: Namespace
metadata: {name: kubedrill-pipelines}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: pipeline, namespace: kubedrill-pipelines}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kubedrill-pipeline}
rules:
  - {apiGroups: [kubedrill.dev], resources: [episodes, scenarios], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [kubedrill.dev], resources: [faults], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubedrill-pipeline}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubedrill-pipeline}
subjects: [{kind: ServiceAccount, name: pipeline, namespace: kubedrill-pipelines}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: read-output, namespace: kubedrill-pipelines}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: read-output, namespace: kubedrill-pipelines}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: read-output}
subjects: [{kind: ServiceAccount, name: pipeline, namespace: kubedrill-pipelines}]
