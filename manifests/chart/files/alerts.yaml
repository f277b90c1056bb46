groups:
  - name: foghorn
    rules:
      - alert: FoghornDown
        expr: absent(foghorn_policies)
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "No replica is being scraped. Objects may be going unchecked, or be refused under failurePolicy Fail."}
      - alert: FoghornCertificateExpiring
        expr: foghorn_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The serving certificate has less than a week left, so rotation is not working."}
      - alert: FoghornHandshakesFailing
        expr: sum(rate(foghorn_failed_handshakes_total[10m])) > 0.1 and sum(rate(foghorn_requests_total[10m])) == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Clients connect but send no review. The caBundle may not match the certificate."}
      - alert: FoghornReloadFailing
        expr: foghorn_last_reload_successful == 0 or foghorn_broken_sources > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The config or a policy source does not load. /policies says why."}
      - alert: FoghornPolicyFailing
        expr: sum by (policy) (rate(foghorn_policy_failures_total[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The policy {{ $labels.policy }} traps, runs out of time or is overloaded."}
      - alert: FoghornOverloaded
        expr: >-
          sum(rate(foghorn_requests_total{outcome="shed"}[5m])) > 0
          or histogram_quantile(0.99, sum by (le) (rate(foghorn_request_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Requests are being shed, or one in a hundred takes more than half a second."}
      - alert: FoghornClusterUnreachable
        expr: foghorn_cluster_reachable == 0
        for: 15m
        labels: {severity: info}
        annotations: {summary: "A replica cannot reach the API server, and judges by the last state that it knew."}
      - alert: FoghornUpgradeBlocked
        expr: max by (target) (foghorn_audit_verdict{verdict="blocked"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The last audit found what will break on {{ $labels.target }}. The ConfigMap whose name ends in -plan lists it."}
      - alert: FoghornAuditStale
        expr: time() - max(foghorn_audit_timestamp_seconds) > 7 * 86400
        for: 2d
        labels: {severity: warning}
        annotations: {summary: "No audit has saved a plan for over a week, or none ever has. The log of its last Job says why."}
