name: a kubelet field that is too new
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  podLogsDir: /data/pod-logs
expect:
  - rule: config-field
    path: /podLogsDir
    message: podLogsDir
    levels: {"1.29": error, "1.30": ok}
---
name: a kubelet field that has lost its effect
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  streamingConnectionIdleTimeout: 5m
expect:
  - rule: config-field
    message: streamingConnectionIdleTimeout
    levels: {"1.33": ok, "1.34": warning}
---
name: the cgroup driver is only planned to go
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  cgroupDriver: systemd
expect:
  - rule: config-field
    message: cgroupDriver
    levels: {"1.37": ok, "1.38": warning}
---
name: a nested field of kube-proxy
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  conntrack: {tcpBeLiberal: true}
expect:
  - rule: config-field
    message: conntrack.tcpBeLiberal
    levels: {"1.28": error, "1.29": ok}
---
name: a dropped field does kube-proxy no harm
object:
  apiVersion: kubeproxy.config.k8s.io/v1alpha1
  kind: KubeProxyConfiguration
  udpIdleTimeout: 250ms
expect:
  - rule: config-field
    message: udpIdleTimeout
    levels: {"1.25": ok, "1.26": warning}
---
name: a field of a scheduler profile
object:
  apiVersion: kubescheduler.config.k8s.io/v1
  kind: KubeSchedulerConfiguration
  profiles: [{schedulerName: default-scheduler, percentageOfNodesToScore: 50}]
expect:
  - rule: config-field
    path: /profiles/0/percentageOfNodesToScore
    message: profiles.percentageOfNodesToScore
    levels: {"1.25": error, "1.26": ok}
---
name: kubeadm's zero values
object:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  imageMaximumGCAge: 0s
  crashLoopBackOff: {}
  logging: {verbosity: 0, options: {json: {infoBufferSize: "0"}}}
clean: [config-field]
---
name: an older version of the scheduler config
object:
  apiVersion: kubescheduler.config.k8s.io/v1beta3
  kind: KubeSchedulerConfiguration
  profiles: [{plugins: {preEnqueue: {enabled: [{name: SchedulingGates}]}}}]
clean: [config-field]
---
name: the same kind in another group
object:
  apiVersion: example.com/v1
  kind: KubeletConfiguration
  podLogsDir: /data/pod-logs
clean: [config-field]
