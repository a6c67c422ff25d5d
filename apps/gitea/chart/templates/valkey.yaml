apiVersion: v1
kind: ConfigMap
metadata: {{ include "gitea.metadata" (list . "valkey") }}
data:
  valkey.conf: |
    protected-mode no
    dir /data
    appendonly yes
    appendfsync no
    save ""
    maxmemory {{ .Values.valkey.maxMemoryMi }}mb
    # It holds Gitea's queues, which must not be evicted.
    maxmemory-policy noeviction
---
apiVersion: v1
kind: Service
metadata: {{ include "gitea.metadata" (list . "valkey") }}
spec:
  selector: {{ include "gitea.selector" (list . "valkey") }}
  ports: [{name: resp, port: 6379, targetPort: resp}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{ include "gitea.metadata" (list . "valkey") }}
spec:
  serviceName: valkey
  podManagementPolicy: Parallel
  selector: {matchLabels: {{ include "gitea.selector" (list . "valkey") }}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {{ include "gitea.selector" (list . "valkey") }}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext: {{ include "gitea.podSecurity" . }}
      volumes: [{name: config, configMap: {name: valkey}}]
      containers:
        - name: valkey
          image: {{ .Values.valkey.image }}
          command: [valkey-server, /etc/valkey/valkey.conf]
          ports: [{name: resp, containerPort: 6379}]
          readinessProbe: {tcpSocket: {port: resp}, periodSeconds: 2, timeoutSeconds: 3}
          resources: {requests: {cpu: 10m, memory: 48Mi}, limits: {cpu: 500m, memory: {{ mul .Values.valkey.maxMemoryMi 2 }}Mi}}
          securityContext: {{ include "gitea.containerSecurity" . }}
          volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath: /etc/valkey}]
