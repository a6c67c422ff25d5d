{% import "observers/parts.j2" as parts %}
apiVersion: v1
kind: ConfigMap
metadata: {name: monitoring, namespace: {{ ns.observers }}}
data:
{% for file in ("prometheus.yml", "rules.yml", "alertmanager.yml") %}
  {{ file }}: |
    {% filter indent(4, true) %}{% include "observers/" + file %}{% endfilter %}
{% endfor %}
  customers.json: {{ customers | tojson }}
---
apiVersion: v1
kind: Service
metadata: {name: monitoring, namespace: {{ ns.observers }}}
spec:
  selector: {app: monitoring}
  # One container that restarts must not cut off the others.
  publishNotReadyAddresses: true
  ports:
    - {name: prometheus, port: 9090}
    - {name: alertmanager, port: 9093}
    - {name: traces, port: 16686}
    - {name: logs, port: 3100}
    - {name: otlp, port: 4318}
    - {name: journals, port: 7000}
    - {name: business, port: 8100}
{% if plan.app.cloud %}
    - {name: aws, port: 4566}
---
apiVersion: v1
kind: Service
metadata: {name: aws, namespace: {{ ns.observers }}}
spec:
  selector: {app: monitoring}
  publishNotReadyAddresses: true
  ports: [{port: 4567}]
{% endif %}
{% if plan.app.business %}
---
apiVersion: v1
kind: Service
metadata: {name: providers, namespace: {{ ns.observers }}}
spec:
  selector: {app: monitoring}
  publishNotReadyAddresses: true
  ports: [{port: 8101}]
{% endif %}
---
# The monitoring is one pod, so that its programs find each other on loopback without cluster DNS. It has no controller,
# because its telemetry is lost with it and a replacement would hide the loss.
apiVersion: v1
kind: Pod
metadata:
  name: monitoring
  namespace: {{ ns.observers }}
  labels: {app: monitoring}
spec:
  serviceAccountName: monitoring
  enableServiceLinks: false
  {{ parts.pod() | indent(2) }}
  containers:
    - name: collector
      image: {{ images.testbed }}
      command: [python, -m, kubedrill.observers.collector, {{ ns.shop }}]
      {{ parts.ready(7000) }}
      {{ parts.container(20, 512) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}]
    - name: customers
      image: {{ images.testbed }}
      command: [python, -m, kubedrill.observers.customers, /config/customers.json]
      {{ parts.ready(7001) }}
      {{ parts.container(40, 256) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath: /config}]
{% if plan.app.business %}
    - name: providers
      image: {{ images.testbed }}
      command: [python, -m, kubedrill.observers.providers]
      {{ parts.ready(7002) }}
      {{ parts.container(20, 384) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}]
{% endif %}
{% if plan.app.cloud %}
    - name: aws
      image: {{ images.testbed }}
      command: [python, -m, kubedrill.observers.cloud]
      env: [{name: AWS_EC2_METADATA_DISABLED, value: "true"}]
      {{ parts.ready(7003) }}
      {{ parts.container(40, 1024) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}]
{% endif %}
{% if plan.app.is_shop %}
{% macro address(role) %}{% set part = plan.app.components | selectattr("role", "eq", role) | first %}{{ part.name }}.{{ ns.shop }}.svc.cluster.local.:{{ part.port }}{% endmacro %}
{% set login = "postgresql://metrics_exporter:" ~ credentials.passwords.metrics_exporter %}
    # The datastores' exporters are here, where no Fault and no agent can change them. They share a container, since
    # starting one costs more than they do.
    - name: exporters
      image: {{ images.testbed }}
      command:
        - bash
        - -c
        # The one for PgBouncer exits if it finds no server at its start.
        - |
          until prometheus-pgbouncer-exporter --pgBouncer.pid-file=; do sleep 4; done &
          prometheus-postgres-exporter & prometheus-redis-exporter & wait -n
      env:
        - {name: DATA_SOURCE_NAME, value: "{{ login }}@{{ address('postgres') }}/{{ plan.app.database.name }}?sslmode=disable&connect_timeout=2"}
        - {name: PGBOUNCER_EXPORTER_CONNECTION_STRING, value: "{{ login }}@{{ address('pgbouncer') }}/pgbouncer?sslmode=disable&connect_timeout=2"}
        - {name: REDIS_ADDR, value: "redis://{{ address('valkey') }}"}
        - {name: REDIS_EXPORTER_CONNECTION_TIMEOUT, value: 2s}
        - {name: GOMAXPROCS, value: "1"}
      {{ parts.container(5, 192) | indent(6) }}
{% endif %}
    - name: prometheus
      image: {{ images.testbed }}
      command:
        - prometheus
        - --config.file=/config/prometheus.yml
        - --storage.tsdb.path=/data/prometheus
        - --query.timeout=20s
        - --query.max-samples=5000000
        - --rules.alert.resend-delay=10s
        - --log.level=warn
      env: [{name: GOMAXPROCS, value: "1"}]
      {{ parts.ready(9090) }}
      {{ parts.container(20, 768) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath: /config}]
    - name: alertmanager
      image: {{ images.testbed }}
      command:
        - prometheus-alertmanager
        - --config.file=/config/alertmanager.yml
        - --storage.path=/data/alertmanager
        - --cluster.listen-address=
        - --log.level=warn
      {{ parts.ready(9093) }}
      {{ parts.container(5, 128) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath: /config}]
    - name: jaeger
      image: {{ images.jaeger }}
      env:
        - {name: COLLECTOR_ZIPKIN_HOST_PORT, value: "127.0.0.1:9411"}
        # Traces are stored on disk, with an index. The in-memory store drops old traces, and copies every match before
        # it applies a limit.
        - {name: SPAN_STORAGE_TYPE, value: badger}
        - {name: BADGER_EPHEMERAL, value: "false"}
        - {name: BADGER_DIRECTORY_KEY, value: /data/jaeger}
        - {name: BADGER_DIRECTORY_VALUE, value: /data/jaeger}
        - {name: GOGC, value: "50"}
        - {name: GOMAXPROCS, value: "1"}
        - {name: JAEGER_DISABLED, value: "true"}
        - {name: LOG_LEVEL, value: warn}
      {{ parts.ready(16686) }}
      {{ parts.container(5, 1024) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes:
    - {name: data, emptyDir: {}}
    - {name: config, configMap: {name: monitoring}}
