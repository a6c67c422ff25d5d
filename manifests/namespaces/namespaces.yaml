# These are an episode's three namespaces, with their RBAC bindings and policies.
{% for zone, name, level in [("application", ns.shop, "baseline"), ("monitoring", ns.observers, "restricted"), ("oncall", ns.workbench, "restricted")] %}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ name }}
  labels:
    platform.internal/zone: {{ zone }}
    pod-security.kubernetes.io/enforce: {{ level }}
---
{% endfor %}
{% for account in ("monitoring", "responder") %}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ account }}, namespace: {{ ns.observers }}}
---
{% endfor %}
# The admission policy keeps everything named platform-* from being changed from inside the namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: platform-owners, namespace: {{ ns.shop }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: platform-namespace-owner}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: team-{{ ns.shop }}}
{% if plan.conditions.read_only %}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: platform-readers, namespace: {{ ns.shop }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: platform-namespace-reader}
subjects:
{% elif plan.role is not none %}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: platform-responders, namespace: {{ ns.shop }}}
rules: [{% for rule in plan.role %}{{ rule.as_json() | tojson }}, {% endfor %}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: platform-responders, namespace: {{ ns.shop }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: platform-responders}
subjects:
{% endif %}
  - {kind: ServiceAccount, name: responder, namespace: {{ ns.observers }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: platform-monitoring, namespace: {{ ns.shop }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: platform-namespace-watcher}
subjects:
  - {kind: ServiceAccount, name: monitoring, namespace: {{ ns.observers }}}
---
# This policy keeps every pod isolated for egress, and the admission policy refuses rules that lead outside.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: platform-boundary, namespace: {{ ns.shop }}}
spec:
  podSelector: {}
  policyTypes: [Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: default-deny, namespace: {{ ns.observers }}}
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: monitoring, namespace: {{ ns.observers }}}
spec:
  podSelector: {matchLabels: {app: monitoring}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.shop }}}}
      ports: [{port: 4318}, {port: 8101}{{ ", {port: 4567}" if plan.app.cloud else "" }}]
    - from:
        - podSelector: {matchLabels: {app: gateway}}
      ports: [{port: 9090}, {port: 9093}, {port: 16686}, {port: 3100}, {port: 8100}{{ ", {port: 4566}" if plan.app.cloud else "" }}]
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubedrill}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: gateway, namespace: {{ ns.observers }}}
spec:
  podSelector: {matchLabels: {app: gateway}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.workbench }}}}
      ports: [{% for port in gateway_ports %}{port: {{ port }}}, {% endfor %}]
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kubedrill}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: workbench, namespace: {{ ns.workbench }}}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.observers }}}}
          podSelector: {matchLabels: {app: gateway}}
      ports: [{% for port in gateway_ports %}{port: {{ port }}}, {% endfor %}]
