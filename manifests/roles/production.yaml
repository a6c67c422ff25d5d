# This is the role of `--access production`. Copy it to write your own.
#
# It reads no Secret and enters no pod. It starts no pod of its own either, since one could mount a Secret, and it
# cannot change the datastores' StatefulSets. Each kind is named, since a wildcard with `get` would allow pods/exec.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: production}
rules:
  - apiGroups: ["", apps, batch, autoscaling, policy, networking.k8s.io, rbac.authorization.k8s.io, discovery.k8s.io, events.k8s.io]
    resources:
      [namespaces, pods, pods/log, events, services, endpoints, endpointslices, configmaps, serviceaccounts,
       persistentvolumeclaims, resourcequotas, limitranges, replicationcontrollers, deployments, deployments/scale,
       replicasets, statefulsets, daemonsets, controllerrevisions, jobs, cronjobs, horizontalpodautoscalers,
       poddisruptionbudgets, networkpolicies, ingresses, roles, rolebindings]
    verbs: [get, list, watch]
  - apiGroups: ["", autoscaling, policy, networking.k8s.io]
    resources: [configmaps, services, horizontalpodautoscalers, poddisruptionbudgets, networkpolicies]
    verbs: [create, update, patch, delete]
  - apiGroups: ["", apps, batch]
    resources: [deployments, deployments/scale, jobs, cronjobs, resourcequotas, limitranges]
    verbs: [update, patch]
  - apiGroups: ["", apps, batch]
    resources: [pods, replicasets, deployments, jobs, cronjobs]
    verbs: [delete]
  - {apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews], verbs: [create]}
