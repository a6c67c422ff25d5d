{% import "manifests/parts.j2" as parts %}
{% for part in services %}
{% set uses_database = shop["pgbouncer"] in shop.callees(part.role) %}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ part.config }}
data:
  PORT: "{{ part.port }}"
  LOG_LEVEL: info
  CONNECTION_LIFETIME_S: "{{ lifetime_s }}"
  CONNECT_TIMEOUT_S: "2"
  # A caller waits longer than those it calls, so a timeout is reported where it happened.
  REQUEST_TIMEOUT_S: "{{ {"frontend": 7, "checkout": 6, "cart": 5}.get(part.role, 4) }}"
  RETRIES: "{{ 1 + loop.index % 2 }}"
{% for callee in shop.callees(part.role) %}
{% if callee.role == "pgbouncer" %}
  DB_HOST: "{{ callee.name }}"
  DB_PORT: "{{ callee.port }}"
  DB_NAME: "{{ shop.spec.database }}"
  DB_POOL_SIZE: "{{ part.pool_size }}"
  DB_TIMEOUT_S: "2.5"
{% elif callee.role == "valkey" %}
  VALKEY_HOST: "{{ callee.name }}"
  VALKEY_PORT: "{{ callee.port }}"
  VALKEY_TIMEOUT_S: "3"
{% else %}
  {{ callee.role | upper }}_URL: http://{{ callee.name }}:{{ callee.port }}
{% endif %}
{% endfor %}
{% for provider in providers_of.get(part.role, []) %}
  {{ provider | upper }}_URL: http://providers.{{ ns.observers }}.svc.cluster.local.:{{ providers_port }}/{{ provider }}
{% if loop.last %}
  PROVIDER_TIMEOUT_S: "3"
{% endif %}
{% endfor %}
{% for key, text in aws_settings.get(part.role, {}).items() %}
  {{ key }}: "{{ text }}"
{% endfor %}
{% if part.role == "backoffice" %}
  MAIL_ATTEMPTS: "5"
{% endif %}
{% if "flagged" in part.traits %}
  FEATURE_STRUCTURED_ERRORS: "true"
{% endif %}
{% if part.role == "shipping" %}
  RATES: '{{ goods.model_dump()["rates"] | tojson }}'
{% endif %}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "{{ part.name }}"
  labels: {app: "{{ part.name }}", tier: service}
spec:
  replicas: {{ part.replicas }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: "{{ part.name }}"}}
  template:
    metadata:
      labels: {app: "{{ part.name }}", tier: service}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "{{ part.port }}"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 5
      securityContext: {{ parts.pod_security() }}
{% if "pinned" in part.traits %}
      nodeSelector: {kubernetes.io/os: linux}
{% endif %}
{% if "spread" in part.traits %}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {labelSelector: {matchLabels: {app: "{{ part.name }}"}}, topologyKey: kubernetes.io/hostname}
{% endif %}
{% if "tolerant" in part.traits %}
      tolerations: [{key: node.internal/spot, operator: Exists, effect: NoSchedule}]
{% endif %}
      dnsConfig:
        options:
{% if "short-search" in part.traits %}
          - {name: ndots, value: "2"}
{% endif %}
          # A lost query is sent again well within the connect timeout. Five tries outlast that timeout,
          # so a service that cannot reach DNS at all still reports a connection that timed out.
          - {name: timeout, value: "1"}
          - {name: attempts, value: "5"}
{% if "scratch" in part.traits %}
      volumes: [{name: scratch, emptyDir: {}}]
{% endif %}
{% if "prepared" in part.traits %}
      initContainers:
        - name: prepare
          image: {{ images.shop }}
          command: [sh, -c, test -r /app/shop/server.py]
          resources: {{ parts.resources(part) }}
          securityContext: {{ parts.container_security() }}
{% endif %}
      containers:
        - name: app
          image: {{ images.shop }}
          command: [python, -m, shop, {{ "frontend_v2" if part.role == "frontend" and aws_settings else part.role }}]
          envFrom:
            - configMapRef: {name: {{ part.config }}}
{% if uses_database %}
            - secretRef: {name: "{{ shop.spec.named('db-app') }}"}
{% endif %}
{% for provider in providers_of.get(part.role, []) %}
            - secretRef: {name: {{ provider }}-token}
{% endfor %}
{% if part.role in aws_settings %}
            - secretRef: {name: {{ part.name }}-aws}
{% endif %}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: OTEL_SERVICE_NAME, value: "{{ part.name }}"}
            - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://monitoring.{{ ns.observers }}.svc.cluster.local.:4318"}
            - name: OTEL_RESOURCE_ATTRIBUTES
              value: k8s.namespace.name={{ ns.shop }},k8s.deployment.name={{ part.name }},k8s.pod.name=$(POD_NAME),k8s.node.name=$(NODE_NAME)
          ports: [{name: http, containerPort: {{ part.port }}}]
          readinessProbe:
            httpGet: {path: /healthz, port: {{ part.port }}}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: {{ 3 + loop.index % 3 }}
          livenessProbe:
            httpGet: {path: /healthz, port: {{ part.port }}}
            initialDelaySeconds: 30
            periodSeconds: {{ 10 + 5 * (loop.index % 2) }}
            timeoutSeconds: 5
            failureThreshold: 4
          # Callers go on sending until the Service has dropped this pod.
          lifecycle: {preStop: {sleep: {seconds: 2}}}
          resources: {{ parts.resources(part) }}
          securityContext: {{ parts.container_security() }}
{% if "scratch" in part.traits %}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
{% endif %}
{% endfor %}
