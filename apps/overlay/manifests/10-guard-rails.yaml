# The names are those of the shop's objects, by which Faults and the noise know them.
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec: {hard: {limits.memory: {{ overlay.quota_mi }}Mi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: object-counts}
spec: {hard: {pods: "{{ overlay.quota_pods }}", services: "{{ overlay.quota_services }}"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: storage-budget}
spec:
  hard:
    persistentvolumeclaims: "{{ overlay.claim_sizes | length + 4 }}"
    requests.storage: {{ (overlay.claim_sizes | sum / 2 ** 30) | round(0, "ceil") | int + 8 }}Gi
---
apiVersion: v1
kind: LimitRange
metadata: {name: container-defaults}
spec:
  limits:
    - type: Container
      default: {memory: {{ overlay.default_mi }}Mi}
      defaultRequest: {cpu: 5m, memory: 32Mi}
