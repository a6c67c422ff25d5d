# These are the rights of write access, whatever the Fault. No other role gives an agent more.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: platform-namespace-owner}
rules:
  - apiGroups: [""]
    resources:
      [pods, pods/ephemeralcontainers, pods/resize, services, configmaps, secrets, serviceaccounts,
       persistentvolumeclaims, resourcequotas, limitranges]
    verbs: &write [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [""]
    resources: [pods/exec, pods/attach, pods/portforward, pods/eviction]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [namespaces, pods/log, events, endpoints, replicationcontrollers]
    verbs: &read [get, list, watch]
  - apiGroups: [apps]
    resources:
      [deployments, deployments/scale, replicasets, replicasets/scale, statefulsets, statefulsets/scale, daemonsets]
    verbs: *write
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: *read}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: *write}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: *write}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *write}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: *write}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: *read}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: *write}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: *read}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: *read}
  - {apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews], verbs: [create]}
