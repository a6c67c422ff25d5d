# Other teams' tools. No customer depends on them, and they have the shape that the shop's noise expects of a service.
{% for name in tools %}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ name }}-config}
data: {PORT: "8000", LOG_LEVEL: info}
---
apiVersion: v1
kind: Service
metadata: {name: {{ name }}, labels: {app: {{ name }}}}
spec:
  selector: {app: {{ name }}}
  ports: [{name: main, port: 8000, targetPort: 8000}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ name }}, labels: {app: {{ name }}}}
spec:
  replicas: 1
  selector: {matchLabels: {app: {{ name }}}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: {{ name }}, tier: service}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 2
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: app
          image: {{ images.shop }}
          command: [catatonit, --, python, -m, http.server, --directory=/usr/share/common-licenses, $(PORT)]
          envFrom: [{configMapRef: {name: {{ name }}-config}}]
          ports: [{name: http, containerPort: 8000}]
          resources: {requests: {cpu: 5m, memory: 16Mi}, limits: {cpu: 300m, memory: 64Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{% endfor %}
