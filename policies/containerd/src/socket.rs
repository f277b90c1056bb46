//! Pods that mount containerd's socket.

use foghorn_sdk::{Interest, Report, Rule, Subject};

use crate::timelines::{ARRIVAL, arrival};

pub const RULE: Rule = Rule {
    id: "socket",
    summary: "A Pod mounts containerd's socket, where containerd 2 no longer serves CRI v1alpha2",
    manual: r"
containerd 2 no longer serves version v1alpha2 of the Container Runtime Interface (CRI). An old
security or monitoring agent that uses it fails with `unknown service
runtime.v1alpha2.RuntimeService`. Clients of CRI v1 and of containerd's native API are not affected.

### What to do

Run `ctr deprecations list` on a node to see whether CRI v1alpha2 is in use. If it is, upgrade the
agent.

### What is matched

The rule matches a pod that mounts containerd's socket, or the folder under `/run` that holds it.

```yaml
volumes:
  - name: runtime
    hostPath: {path: /run/containerd/containerd.sock}
```

A mount does not show which API the program uses, so the finding is only a note, in the upgrade that
brings containerd 2.
",
    sources: &["https://cloud.google.com/kubernetes-engine/docs/deprecations/migrate-containerd-2"],
    timeline: None,
    interests: || {
        let interest =
            |timeline| Interest::pod().at(PATHS).contains(["containerd"]).during(timeline);
        arrival(ARRIVAL).map(interest).into()
    },
    check,
};

const PATHS: &str = "/spec/volumes/*/hostPath/path";

fn check(pod: &Subject, report: &mut Report) {
    let paths = if pod.is_pod() { pod.select(PATHS) } else { Vec::new() };
    let Some(path) = paths.into_iter().find(|path| path.as_str().is_some_and(has_socket)) else {
        return;
    };
    let remedy = "Check that the program uses CRI v1 or containerd's own API, because containerd 2 does \
                  not serve CRI v1alpha2. On a node, `ctr deprecations list` shows whether it is in use.";
    for timeline in arrival(ARRIVAL) {
        report.flag(path, "the Pod mounts containerd's socket", remedy).timeline(timeline);
    }
}

/// Whether a path is the socket, or the folder under `/run` that holds it.
fn has_socket(path: &str) -> bool {
    let path = path.trim_end_matches('/');
    path.ends_with("/containerd.sock")
        || (path.ends_with("/containerd") && path.trim_start_matches("/var").starts_with("/run/"))
}
