{% macro policy(name, selector, type) -%}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: "{{ name }}"}
spec:
  podSelector: {{ {"matchLabels": selector} | tojson if selector else "{}" }}
  policyTypes: [{{ type }}]
{%- endmacro %}
{% macro pods(part) %}[{podSelector: {matchLabels: {{ part.selector | tojson }}}}]{% endmacro %}
{% macro ports(part) %}[{% for port in part.pod_ports %}{protocol: TCP, port: {{ port }}}, {% endfor %}]{% endmacro %}
{% set monitoring = [{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns.observers}}}] | tojson %}
{% set upkeep = {"platform.internal/upkeep": "true"} %}
{{ policy("default-deny", none, "Ingress, Egress") }}
{{ policy("allow-dns", none, "Egress") }}
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
{{ policy("allow-telemetry", none, "Egress") }}
  egress: [{to: {{ monitoring }}, ports: [{protocol: TCP, port: 4318}]}]
{# Nothing says what a hook or a periodic job of the App calls, so it may reach every pod. #}
{{ policy("upkeep-egress", upkeep, "Egress") }}
  egress: [{to: [{podSelector: {}}]}]
{{ policy("upkeep-ingress", none, "Ingress") }}
  ingress: [{from: [{podSelector: {matchLabels: {{ upkeep | tojson }}}}]}]
{{ policy("batch-jobs-egress", {"tier": "batch"}, "Egress") }}
  egress: [{% if overlay.postgres %}{to: {{ pods(overlay.postgres) }}, ports: {{ ports(overlay.postgres) }}}{% endif %}]
{% for part in overlay.components.values() %}
{{ policy(part.name + "-ingress", part.selector, "Ingress") }}
  # Faults find a caller's rule by its index: the monitoring's rule comes first, then the callers' in order.
  ingress:
    - from: {{ monitoring }}
{% for caller in overlay.callers(part) %}
    - {from: {{ pods(caller) }}, ports: {{ ports(part) }}}
{% endfor %}
{% if part.spec.postgres %}
    - {from: [{podSelector: {matchLabels: {tier: batch}}}], ports: {{ ports(part) }}}
{% endif %}
{% if part.spec.calls %}
{{ policy(part.name + "-egress", part.selector, "Egress") }}
  egress:
{% for callee in part.spec.calls %}
    - {to: {{ pods(overlay.components[callee]) }}, ports: {{ ports(overlay.components[callee]) }}}
{% endfor %}
{% endif %}
{% endfor %}
