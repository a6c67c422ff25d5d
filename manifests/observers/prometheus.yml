global:
  scrape_interval: 2s
  scrape_timeout: 2s
  evaluation_interval: 2s
rule_files: [/config/rules.yml]
alerting:
  alertmanagers:
    - static_configs: [{targets: ["127.0.0.1:9093"]}]
{% if remote_write %}
remote_write:
  - url: http://127.0.0.1:7000/outbox/samples
    # Some series are named alike in every episode, and a receiver would refuse them as out of order.
    write_relabel_configs: [{target_label: episode, replacement: {{ ns.shop }}}]
    queue_config: {max_shards: 1, max_samples_per_send: 5000, batch_send_deadline: 2s}
{% endif %}
scrape_configs:
  - job_name: synthetic-monitoring
    static_configs: [{targets: ["127.0.0.1:7001"], labels: {namespace: {{ ns.shop }}}}]

  - job_name: kube-state-metrics
    honor_labels: true
    static_configs: [{targets: ["127.0.0.1:7000"]}]

  - job_name: pods
    scrape_interval: 3s
    # The shop's owners decide what a pod exposes, and must not be able to fill Prometheus's memory.
    sample_limit: 2000
    follow_redirects: false
    kubernetes_sd_configs: [{role: pod, namespaces: {names: [{{ ns.shop }}]}}]
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_annotation_prometheus_io_scrape], regex: "true", action: keep}
      - {source_labels: [__meta_kubernetes_pod_phase], regex: Running, action: keep}
      - source_labels: [__meta_kubernetes_pod_ip, __meta_kubernetes_pod_annotation_prometheus_io_port]
        regex: (.+);(\d+)
        replacement: $1:$2
        target_label: __address__
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
      - {source_labels: [__meta_kubernetes_pod_label_app], target_label: service}

{% for part in plan.app.components if part.is_datastore and plan.app.is_shop %}
  - job_name: {{ part.role }}
    scrape_interval: 10s
    scrape_timeout: 8s
    # Whoever owns the database decides how many tables it has.
    sample_limit: 5000
    static_configs:
      - targets: ["127.0.0.1:{{ {"postgres": 9187, "pgbouncer": 9127, "valkey": 9121}[part.role] }}"]
        labels: {namespace: {{ ns.shop }}, service: "{{ part.name }}"}
    metric_relabel_configs: [{source_labels: [__name__], regex: (pg|pgbouncer|redis)_.*, action: keep}]
{% endfor %}
  - job_name: cadvisor
    # The kubelet refreshes these no more often.
    scrape_interval: 10s
    scrape_timeout: 8s
    # These samples carry their own timestamps, so a deleted pod's series would otherwise last five minutes more.
    track_timestamps_staleness: true
    scheme: https
    metrics_path: /metrics/cadvisor
    authorization: {credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token}
    # A kubeadm kubelet signs its own serving certificate.
    tls_config: {insecure_skip_verify: true}
    kubernetes_sd_configs: [{role: node}]
    relabel_configs:
      - {source_labels: [__meta_kubernetes_node_name], target_label: node}
    metric_relabel_configs:
      - {source_labels: [namespace], regex: {{ ns.shop }}, action: keep}
      - source_labels: [__name__]
        regex: container_(cpu_(usage_seconds|cfs_.*)_total|memory_(working_set_bytes|usage_bytes|rss)|oom_events_total|network_(receive|transmit)_(bytes|packets_dropped)_total|spec_(cpu_quota|cpu_period|memory_limit_bytes))
        action: keep
      - {regex: id|name, action: labeldrop}
