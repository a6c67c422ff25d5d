{% import "observers/parts.j2" as parts %}
apiVersion: v1
kind: Namespace
metadata: {name: kubedrill}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: no-ingress, namespace: kubedrill}
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: operator, namespace: kubedrill}
---
# The operator creates namespaces and grants rights in them, so a narrower role would not really limit it. A Fault's
# steps do not run with these rights: they impersonate a user who is bound to the shop's namespace alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubedrill-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: operator, namespace: kubedrill}]
---
# The CLI adds a key for the tag of each release that it has built.
apiVersion: v1
kind: ConfigMap
metadata: {name: releases, namespace: kubedrill}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: records, namespace: kubedrill}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator, namespace: kubedrill}
spec:
  # Two operators must never run at once, since there is no leader election.
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: operator}}
  template:
    metadata:
      labels: {app: operator}
    spec:
      serviceAccountName: operator
      {{ parts.pod(on_tainted_nodes=not external) | indent(6) }}
      containers:
        - name: operator
          image: {{ images.testbed }}
          command: [catatonit, --, python, -m, kopf, run, --standalone, --all-namespaces, --module=kubedrill_operator.handlers]
          # kopf opens this port once its startup handlers have succeeded, so an operator that cannot start is never ready.
          args: ["--liveness=http://0.0.0.0:8080/healthz"]
          {{ parts.ready(8080) }}
          env:
            - {name: HOME, value: /tmp}
            # This is for kubectl, which runs briefly and often, and would spend much of its time collecting garbage.
            - {name: GOGC, value: "400"}
            - {name: GOMAXPROCS, value: "1"}
            # The operator talks only to the cluster, and some clusters inject proxy settings into every pod.
            - {name: no_proxy, value: "*"}
            - {name: NO_PROXY, value: "*"}
            - {name: KUBECONFIG, value: /tmp/kubeconfig}
            - {name: KUBEDRILL_IMAGES, value: {{ images.model_dump_json() | tojson }}}
            - {name: KUBEDRILL_NODE, value: "{{ node }}"}
            - {name: KUBEDRILL_SLOTS, value: "{{ slots }}"}
            - {name: KUBEDRILL_MACHINES, value: {{ "many" if external else "one" }}}
            - {name: KUBEDRILL_CLUSTER_SCOPE, value: {{ "allowed" if cluster_scope else "refused" }}}
          {{ parts.container(50, 1536) | indent(10) }}
          volumeMounts: [{name: records, mountPath: /records}, {name: tmp, mountPath: /tmp}]
      volumes:
        - {name: records, persistentVolumeClaim: {claimName: records}}
        - {name: tmp, emptyDir: {}}
