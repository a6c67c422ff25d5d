apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "{{ shop.spec.named('default-deny') }}"
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "{{ shop.spec.named('allow-dns') }}"
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "{{ shop.spec.named('allow-telemetry') }}"
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.observers }}}}
      ports: [{protocol: TCP, port: 4318}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "{{ shop.spec.named('batch-jobs-egress') }}"
spec:
  podSelector: {matchLabels: {tier: batch}}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: {matchLabels: {app: "{{ shop['postgres'].name }}"}}
      ports: [{protocol: TCP, port: {{ shop['postgres'].port }}}]
{% for part in shop.all() %}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ part.ingress_policy }}
spec:
  podSelector: {matchLabels: {app: "{{ part.name }}"}}
  policyTypes: [Ingress]
  # Faults find a caller's rule by its index: the monitoring's rule comes first, then the callers' in order.
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.observers }}}}
      ports: [{protocol: TCP, port: {{ part.port }}}]
{% for caller in shop.callers(part.role) %}
    - from:
        - podSelector: {matchLabels: {app: "{{ caller.name }}"}}
      ports: [{protocol: TCP, port: {{ part.port }}}]
{% endfor %}
{% if part.role == "postgres" %}
    - from:
        - podSelector: {matchLabels: {tier: batch}}
      ports: [{protocol: TCP, port: {{ part.port }}}]
{% endif %}
{% if shop.callees(part.role) %}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ part.egress_policy }}
spec:
  podSelector: {matchLabels: {app: "{{ part.name }}"}}
  policyTypes: [Egress]
  egress:
{% for callee in shop.callees(part.role) %}
    - to:
        - podSelector: {matchLabels: {app: "{{ callee.name }}"}}
      ports: [{protocol: TCP, port: {{ callee.port }}}]
{% endfor %}
{% endif %}
{% endfor %}
