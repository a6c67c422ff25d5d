apiVersion: v1
kind: Secret
metadata: {{ include "gitea.metadata" (list . "postgresql") }}
data:
  postgres-password: {{ randAlphaNum 24 | b64enc }}
  password: {{ randAlphaNum 24 | b64enc }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ include "gitea.metadata" (list . "postgresql") }}
data:
  postgresql.conf: |
    listen_addresses = '*'
    unix_socket_directories = '/tmp'
    max_connections = {{ .Values.postgresql.maxConnections }}
    shared_buffers = 32MB
    dynamic_shared_memory_type = mmap
    jit = off
    client_connection_check_interval = 1s
    log_lock_waits = on
    log_min_duration_statement = 500
    log_line_prefix = '%m [%p] %q%u@%d '
  start.sh: |
    set -eu
    if [ ! -d "$PGDATA" ]; then
      # Built aside, so that a start that is cut short leaves no half-made database.
      rm -rf "$PGDATA.new"
      initdb --pgdata "$PGDATA.new" --username postgres --pwfile <(echo "$POSTGRES_PASSWORD") --auth-host scram-sha-256 \
        --auth-local trust --encoding UTF8 --no-locale --no-sync > /dev/null
      echo "host all all all scram-sha-256" >> "$PGDATA.new/pg_hba.conf"
      printf '%s\n' "CREATE ROLE gitea LOGIN PASSWORD '$GITEA_PASSWORD'" "CREATE DATABASE gitea OWNER gitea" |
        postgres --single -D "$PGDATA.new" -F postgres > /dev/null
      mv "$PGDATA.new" "$PGDATA"
    fi
    # It names a process of the previous container, whose number may be in use again.
    rm -f "$PGDATA/postmaster.pid" /tmp/.s.PGSQL.*
    exec postgres -c config_file=/etc/postgresql/postgresql.conf -c hba_file="$PGDATA/pg_hba.conf" -c ident_file="$PGDATA/pg_ident.conf"
---
apiVersion: v1
kind: Service
metadata: {{ include "gitea.metadata" (list . "postgresql") }}
spec:
  selector: {{ include "gitea.selector" (list . "postgresql") }}
  ports: [{name: sql, port: 5432, targetPort: sql}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{ include "gitea.metadata" (list . "postgresql") }}
spec:
  serviceName: postgresql
  podManagementPolicy: Parallel
  selector: {matchLabels: {{ include "gitea.selector" (list . "postgresql") }}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  template:
    metadata: {labels: {{ include "gitea.selector" (list . "postgresql") }}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext: {{ include "gitea.podSecurity" . }}
      volumes: [{name: config, configMap: {name: postgresql}}]
      containers:
        - name: postgresql
          image: {{ .Values.postgresql.image }}
          command: [bash, /etc/postgresql/start.sh]
          env:
            - {name: PGDATA, value: /data/pgdata}
            - {name: PGHOST, value: /tmp}
            - {name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: postgresql, key: postgres-password}}}
            - {name: GITEA_PASSWORD, valueFrom: {secretKeyRef: {name: postgresql, key: password}}}
          ports: [{name: sql, containerPort: 5432}]
          readinessProbe: {tcpSocket: {port: sql}, periodSeconds: 2, timeoutSeconds: 3}
          # On SIGTERM alone, PostgreSQL would wait for every client to leave.
          lifecycle: {preStop: {exec: {command: [pg_ctl, stop, --mode=fast, --no-wait]}}}
          resources: {requests: {cpu: 10m, memory: 128Mi}, limits: {cpu: "1", memory: 512Mi}}
          securityContext: {{ include "gitea.containerSecurity" . }}
          volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath: /etc/postgresql}]
