route:
  receiver: on-call
  group_by: [alertname]
  group_wait: 1s
  group_interval: 5s
receivers:
  - name: on-call
    webhook_configs: [{url: "http://127.0.0.1:7000/outbox/pages"}]
