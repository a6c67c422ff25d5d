apiVersion: v1
kind: ResourceQuota
metadata:
  name: "{{ shop.spec.quota }}"
spec:
  hard:
    limits.memory: {{ shop.quota_mi }}Mi
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: "{{ shop.spec.named('object-counts') }}"
spec:
  hard:
    pods: "{{ shop.quota_pods }}"
    services: "30"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: "{{ shop.spec.named('storage-budget') }}"
spec:
  hard:
    persistentvolumeclaims: "6"
    requests.storage: 10Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: "{{ shop.spec.named('container-defaults') }}"
spec:
  limits:
    - type: Container
      default: {cpu: 500m, memory: 128Mi}
      defaultRequest: {cpu: 5m, memory: 32Mi}
