{% import "observers/parts.j2" as parts %}
apiVersion: v1
kind: Pod
metadata: {name: workbench, namespace: {{ ns.workbench }}}
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  # The workbench cannot reach cluster DNS, and resolves only the gateway's name.
  hostAliases: [{ip: "{{ gateway_ip }}", hostnames: [gateway]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [127.0.0.1]}
  {{ parts.pod() | indent(2) }}
  containers:
    - name: shell
      image: {{ images.workbench }}
      command: [catatonit, -P]
      workingDir: /home/app/incident
      env:
        - {name: HOME, value: /home/app}
        - {name: KUBECONFIG, value: /home/app/incident/kubeconfig}
{% for name, url in urls.items() %}
        - {name: {{ name }}, value: "{{ url }}"}
{% endfor %}
      resources:
        requests: {cpu: 10m, memory: 64Mi}
        limits: {cpu: "1", memory: 1Gi}
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts:
        - {name: home, mountPath: /home/app}
        - {name: work, mountPath: /home/app/incident}
        - {name: tmp, mountPath: /tmp}
  # The volumes are in memory, where a write to a full one fails. A full one on disk would get the pod evicted, and the
  # answer would be lost.
  volumes:
    - {name: home, emptyDir: {medium: Memory, sizeLimit: 128Mi}}
    - {name: work, emptyDir: {medium: Memory, sizeLimit: 256Mi}}
    - {name: tmp, emptyDir: {medium: Memory, sizeLimit: 256Mi}}
---
# With this, a pipeline can work an Episode that has no agent. The workbench holds only what the agent may have.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: enter, namespace: {{ ns.workbench }}}
rules:
  - {apiGroups: [""], resources: [pods], resourceNames: [workbench], verbs: [get]}
  - {apiGroups: [""], resources: [pods/exec], resourceNames: [workbench], verbs: [get, create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: enter, namespace: {{ ns.workbench }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: enter}
subjects: [{kind: ServiceAccount, name: pipeline, namespace: kubedrill-pipelines}]
