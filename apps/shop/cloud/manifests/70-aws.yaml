{% import "manifests/parts.j2" as parts %}
{% for user in aws_settings %}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ user }}-aws}
stringData:
  AWS_ACCESS_KEY_ID: {{ company.access_keys[user] }}
  AWS_SECRET_ACCESS_KEY: ""  # Provisioning fills this in.
{% endfor %}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow-aws}
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ ns.observers }}}}
      ports: [{protocol: TCP, port: {{ aws_port }}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: db-dump}
data: {{ aws_settings.backup | tojson }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: db-dump, labels: {app: db-dump, tier: batch}}
spec:
  # It is hours away, since a run during an episode would make the same task play differently.
  schedule: {{ night.minute }} {{ night.hour }} * * *
  timeZone: Etc/UTC
  jobTemplate:
    spec:
      template:
        metadata: {labels: {app: db-dump, tier: batch}}
        spec:
          restartPolicy: OnFailure
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext: {{ parts.pod_security() }}
          containers:
            - name: app
              image: {{ images.shop }}
              command: [python, -m, shop.dump]
              envFrom:
                - configMapRef: {name: "{{ shop.spec.named('reporting-settings') }}"}
                - secretRef: {name: "{{ shop.spec.named('db-reports') }}"}
                - configMapRef: {name: db-dump}
                - secretRef: {name: backup-aws}
              resources: {requests: {cpu: 5m, memory: 64Mi}, limits: {cpu: 500m, memory: 192Mi}}
              securityContext: {{ parts.container_security() }}
