{% import "observers/parts.j2" as parts %}
apiVersion: v1
kind: Secret
metadata: {name: gateway, namespace: {{ ns.observers }}}
stringData:
  token: "{{ credentials.token }}"
  server.pem: {{ credentials.server_pem | tojson }}
  settings.json: {{ gateway_settings | tojson }}
  ca.pem: {{ credentials.ca_pem | tojson }}
  aws.json: {{ credentials.aws | tojson | tojson }}
---
apiVersion: v1
kind: Service
metadata: {name: gateway, namespace: {{ ns.observers }}}
spec:
  selector: {app: gateway}
  ports:
{% for port in gateway_ports %}
    - {name: port-{{ port }}, port: {{ port }}}
{% endfor %}
    - {name: journals, port: 7000}
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway
  namespace: {{ ns.observers }}
  labels: {app: gateway}
spec:
  serviceAccountName: responder
  {{ parts.pod() | indent(2) }}
  containers:
    - name: gateway
      image: {{ images.testbed }}
      command:
        - python
        - -m
        - kubedrill.observers.gateway
        - $(MONITORING_SERVICE_HOST)
        - {{ shop_url }}
      {{ parts.ready(7000) }}
      {{ parts.container(20, 384) | indent(6) }}
      volumeMounts: [{name: data, mountPath: /data}, {name: secrets, mountPath: /secrets}]
  volumes:
    - {name: data, emptyDir: {}}
    - {name: secrets, secret: {secretName: gateway}}
