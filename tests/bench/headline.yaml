# The rules of headline.rego that the benchmark's Pods need, as a ValidatingAdmissionPolicy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: headline}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: cel}}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
  validations:
    - message: a cgroup v1 path is mounted from the host
      expression: >-
        !has(object.spec.volumes) || !object.spec.volumes.exists(volume, has(volume.hostPath)
        && volume.hostPath.path.startsWith('/sys/fs/cgroup/') && volume.hostPath.path.split('/')[4] in
        ['memory', 'cpu', 'cpuacct', 'cpu,cpuacct', 'cpuset', 'blkio', 'devices', 'freezer', 'net_cls', 'net_prio',
        'net_cls,net_prio', 'perf_event', 'hugetlb', 'pids', 'rdma', 'systemd', 'unified'])
    - message: a toleration uses an operator that the release lacks
      expression: >-
        !has(object.spec.tolerations)
        || object.spec.tolerations.all(one, !has(one.operator) || one.operator in ['', 'Equal', 'Exists'])
    - message: kube-proxy runs in ipvs mode
      expression: >-
        !object.spec.containers.exists(one, (has(one.command) && '--proxy-mode=ipvs' in one.command)
        || (has(one.args) && '--proxy-mode=ipvs' in one.args))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: headline}
spec: {policyName: headline, validationActions: [Deny]}
