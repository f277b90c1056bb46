//! Finds language runtimes in a pod spec: in its image references and its environment variables.

use foghorn_sdk::{Interest, Node, Subject};

use super::sign::{self, JAVA_HOME, Sign};
use super::{Fault, Found, choose, reference};

/// Returns rule filters for the pods that may name a runtime which lacks the fix for this fault.
pub fn interests(fault: Fault) -> Vec<Interest> {
    let can_lack_fix = |sign: Sign| sign.runtime.fixes(fault).next().is_some();
    let variables =
        Sign::all("env").filter(|(_, sign)| sign.companion().is_none() && can_lack_fix(*sign));
    let names = variables.map(|(name, _)| name).chain([JAVA_HOME]);
    vec![
        Interest::pod().at("/spec/*/*/image").contains(reference::words(fault)),
        Interest::pod().at("/spec/*/*/env/*/name").one_of(names),
    ]
}

/// A pod's containers, unless it runs on Windows, which has no cgroups.
pub fn linux_containers<'s>(pod: &'s Subject) -> impl Iterator<Item = Node<'s>> {
    let paths = ["/spec/os/name", "/spec/nodeSelector/kubernetes.io~1os"];
    let is_windows = paths.iter().any(|path| pod.root().text(path) == Some("windows"));
    pod.containers().filter(move |_| !is_windows)
}

/// Returns the runtimes in a container, each with the value that shows it. The image's tag
/// overrides a variable, because setting a variable does not change what is installed.
pub fn runtimes(container: Node<'_>) -> Vec<(Found, Node<'_>)> {
    let image = container.text("/image").unwrap_or_default();
    let in_image = reference::runtimes(image).into_iter();
    let in_image = in_image.filter_map(|found| Some((found, container.get("image")?)));
    let in_variables = container.items("/env").filter_map(|variable| {
        let (name, value) = (variable.text("/name")?, variable.get("value")?);
        let text = value.scalar()?;
        Some((sign::in_variable((name, &text), &format!("{image} {text}"), |_| false)?, value))
    });
    choose(in_image.chain(in_variables))
}

/// Says where a pod shows a runtime, such as "the image node:18 has Node.js 18".
pub fn describe(found: &Found, value: Node<'_>) -> String {
    match value.parent().and_then(|variable| variable.text("/name")) {
        Some(name) if value.key() == Some("value") => format!("{name} names {}", found.title()),
        _ => format!("the image {:.100} has {}", value.as_str().unwrap_or_default(), found.title()),
    }
}

/// Like [`describe`], for a runtime that was found in a `part` of the image's config, such as its
/// history.
pub fn describe_config(found: &Found, image: Node<'_>, part: &str) -> String {
    format!("{} (according to its {part})", describe(found, image))
}
