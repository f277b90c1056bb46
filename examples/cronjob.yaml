# An API version that Kubernetes 1.25 removed. `foghorn check --diff` shows the fix.
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: backup
  namespace: shop
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: backup
              image: registry.example.com/backup:2.1
