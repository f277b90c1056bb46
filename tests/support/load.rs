//! Sends a steady stream of writes while a test disturbs the webhook.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::blocking::RequestBuilder;
use serde_json::json;

/// Runs `events` while clients send dry-run writes, each of which must return Foghorn's finding.
/// `post` starts a request to a path of the API server. Returns the number of writes.
pub fn under_load(
    post: impl Fn(&str) -> RequestBuilder + Sync,
    pause: Duration,
    events: impl FnOnce() + Send,
) -> usize {
    let config =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: ipvs\n";
    let (object, done) =
        (json!({"metadata": {"name": "load"}, "data": {"config": config}}), AtomicBool::new(false));
    let write = || {
        std::thread::sleep(pause);
        let response =
            post("/api/v1/namespaces/default/configmaps?dryRun=All").json(&object).send().unwrap();
        let warnings =
            format!("{:?}", response.headers().get_all("warning").iter().collect::<Vec<_>>());
        assert!(
            response.status() == 201
                && warnings.contains("ipvs-mode")
                && !warnings.contains("policy "),
            "{warnings} {}",
            response.text().unwrap()
        );
    };
    let client =
        || std::iter::repeat_with(write).take_while(|()| !done.load(Ordering::Relaxed)).count();
    std::thread::scope(|scope| {
        let clients = [(); 3].map(|()| scope.spawn(client));
        let outcome = scope.spawn(events).join();
        done.store(true, Ordering::Relaxed);
        outcome.unwrap();
        clients.into_iter().map(|client| client.join().unwrap()).sum()
    })
}
