# `kubedrill doctor` runs these objects in a namespace of their own, with the workbench's image. Those with the label
# `app` are enough for the NetworkPolicy check.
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
  name: allowed-client
  labels: {app: allowed-client}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - {name: main, image: $image, command: [sleep, "600"]}
---
apiVersion: v1
kind: Pod
metadata:
  name: denied-client
  labels: {app: denied-client}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - {name: main, image: $image, command: [sleep, "600"]}
---
apiVersion: v1
kind: Pod
metadata:
  name: memory-hog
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
  name: volume-writer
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
