name: 1.17, PR 83837, the API server hides its old request metrics
object:
  rules:
    - expr: apiserver_request_count
    - expr: apiserver_request_latencies_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.17": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.17": warning}}
---
name: 1.19, PR 92407, the kubelet renames its running counts
object:
  rules:
    - expr: kubelet_running_pod_count
    - expr: kubelet_running_container_count
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.18": ok, "1.19": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.18": ok, "1.19": warning}}
---
name: 1.19, PR 91805, build labels lose their capitals
object:
  rules:
    - expr: count by (gitVersion) (kubernetes_build_info)
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.18": ok, "1.19": warning}}
---
name: 1.21, PR 99785, etcd_object_counts gets a successor
object:
  rules:
    - expr: etcd_object_counts
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.21": ok, "1.22": warning}}
---
name: 1.21, PR 99045, storage operation counters are deprecated
object:
  rules:
    - expr: storage_operation_errors_total
    - expr: storage_operation_status_count
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.20": ok, "1.21": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.20": ok, "1.21": warning}}
---
name: 1.21, PR 99788, requests lose their content type
object:
  rules:
    - expr: sum by (contentType) (apiserver_request_total)
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.20": ok, "1.21": warning}}
---
name: 1.23, PR 103799, the long-running gauge gets a successor
object:
  rules:
    - expr: apiserver_longrunning_gauge
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.22": ok, "1.23": warning}}
---
name: 1.23, PR 104518, volume scheduling latency is removed
object:
  rules:
    - expr: scheduler_volume_scheduling_duration_seconds_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.18": ok, "1.19": warning}}
---
name: 1.23, PR 105941, end-to-end scheduling latency is renamed
object:
  rules:
    - expr: scheduler_e2e_scheduling_duration_seconds_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.22": ok, "1.23": warning}}
---
name: 1.23, PR 105885, the fsGroup operation is renamed
object:
  rules:
    - expr: storage_operation_duration_seconds_sum{operation_name="volume_fsgroup_recursive_apply"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.22": ok, "1.23": warning}}
---
name: 1.23, PR 105213, pod start errors lose their message
object:
  rules:
    - expr: sum by (message) (kubelet_started_pods_errors_total)
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.22": ok, "1.23": warning}}
---
name: 1.24, PR 97252, dockershim takes its metrics along
object:
  rules:
    - expr: kubelet_docker_operations_errors_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.23": ok, "1.24": warning}}
---
name: 1.24, PR 106366, node evictions are renamed
object:
  rules:
    - expr: node_collector_evictions_number
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.23": ok, "1.24": warning}}
---
name: 1.24, PR 106539, client latencies lose their URL
object:
  rules:
    - expr: sum by (url, le) (rest_client_request_duration_seconds_bucket{job="kubelet"})
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.23": ok, "1.24": warning}}
---
name: 1.24, PR 109018, dropped requests are deprecated
object:
  rules:
    - expr: apiserver_dropped_requests_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.23": ok, "1.24": warning}}
---
name: 1.25, PR 110104, flow control samples and watermarks go
object:
  rules:
    - expr: apiserver_flowcontrol_priority_level_seat_count_samples_bucket
    - expr: apiserver_flowcontrol_read_vs_write_request_count_watermarks_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.24": ok, "1.25": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.24": ok, "1.25": warning}}
---
name: 1.25, PR 110940, accelerator metrics go
object:
  rules:
    - expr: container_accelerator_duty_cycle
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.19": ok, "1.20": warning}}
---
name: 1.26, PR 112679, the SLO latency gets a successor
object:
  rules:
    - expr: apiserver_request_slo_duration_seconds_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.26": ok, "1.27": warning}}
---
name: 1.26, PR 112003, the scheduler's goroutines get a successor
object:
  rules:
    - expr: scheduler_scheduler_goroutines
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.25": ok, "1.26": warning}}
---
name: 1.26, PR 112042, etcd requests name resources, not Go types
object:
  rules:
    - expr: etcd_request_duration_seconds_count{type="*core.Pod"}
expect:
  - {rule: label, message: an old value, levels: {"1.25": ok, "1.26": warning}}
  - {rule: label, message: uses the label type, levels: {"1.33": ok, "1.34": warning}}
---
name: 1.26, PR 113310, the database size is renamed
object:
  rules:
    - expr: etcd_db_total_size_in_bytes
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.25": ok, "1.26": warning}}
---
name: 1.27, PR 114497, pod log metrics lose a repeated word
object:
  rules:
    - expr: kube_apiserver_pod_logs_pods_logs_insecure_backend_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.26": ok, "1.27": warning}}
---
name: 1.28, PR 118812, the database size gets a successor
object:
  rules:
    - expr: apiserver_storage_db_total_size_in_bytes
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.27": ok, "1.28": warning}}
---
name: 1.28, PR 118959, the concurrency limit is to go
object:
  rules:
    - expr: apiserver_flowcontrol_request_concurrency_limit
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.29": ok, "1.30": warning}}
---
name: 1.28, PR 118960, the concurrency in use is to go
object:
  rules:
    - expr: apiserver_flowcontrol_request_concurrency_in_use
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.30": ok, "1.31": warning}}
---
name: 1.29, PR 119049, pod scheduling latency is deprecated
object:
  rules:
    - expr: scheduler_pod_scheduling_duration_seconds_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.28": ok, "1.29": warning}}
---
name: 1.29, PR 116897, scrape_error is deprecated
object:
  rules:
    - expr: scrape_error
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.28": ok, "1.29": warning}}
---
name: 1.29, PR 120503, request body sizes are renamed
object:
  rules:
    - expr: apiserver_request_body_sizes_bucket
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.28": ok, "1.29": warning}}
---
name: 1.30, PR 123179, encryption reload counters are deprecated
object:
  rules:
    - expr: apiserver_encryption_config_controller_automatic_reload_failures_total
    - expr: apiserver_encryption_config_controller_automatic_reload_success_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.29": ok, "1.30": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.29": ok, "1.30": warning}}
---
name: 1.33, PR 128810, the scheduler's cache size is deprecated
object:
  rules:
    - expr: scheduler_scheduler_cache_size
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.32": ok, "1.33": warning}}
---
name: 1.34, PR 131845, group and resource become labels of their own
object:
  rules:
    - expr: sum by (type) (etcd_request_errors_total)
    - expr: apiserver_watch_events_total{kind="Pod"}
    - expr: apiserver_storage_list_total{resource="deployments.apps"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.33": ok, "1.34": warning}}
  - {rule: label, path: /rules/1/expr, levels: {"1.33": ok, "1.34": warning}}
  - {rule: label, path: /rules/2/expr, levels: {"1.33": ok, "1.34": warning}}
---
name: 1.34, PR 132800, resource claim counters are merged
object:
  rules:
    - expr: resourceclaim_controller_create_failures_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.33": ok, "1.34": warning}}
---
name: 1.34, PR 132965, the count of stored objects is deprecated
object:
  rules:
    - expr: apiserver_storage_objects
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.33": ok, "1.34": warning}}
---
name: 1.36, PR 136399, volume operation errors are renamed
object:
  rules:
    - expr: volume_operation_total_errors
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: 1.36, PR 136483, bookmark counts are renamed
object:
  rules:
    - expr: etcd_bookmark_counts
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: 1.36, PR 134981, cAdvisor's load metrics go
object:
  rules:
    - expr: container_cpu_load_average_10s
    - expr: container_tasks_state
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: 1.37, PR 139154, cache list metrics are hidden
object:
  rules:
    - expr: apiserver_cache_list_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.36": ok, "1.37": warning}}
---
name: 1.37, PR 138542, resource claim metrics move
object:
  rules:
    - expr: resourceclaim_controller_resource_claims
    - expr: scheduler_resourceclaim_creates_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.36": ok, "1.37": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.36": ok, "1.37": warning}}
---
name: 1.38, PR 140447, EndpointSlice changes get a suffix
object:
  rules:
    - expr: endpoint_slice_controller_changes
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
---
name: 1.38, PR 141175, a stage of watch dispatch is renamed
object:
  rules:
    - expr: apiserver_watch_events_dispatch_duration_seconds_sum{stage="cache_to_watcher"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
---
name: 1.38, PR 143180, the scheduler's queue metrics rename a label
object:
  rules:
    - expr: sum by (type) (scheduler_queued_entities)
    - expr: scheduler_queue_incoming_entities_total{type="pod"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
  - {rule: label, path: /rules/1/expr, levels: {"1.37": ok, "1.38": warning}}
---
# policies/ledger.tsv refers to these cases by their pull request numbers.
name: "#120503"
object:
  rules:
    - expr: apiserver_request_body_sizes_sum
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.28": ok, "1.29": warning}}
---
name: "#124283"
object:
  rules:
    - expr: apiserver_storage_size_bytes{cluster="etcd-0"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.29": ok, "1.30": warning}}
---
name: "#128810"
object:
  rules:
    - expr: scheduler_scheduler_cache_size
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.32": ok, "1.33": warning}}
---
name: "#128906"
object:
  rules:
    - expr: scheduler_pod_scheduling_duration_seconds_sum
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.33": warning}}
---
name: "#131845"
object:
  rules:
    - expr: etcd_requests_total{type="pods"}
    - expr: sum by (kind) (apiserver_watch_events_sizes_sum)
    - expr: sum by (resource_prefix) (apiserver_cache_list_total)
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.33": ok, "1.34": warning}}
  - {rule: label, path: /rules/1/expr, levels: {"1.33": ok, "1.34": warning}}
  - {rule: label, path: /rules/2/expr, levels: {"1.33": ok, "1.34": warning}}
---
name: "#132238"
object:
  rules:
    - expr: apiserver_encryption_config_controller_automatic_reload_success_total
    - expr: apiserver_encryption_config_controller_automatic_reload_failures_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.34": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.34": warning}}
---
name: "#131425"
object:
  rules:
    - expr: scheduler_scheduler_cache_size
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.34": warning}}
---
name: "#134028"
object:
  rules:
    - expr: apiserver_storage_objects
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": warning}}
---
name: "#136399"
object:
  rules:
    - expr: volume_operation_total_errors
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: "#136483"
object:
  rules:
    - expr: etcd_bookmark_counts
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: "#134981"
object:
  rules:
    - expr: container_cpu_load_average_10s
    - expr: container_cpu_load_d_average_10s
    - expr: container_tasks_state
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.35": ok, "1.36": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.35": ok, "1.36": warning}}
  - {rule: name, path: /rules/2/expr, levels: {"1.35": ok, "1.36": warning}}
---
name: "#139154"
object:
  rules:
    - expr: apiserver_cache_list_total
    - expr: apiserver_cache_list_fetched_objects_total
    - expr: apiserver_cache_list_returned_objects_total
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.36": ok, "1.37": warning}}
  - {rule: name, path: /rules/1/expr, levels: {"1.36": ok, "1.37": warning}}
  - {rule: name, path: /rules/2/expr, levels: {"1.36": ok, "1.37": warning}}
---
name: "#139870"
object:
  rules:
    - expr: container_cpu_load_average_10s
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.37": warning}}
---
name: "#140447"
object:
  rules:
    - expr: endpoint_slice_controller_changes
expect:
  - {rule: name, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
---
name: "#141175"
object:
  rules:
    - expr: apiserver_watch_events_dispatch_duration_seconds_count{stage="cache_to_watcher"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
---
name: "#143180"
object:
  rules:
    - expr: scheduler_queued_entities{type="pod"}
expect:
  - {rule: label, path: /rules/0/expr, levels: {"1.37": ok, "1.38": warning}}
