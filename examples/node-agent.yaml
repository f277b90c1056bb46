# An agent that mounts a directory which only cgroup v1 has.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: meter
  namespace: metering
spec:
  selector:
    matchLabels: {app: meter}
  template:
    metadata:
      labels: {app: meter}
    spec:
      containers:
        - name: meter
          image: registry.example.com/meter:1.4
          volumeMounts:
            - {name: memory, mountPath: /host/memory, readOnly: true}
      volumes:
        - name: memory
          hostPath:
            path: /sys/fs/cgroup/memory
            type: Directory
