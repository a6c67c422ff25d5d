{% import "manifests/parts.j2" as parts %}
{% set part = shop["postgres"] %}
{% for user in ("app", "reports", "migrations") %}
apiVersion: v1
kind: Secret
metadata:
  name: "{{ shop.spec.named('db-' + user) }}"
stringData:
  DB_USER: {{ user }}
  DB_PASSWORD: ""  # Provisioning fills this in.
---
{% endfor %}
apiVersion: v1
kind: Secret
metadata: {name: "{{ shop.spec.named('db-metrics') }}"}
stringData:
  PASSWORD: ""  # Provisioning fills this in.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "{{ shop.spec.named('reporting-settings') }}"
data:
  DB_HOST: "{{ part.name }}"
  DB_PORT: "{{ part.port }}"
  DB_NAME: "{{ shop.spec.database }}"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ part.config }}
data:
  postgresql.conf: |
    listen_addresses = '*'
    port = {{ part.port }}
    unix_socket_directories = '/tmp'
    hba_file = '/etc/postgresql/pg_hba.conf'
    max_connections = {{ shop.spec.max_connections }}
    shared_buffers = 32MB
    dynamic_shared_memory_type = mmap
    jit = off
    client_connection_check_interval = 1s
    scram_iterations = 256
    log_connections = on
    log_lock_waits = on
    log_min_duration_statement = 500
    log_line_prefix = '%m [%p] %q%u@%d from %h '
  pg_hba.conf: |
    local all all trust
    host all all 127.0.0.1/32 trust
    host all all ::1/128 trust
    host all all all scram-sha-256
  start.sh: |
    set -eu
    if [ ! -d "$PGDATA" ]; then
      # Built aside, so that a start that is cut short leaves no half-made database.
      rm -rf "$PGDATA.new"
      initdb --pgdata "$PGDATA.new" --username postgres --encoding UTF8 --no-locale --no-sync >/dev/null
      pg_ctl start --silent --pgdata "$PGDATA.new" \
        --options "-c config_file=/etc/postgresql/postgresql.conf -c listen_addresses= -c fsync=off"
      createdb --maintenance-db postgres "$PGDATABASE"
      psql --quiet --set ON_ERROR_STOP=1 --file /etc/postgresql/roles.sql
      pg_ctl stop --silent --pgdata "$PGDATA.new"
      mv "$PGDATA.new" "$PGDATA"
    fi
    # It names a process of the previous container, whose number may be in use again.
    rm -f "$PGDATA/postmaster.pid" /tmp/.s.PGSQL.*
    exec postgres -c config_file=/etc/postgresql/postgresql.conf
  roles.sql: |
    {% filter indent(4, true) %}{% include "roles.sql" %}{% endfilter %}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ part.claim }}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 2Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: "{{ part.name }}"
  labels: {app: "{{ part.name }}", tier: data}
spec:
  replicas: 1
  serviceName: "{{ part.name }}"
  # With the default policy, a broken pod blocks the rollout that would mend it.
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
        - name: postgres
          image: {{ images.datastores }}
          command: [bash, /etc/postgresql/start.sh]
          env:
            - {name: PGDATA, value: /data/pgdata}
            - {name: PGHOST, value: /tmp}
            - {name: PGPORT, value: "{{ part.port }}"}
            - {name: PGUSER, value: postgres}
            - {name: PGDATABASE, value: "{{ shop.spec.database }}"}
            - {name: APP_PASSWORD, valueFrom: {secretKeyRef: {name: "{{ shop.spec.named('db-app') }}", key: DB_PASSWORD}}}
            - {name: REPORTS_PASSWORD, valueFrom: {secretKeyRef: {name: "{{ shop.spec.named('db-reports') }}", key: DB_PASSWORD}}}
            - {name: MIGRATIONS_PASSWORD, valueFrom: {secretKeyRef: {name: "{{ shop.spec.named('db-migrations') }}", key: DB_PASSWORD}}}
            - {name: EXPORTER_PASSWORD, valueFrom: {secretKeyRef: {name: "{{ shop.spec.named('db-metrics') }}", key: PASSWORD}}}
          ports: [{name: sql, containerPort: {{ part.port }}}]
          readinessProbe: {{ parts.tcp_probe(part) }}
          # On SIGTERM alone, PostgreSQL would wait for every client to leave.
          lifecycle: {preStop: {exec: {command: [pg_ctl, stop, --mode=fast, --no-wait]}}}
          resources: {{ parts.resources(part) }}
          securityContext: {{ parts.container_security() }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: config, mountPath: /etc/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: {{ part.claim }}}}
        - {name: config, configMap: {name: {{ part.config }}}}
        - {name: tmp, emptyDir: {}}
