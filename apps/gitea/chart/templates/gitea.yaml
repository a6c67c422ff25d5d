apiVersion: v1
kind: Secret
metadata: {{ include "gitea.metadata" (list . "gitea") }}
data:
  ADMIN_PASSWORD: {{ randAlphaNum 24 | b64enc }}
  INTERNAL_TOKEN: {{ randAlphaNum 64 | b64enc }}
  SECRET_KEY: {{ randAlphaNum 64 | b64enc }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ include "gitea.metadata" (list . "gitea-config") }}
data:
  ADMIN_USER: {{ .Values.gitea.admin }}
  DB_HOST: postgresql:5432
  DB_NAME: gitea
  VALKEY_HOST: valkey:6379
  ATTACHMENT_PATH: /data/attachments
  LOG_LEVEL: warn
---
apiVersion: v1
kind: ConfigMap
metadata: {{ include "gitea.metadata" (list . "gitea-scripts") }}
data:
  start.sh: |
    set -eu
    mkdir -p /data/custom/conf "$HOME"
    valkey="redis://$VALKEY_HOST"
    cat > /data/custom/conf/app.ini <<INI
    RUN_MODE = prod
    WORK_PATH = /data
    [server]
    ROOT_URL = http://gitea:3000/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    GRACEFUL_HAMMER_TIME = 2s
    [database]
    DB_TYPE = postgres
    HOST = $DB_HOST
    NAME = $DB_NAME
    USER = gitea
    PASSWD = $DB_PASSWORD
    MAX_OPEN_CONNS = 20
    MAX_IDLE_CONNS = 6
    DB_RETRY_BACKOFF = 1s
    DB_RETRIES = 600
    [security]
    INSTALL_LOCK = true
    INTERNAL_TOKEN = $INTERNAL_TOKEN
    SECRET_KEY = $SECRET_KEY
    PASSWORD_HASH_ALGO = pbkdf2_v1
    [repository]
    ROOT = /data/repositories
    [attachment]
    PATH = $ATTACHMENT_PATH
    [cache]
    ADAPTER = redis
    HOST = $valkey/0
    [session]
    PROVIDER = redis
    PROVIDER_CONFIG = $valkey/1
    [queue]
    TYPE = redis
    CONN_STR = $valkey/2
    [indexer]
    ISSUE_INDEXER_TYPE = db
    [service]
    DISABLE_REGISTRATION = true
    [oauth2]
    ENABLED = false
    [actions]
    ENABLED = false
    [cron.update_checker]
    ENABLED = false
    [log]
    LEVEL = $LOG_LEVEL
    INI
    if [ ! -e /data/installed ]; then
      until gitea migrate; do sleep 1; done
      gitea admin user create --admin --username "$ADMIN_USER" --password "$ADMIN_PASSWORD" --email "$ADMIN_USER@example.test" \
        --must-change-password=false || gitea admin user list | grep "$ADMIN_USER"
      touch /data/installed
    fi
    exec gitea web
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{ include "gitea.metadata" (list . "gitea-data") }}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
---
apiVersion: v1
kind: Service
metadata: {{ include "gitea.metadata" (list . "gitea") }}
spec:
  selector: {{ include "gitea.selector" (list . "gitea") }}
  ports: [{name: http, port: 3000, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ include "gitea.metadata" (list . "gitea") }}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {{ include "gitea.selector" (list . "gitea") }}}
  template:
    metadata: {labels: {{ include "gitea.selector" (list . "gitea") }}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 5
      securityContext: {{ include "gitea.podSecurity" . }}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: gitea-data}}
        - {name: scripts, configMap: {name: gitea-scripts}}
      containers:
        - name: gitea
          image: {{ .Values.gitea.image }}
          command: [catatonit, --, bash, /scripts/start.sh]
          envFrom: [{configMapRef: {name: gitea-config}}, {secretRef: {name: gitea}}]
          env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: postgresql, key: password}}}]
          ports: [{name: http, containerPort: 3000}]
          readinessProbe: {httpGet: {path: /api/v1/version, port: http}, periodSeconds: 2, timeoutSeconds: 3}
          resources: {requests: {cpu: 20m, memory: 128Mi}, limits: {memory: {{ .Values.gitea.memory }}}}
          securityContext: {{ include "gitea.containerSecurity" . }}
          volumeMounts: [{name: data, mountPath: /data}, {name: scripts, mountPath: /scripts}]
