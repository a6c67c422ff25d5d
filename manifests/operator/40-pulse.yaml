{% import "observers/parts.j2" as parts %}
# The pulse tells a CPU-starved node from a slow shop. It has the CPU request, and so the weight, of a shop's pod.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: pulse, namespace: kubedrill}
spec:
  selector: {matchLabels: {app: pulse}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 100%}}
  template:
    metadata:
      labels: {app: pulse}
    spec:
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux}
      {{ parts.pod() | indent(6) }}
      containers:
        - name: pulse
          image: {{ images.testbed }}
          command: [python, -m, kubedrill.observers.pulse]
          {{ parts.container(10, 64) | indent(10) }}
