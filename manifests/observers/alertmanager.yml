route:
  receiver: on-call
  group_by: [alertname]
  group_wait: 1s
  group_interval: 5s
receivers:
  - name: on-call
