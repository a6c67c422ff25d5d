# The agent edits the shop's NetworkPolicies and roles, so those cannot be what confines it. These policies
# refuse what would reach beyond the namespace. Pod Security's baseline level, set on it, refuses host access.
{% macro policy(name, groups, resources, operations) %}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: {{ name }}}
spec: {policyName: {{ name }}, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: {{ name }}}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector: {matchLabels: {platform.internal/zone: application}}
    resourceRules:
      - apiGroups: {{ groups | tojson }}
        apiVersions: ["*"]
        resources: {{ resources | tojson }}
        operations: {{ operations | tojson }}
        scope: Namespaced
{%- endmacro %}
{{ policy("platform-pods", [""], ["pods", "pods/ephemeralcontainers"], ["CREATE", "UPDATE"]) }}
  validations:
{% for list in ("containers", "initContainers", "ephemeralContainers") %}
    - expression: object.spec.?{{ list }}.orValue([]).all(c, c.image.startsWith('{{ images.registry }}/shop/'))
      message: images must come from {{ images.registry }}/shop/
{% endfor %}
    - expression: object.spec.?priority.orValue(0) < 1000000
      message: this priority is reserved for the platform
    - expression: object.spec.?volumes.orValue([]).all(v, !has(v.image))
      message: image volumes are not allowed
{% if external %}
    - expression: object.spec.?priority.orValue(0) <= 0 || object.spec.?preemptionPolicy.orValue('') == 'Never'
      message: pods here may not take the place of others
{% endif %}
---
{{ policy("platform-services", [""], ["services"], ["CREATE", "UPDATE"]) }}
  validations:
    # The gateway and the load generator connect to the frontend by name, and an ExternalName could send them anywhere.
    - expression: object.spec.type == 'ClusterIP' && size(object.spec.?externalIPs.orValue([])) == 0
      message: Services must be of type ClusterIP, with no external addresses
---
{{ policy("platform-egress", ["networking.k8s.io"], ["networkpolicies"], ["CREATE", "UPDATE"]) }}
  validations:
    - expression: >
        object.spec.?egress.orValue([]).all(rule,
          size(rule.?to.orValue([])) > 0 && rule.to.all(peer, !has(peer.ipBlock)))
      message: each egress rule must select pods or namespaces, since traffic may not leave the cluster
    # Another shop's agent may open that shop's ingress, so only egress rules can keep two episodes apart.
    - expression: >
        object.spec.?egress.orValue([]).all(rule, rule.?to.orValue([]).all(peer, !has(peer.namespaceSelector)
          || peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('')
             in [request.namespace, request.namespace.replace('shop-', 'monitoring-'), 'kube-system']))
      message: >-
        an egress rule may select only this namespace, its monitoring or kube-system,
        by matchLabels on kubernetes.io/metadata.name
{% if external %}
    # An external cluster's kube-system may hold anything, and kubedrill may not add a policy to it.
    - expression: >
        object.spec.?egress.orValue([]).all(rule, rule.?to.orValue([]).all(peer,
          peer.?namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') != 'kube-system'
          || peer.?podSelector.?matchLabels[?'k8s-app'].orValue('') == 'kube-dns'))
      message: "in kube-system an egress rule may select only the pods with k8s-app: kube-dns"
{% endif %}
---
{{ policy("platform-objects", ["networking.k8s.io", "rbac.authorization.k8s.io"], ["networkpolicies", "rolebindings"], ["UPDATE", "DELETE"]) }}
  validations:
    - expression: >
        !oldObject.metadata.name.startsWith('platform-')
        || request.userInfo.groups.exists(g, g in ['system:serviceaccounts:kube-system', 'system:serviceaccounts:kubedrill'])
      message: objects named platform-* belong to the platform team
---
{{ policy("platform-accounts", ["*"], ["*/*"], ["*"]) }}
    # Most writes are to these, and each costs a conversion. Nobody in the namespace has the right to grant them.
    excludeResourceRules:
      - apiGroups: ["", apps, discovery.k8s.io, events.k8s.io]
        apiVersions: ["*"]
        resources: ["*/status", events, endpoints, endpointslices]
        operations: ["*"]
  validations:
    - expression: "!(('system:serviceaccounts:' + request.namespace) in request.userInfo.groups)"
      message: an application's service accounts may only read
---
{{ policy("platform-bindings", ["rbac.authorization.k8s.io"], ["rolebindings"], ["CREATE", "UPDATE"]) }}
  validations:
    - expression: >
        'system:serviceaccounts:kubedrill' in request.userInfo.groups
        || object.?subjects.orValue([]).all(s, s.kind == 'ServiceAccount'
             ? s.?namespace.orValue('') in ['', request.namespace] : !s.name.startsWith('system:'))
      message: rights in this namespace may not go to system users or to service accounts of other namespaces
{% if not external %}
---
# A shop's policy may select any pod of kube-system, so DNS guards its own ingress. System pods on the
# host's network are outside NetworkPolicy; selectors do not open the way to them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: dns-only, namespace: kube-system}
spec:
  podSelector: {matchLabels: {k8s-app: kube-dns}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
{% endif %}
