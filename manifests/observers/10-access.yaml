# These objects are owned by the namespace, so that they are garbage-collected with it.
{% for account, role in [("monitoring", "platform-node-metrics"), ("responder", "platform-cluster-reader")] %}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ ns.observers }}-{{ account }}
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: {{ ns.observers }}, uid: "{{ namespace_uid }}"}]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ role }}}
subjects: [{kind: ServiceAccount, name: {{ account }}, namespace: {{ ns.observers }}}]
{% endfor %}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ ns.observers }}-responder
  namespace: kube-system
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: {{ ns.observers }}, uid: "{{ namespace_uid }}"}]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: platform-dns-reader}
subjects: [{kind: ServiceAccount, name: responder, namespace: {{ ns.observers }}}]
---
# A list of namespaces is cluster-scoped even when it selects one name, so the shop's own RoleBinding cannot allow it.
{% for kind in ("ClusterRole", "ClusterRoleBinding") %}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ kind }}
metadata:
  name: {{ ns.observers }}-namespace
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: {{ ns.observers }}, uid: "{{ namespace_uid }}"}]
{% if kind == "ClusterRole" %}
rules: [{apiGroups: [""], resources: [namespaces], resourceNames: [{{ ns.shop }}], verbs: [list, watch]}]
---
{% else %}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ ns.observers }}-namespace}
subjects: [{kind: ServiceAccount, name: responder, namespace: {{ ns.observers }}}]
{% endif %}
{% endfor %}
