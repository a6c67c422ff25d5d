# These components are optional. Each is healthy, and no customer depends on it.
{% import "manifests/parts.j2" as parts %}
{% set frontend, media_port = shop["frontend"], 8000 %}
{% set commands = {
  "status-page": ["sh", "-c", 'while sleep 5; do curl -sS -m 3 -o /dev/null -w "status %{http_code}\\n" "$SHOP_URL/healthz"; done'],
  "media": ["python", "-m", "http.server", "--directory=/usr/share/common-licenses", media_port | string],
  "admin": ["sleep", "infinity"],
  "backup": ["sh", "-c", 'PGPASSWORD=$DB_PASSWORD psql -h "$DB_HOST" -p "$DB_PORT" -U "$DB_USER" "$DB_NAME" -c "COPY orders TO STDOUT" | wc -l'],
} %}
{% macro pod(extra, name) -%}
metadata: {labels: {app: "{{ name }}", tier: {{ "batch" if extra == "backup" else "tool" }}}}
spec:
  restartPolicy: {{ "OnFailure" if extra == "backup" else "Always" }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  terminationGracePeriodSeconds: 0
  securityContext: {{ parts.pod_security() }}
  containers:
    - name: app
      image: {{ images.shop }}
      command: {{ commands[extra] | tojson }}
{% if extra == "backup" %}
      envFrom:
        - configMapRef: {name: "{{ shop.spec.named('reporting-settings') }}"}
        - secretRef: {name: "{{ shop.spec.named('db-reports') }}"}
{% elif extra == "status-page" %}
      env: [{name: SHOP_URL, value: "http://{{ frontend.name }}:{{ frontend.port }}"}]
{% endif %}
      resources: {requests: {cpu: 5m, memory: 16Mi}, limits: {cpu: 300m, memory: {{ extra_memory_mi }}Mi}}
      securityContext: {{ parts.container_security() }}
{%- endmacro %}
{% for extra, name in shop.spec.extras | dictsort %}
---
{% if extra == "backup" %}
apiVersion: batch/v1
kind: CronJob
metadata: {name: "{{ name }}", labels: {app: "{{ name }}", tier: batch}}
spec:
  # It is hours away, since a run during an episode would make the same task play differently.
  schedule: {{ night.minute }} {{ night.hour }} * * *
  timeZone: Etc/UTC
  jobTemplate:
    spec:
      template:
        {{ pod(extra, name) | indent(8) }}
{% else %}
apiVersion: apps/v1
kind: Deployment
metadata: {name: "{{ name }}", labels: {app: "{{ name }}", tier: tool}}
spec:
  # The admin's shell is started only when somebody needs it.
  replicas: {{ 0 if extra == "admin" else 1 }}
  selector: {matchLabels: {app: "{{ name }}"}}
  template:
    {{ pod(extra, name) | indent(4) }}
{% endif %}
{% if extra == "media" %}
---
apiVersion: v1
kind: Service
metadata: {name: "{{ name }}", labels: {app: "{{ name }}"}}
spec:
  selector: {app: "{{ name }}"}
  ports: [{name: main, port: 80, targetPort: {{ media_port }}}]
{% elif extra == "status-page" %}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: "{{ name }}-{{ shop.spec.suffixes.egress }}"}
spec:
  podSelector: {matchLabels: {app: "{{ name }}"}}
  policyTypes: [Egress]
  egress: [{to: [{podSelector: {matchLabels: {app: "{{ frontend.name }}"}}}], ports: [{port: {{ frontend.port }}}]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: "{{ name }}-checks"}
spec:
  podSelector: {matchLabels: {app: "{{ frontend.name }}"}}
  policyTypes: [Ingress]
  ingress: [{from: [{podSelector: {matchLabels: {app: "{{ name }}"}}}], ports: [{port: {{ frontend.port }}}]}]
{% endif %}
{% endfor %}
