# Services come before their pods, so that no pod starts by looking up a name that is not there yet.
{% for part in shop.all() if part.role != "worker" %}
---
apiVersion: v1
kind: Service
metadata:
  name: "{{ part.name }}"
  labels: {app: "{{ part.name }}"}
spec:
  selector: {app: "{{ part.name }}"}
  ports:
    - {name: main, port: {{ part.port }}, targetPort: {{ part.port }}}
{% endfor %}
