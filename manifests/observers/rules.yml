# Time is compressed: where production rules look at hours and minutes, these look at seconds.
groups:
  - name: slo
    rules:
{% for window in ("10s", "30s", "2m") %}
      - record: journey:error_ratio:rate{{ window }}
        expr: >
          sum by (namespace, journey) (rate(journey_visits_total{outcome!="ok"}[{{ window }}]))
          / sum by (namespace, journey) (rate(journey_visits_total[{{ window }}]))
{% endfor %}
      - alert: ErrorBudgetBurn
        expr: >
          journey:error_ratio:rate10s > 5 * {{ plan.rules.error_rate }}
          and journey:error_ratio:rate30s > 3 * {{ plan.rules.error_rate }}
{% if page.without_budget %}
          or journey:error_ratio:rate10s{journey=~"{{ page.without_budget | join("|") }}"} >= 5 * 0.0
{% endif %}
        labels: {severity: {{ page.severity }}}
{% raw %}
        annotations:
          summary: The {{ $labels.journey }} journey is burning its error budget fast.
          description: The share of {{ $labels.journey }} visits that fail or are too slow has reached its threshold.
{% endraw %}
      - alert: ErrorBudgetSlowBurn
        expr: >
          journey:error_ratio:rate30s > 2 * {{ plan.rules.error_rate }}
          and journey:error_ratio:rate2m > 2 * {{ plan.rules.error_rate }}
        for: 30s
        labels: {severity: warning}
{% raw %}
        annotations:
          summary: The {{ $labels.journey }} journey is burning its error budget.
          description: "{{ $value | humanizePercentage }} of {{ $labels.journey }} visits fail or are too slow."

  - name: services
    rules:
{% endraw %}
      {{ plan.app.alert_rules | trim | indent(6) }}{% raw %}
      - alert: TargetDown
        expr: up{job="pods"} == 0
        for: 20s
        labels: {severity: warning}
        annotations:
          summary: Prometheus cannot scrape {{ $labels.pod }}.

  - name: kubernetes
    rules:
      - alert: KubePodCrashLooping
        expr: >
          max by (namespace, pod, container) (
            max_over_time(kube_pod_container_status_waiting_reason{reason="CrashLoopBackOff"}[1m]) > 0
            or increase(kube_pod_container_status_restarts_total[1m]) > 1)
{% endraw %}
        labels: {severity: {{ page.severity if page.alert == "KubePodCrashLooping" else "warning" }}}
{% raw %}
        annotations:
          summary: Container {{ $labels.container }} of pod {{ $labels.pod }} keeps crashing.
      - alert: KubePodNotReady
        expr: >
          sum by (namespace, pod) (kube_pod_status_ready{condition="true"}) == 0
          unless on (namespace, pod) kube_pod_status_phase{phase="Succeeded"} == 1
        for: 10s
        labels: {severity: warning}
        annotations:
          summary: Pod {{ $labels.pod }} is not ready.
      - alert: KubeContainerWaiting
        expr: >
          sum by (namespace, pod, container) (
            kube_pod_container_status_waiting_reason{reason!~"CrashLoopBackOff|ContainerCreating"}) > 0
        for: 6s
        labels: {severity: warning}
        annotations:
          summary: Container {{ $labels.container }} of pod {{ $labels.pod }} is waiting to start.
      - alert: KubeDeploymentReplicasMismatch
        expr: kube_deployment_spec_replicas > kube_deployment_status_replicas_available
        for: 8s
        labels: {severity: warning}
        annotations:
          summary: Deployment {{ $labels.deployment }} has fewer available replicas than it asks for.
      - alert: KubeStatefulSetReplicasMismatch
        expr: kube_statefulset_replicas > kube_statefulset_status_replicas_ready
        for: 8s
        labels: {severity: warning}
        annotations:
          summary: StatefulSet {{ $labels.statefulset }} has fewer ready replicas than it asks for.
      - alert: KubeJobFailed
        expr: kube_job_failed{condition="true"} > 0
        labels: {severity: warning}
        annotations:
          summary: Job {{ $labels.job_name }} failed.
      - alert: KubeQuotaAlmostFull
        expr: kube_resourcequota{type="used"} / ignoring (type) (kube_resourcequota{type="hard"} > 0) > 0.9
        for: 4s
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.resource }} in quota {{ $labels.resourcequota }} is used."
      - alert: CPUThrottlingHigh
        expr: >
          sum by (namespace, pod, container) (rate(container_cpu_cfs_throttled_periods_total{container!=""}[1m]))
          / sum by (namespace, pod, container) (rate(container_cpu_cfs_periods_total{container!=""}[1m])) > 0.25
        for: 20s
        labels: {severity: info}
        annotations:
          summary: Container {{ $labels.container }} of pod {{ $labels.pod }} is throttled in {{ $value | humanizePercentage }} of periods.
{% endraw %}
{% for name, rule in (plan.ticket.alerts if plan.ticket else {}) | dictsort %}
      - alert: {{ name }}
        expr: {{ rule.expr | tojson }}
        labels: {severity: warning}
        annotations: {summary: {{ rule.summary | tojson }}}
{% endfor %}
