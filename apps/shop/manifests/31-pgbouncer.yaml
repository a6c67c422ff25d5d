{% import "manifests/parts.j2" as parts %}
{% set part = shop["pgbouncer"] %}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ part.config }}
data:
  pgbouncer.ini: |
    [databases]
    * = host={{ shop["postgres"].name }} port={{ shop["postgres"].port }}

    [pgbouncer]
    listen_addr = 0.0.0.0
    listen_port = {{ part.port }}
    unix_socket_dir = /tmp
    auth_type = md5
    auth_file = /tmp/userlist.txt
    stats_users = app, metrics_exporter
    ignore_startup_parameters = extra_float_digits
    pool_mode = transaction
    default_pool_size = {{ 2 * part.pool_size }}
    max_client_conn = 200
    server_lifetime = {{ lifetime_s }}
    server_idle_timeout = {{ lifetime_s }}
    server_connect_timeout = 2
    server_login_retry = 1
    client_login_timeout = 3
    query_wait_timeout = 3
    dns_max_ttl = {{ lifetime_s }}
    dns_nxdomain_ttl = 1
    log_connections = 0
    log_disconnections = 0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "{{ part.name }}"
  labels: {app: "{{ part.name }}", tier: data}
spec:
  replicas: {{ part.replicas }}
  selector: {matchLabels: {app: "{{ part.name }}"}}
  template:
    metadata:
      labels: {app: "{{ part.name }}", tier: data}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 3
      securityContext: {{ parts.pod_security() }}
      containers:
        - name: pgbouncer
          image: {{ images.datastores }}
          command:
            - bash
            - -c
            - printf '"%s" "%s"\n' "$DB_USER" "$DB_PASSWORD" metrics_exporter "$EXPORTER_PASSWORD" > /tmp/userlist.txt && exec pgbouncer /etc/pgbouncer/pgbouncer.ini
          envFrom: [{secretRef: {name: "{{ shop.spec.named('db-app') }}"}}]
          env: [{name: EXPORTER_PASSWORD, valueFrom: {secretKeyRef: {name: "{{ shop.spec.named('db-metrics') }}", key: PASSWORD}}}]
          ports: [{name: sql, containerPort: {{ part.port }}}]
          readinessProbe: {{ parts.tcp_probe(part) }}
          lifecycle: {preStop: {sleep: {seconds: 1}}}
          resources: {{ parts.resources(part) }}
          securityContext: {{ parts.container_security() }}
          volumeMounts:
            - {name: config, mountPath: /etc/pgbouncer}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: {{ part.config }}}}
        - {name: tmp, emptyDir: {}}
