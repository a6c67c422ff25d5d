{% import "manifests/parts.j2" as parts %}
{% set part = shop["valkey"] %}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ part.config }}
data:
  valkey.conf: |
    port {{ part.port }}
    protected-mode no
    dir /data
    appendonly yes
    appendfsync no
    save ""
    maxmemory {{ part.memory_mi // 2 }}mb
    maxmemory-policy noeviction
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ part.claim }}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: "{{ part.name }}"
  labels: {app: "{{ part.name }}", tier: data}
spec:
  replicas: 1
  serviceName: "{{ part.name }}"
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: "{{ part.name }}"}}
  template:
    metadata:
      labels: {app: "{{ part.name }}", tier: data}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext: {{ parts.pod_security(claims=true) }}
      containers:
        - name: valkey
          image: {{ images.datastores }}
          command: [valkey-server, /etc/valkey/valkey.conf]
          ports: [{name: resp, containerPort: {{ part.port }}}]
          readinessProbe: {{ parts.tcp_probe(part) }}
          resources: {{ parts.resources(part) }}
          securityContext: {{ parts.container_security() }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/valkey}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: {{ part.claim }}}}
        - {name: config, configMap: {name: {{ part.config }}}}
