# What `kubedrill doctor` runs, in a namespace of its own. The image is the workbench's.
# The objects with the label `app` are enough to prove NetworkPolicy.
apiVersion: v1
kind: Pod
metadata:
  name: server
  labels: {app: server}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - name: main
      image: $image
      command: [python, -m, http.server, "8080"]
      readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata:
  name: server
  labels: {app: server}
spec:
  selector: {app: server}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Pod
metadata:
  name: friend
  labels: {app: friend}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - {name: main, image: $image, command: [sleep, "600"]}
---
apiVersion: v1
kind: Pod
metadata:
  name: stranger
  labels: {app: stranger}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - {name: main, image: $image, command: [sleep, "600"]}
---
apiVersion: v1
kind: Pod
metadata:
  name: glutton
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 0
  containers:
    - name: main
      image: $image
      command: [python, -c, "b'x' * 2**28"]
      resources:
        limits: {memory: 32Mi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Mi}
---
apiVersion: v1
kind: Pod
metadata:
  name: keeper
spec:
  securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
  terminationGracePeriodSeconds: 0
  containers:
    - name: main
      image: $image
      command: [sleep, "600"]
      volumeMounts: [{name: data, mountPath: /data}]
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
