apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}-db}
spec:
  selector: {app.kubernetes.io/name: postgresql, app.kubernetes.io/instance: {{ .Release.Name }}}
  ports: [{name: sql, port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ .Release.Name }}-db}
spec:
  serviceName: {{ .Release.Name }}-db
  selector:
    matchLabels: &labels {app.kubernetes.io/name: postgresql, app.kubernetes.io/instance: {{ .Release.Name }}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: *labels}
    spec:
      securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: postgresql
          image: {{ .Values.postgresql.image }}
          args: [-c, max_connections={{ .Values.postgresql.maxConnections }}]
          env:
            - {name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: {{ .Release.Name }}-db, key: postgres-password}}}
            - {name: MINIFLUX_PASSWORD, valueFrom: {secretKeyRef: {name: {{ .Release.Name }}-db, key: password}}}
          ports: [{name: sql, containerPort: 5432}]
          readinessProbe: {tcpSocket: {port: sql}, periodSeconds: 2}
          volumeMounts: [{name: data, mountPath: /data}]
