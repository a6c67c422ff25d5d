route:
  receiver: on-call
  # Receivers take the group's key for the incident's identity, so it must differ between episodes.
  group_by: [alertname, namespace]
  group_wait: 1s
  group_interval: 5s
receivers:
  - name: on-call
    webhook_configs: [{url: "http://127.0.0.1:7000/outbox/pages"}]
