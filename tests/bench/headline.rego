# Four of Foghorn's rules at Kubernetes 1.35, as far as the benchmark's objects need them.
package system

request := input.request

object := request.object

pod_spec := object.spec if {
	object.kind == "Pod"
} else := object.spec.template.spec

v1_controllers := {
	"memory", "cpu", "cpuacct", "cpu,cpuacct", "cpuset", "blkio", "devices", "freezer", "net_cls",
	"net_prio", "net_cls,net_prio", "perf_event", "hugetlb", "pids", "rdma", "systemd", "unified",
}

errors contains sprintf("the cgroup v1 path %s is mounted from the host", [path]) if {
	some volume in pod_spec.volumes
	path := volume.hostPath.path
	startswith(path, "/sys/fs/cgroup/")
	split(path, "/")[4] in v1_controllers
}

errors contains sprintf("a toleration uses the operator %s", [toleration.operator]) if {
	some toleration in pod_spec.tolerations
	not toleration.operator in {"", "Equal", "Exists"}
	toleration.operator
}

warnings contains "kube-proxy runs in ipvs mode" if {
	object.kind == "ConfigMap"
	some text in object.data
	contains(text, "KubeProxyConfiguration")
	yaml.unmarshal(text).mode == "ipvs"
}

warnings contains "kube-proxy runs in ipvs mode" if {
	some container in pod_spec.containers
	some field in ["command", "args"]
	"--proxy-mode=ipvs" in container[field]
}

warnings contains sprintf("container %s uses %s of cgroup v1", [container.name, file]) if {
	some container in pod_spec.containers
	some argument in container.args
	some file in ["memory.usage_in_bytes", "memory.limit_in_bytes"]
	contains(argument, file)
}

main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}

response := {"uid": request.uid, "allowed": true, "warnings": warnings} if {
	count(errors) == 0
} else := {
	"uid": request.uid,
	"allowed": false,
	"warnings": warnings,
	"status": {"code": 403, "message": concat("\n", errors)},
}
