apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  PGHOST: {{ .Release.Name }}-db
  DATABASE_URL: user=miniflux dbname=miniflux sslmode=disable connect_timeout=3
  DATABASE_MAX_CONNS: "10"
  LISTEN_ADDR: 0.0.0.0:8080
  RUN_MIGRATIONS: "1"
  CREATE_ADMIN: "1"
  ADMIN_USERNAME: {{ .Values.admin }}
  DISABLE_SCHEDULER_SERVICE: "1"
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {app.kubernetes.io/name: miniflux, app.kubernetes.io/instance: {{ .Release.Name }}}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: {{ .Release.Name }}}
spec:
  defaultBackend: {service: {name: {{ .Release.Name }}, port: {name: http}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector:
    matchLabels: &labels {app.kubernetes.io/name: miniflux, app.kubernetes.io/instance: {{ .Release.Name }}}
  template:
    metadata: {labels: *labels}
    spec:
      terminationGracePeriodSeconds: 6
      initContainers:
        # Miniflux exits if it cannot reach its database when it starts.
        - name: wait-for-database
          image: {{ .Values.postgresql.image }}
          command: [sh, -c, until pg_isready --timeout=2; do sleep 1; done]
          envFrom: [{configMapRef: {name: {{ .Release.Name }}}}]
      containers:
        - name: miniflux
          image: {{ .Values.image }}
          envFrom: [{configMapRef: {name: {{ .Release.Name }}}}]
          env:
            - {name: PGPASSWORD, valueFrom: {secretKeyRef: {name: {{ .Release.Name }}-db, key: password}}}
            - {name: ADMIN_PASSWORD, valueFrom: {secretKeyRef: {name: {{ .Release.Name }}, key: admin-password}}}
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {path: /healthcheck, port: http}, periodSeconds: 2, timeoutSeconds: 3}
