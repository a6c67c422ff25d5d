- alert: RequestErrorRate
  expr: >
    sum by (namespace, service) (rate(http_requests_total{status=~"5.."}[15s]))
    / sum by (namespace, service) (rate(http_requests_total[15s])) > 0.05
  labels: {severity: warning}
  annotations:
    summary: "{{ $labels.service }} answers with errors."
    description: "{{ $value | humanizePercentage }} of the requests to {{ $labels.service }} fail."
- alert: RequestLatency
  expr: >
    histogram_quantile(0.95,
      sum by (namespace, service, le) (rate(http_request_duration_seconds_bucket[15s]))) > 1
  for: 4s
  labels: {severity: warning}
  annotations:
    summary: "{{ $labels.service }} is slow."
    description: The 95th percentile of {{ $labels.service }} is {{ $value | humanizeDuration }}.
