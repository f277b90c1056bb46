//! Migrates Ingresses, whose backends changed shape in `networking.k8s.io/v1`.

use foghorn_sdk::{Fix, Node, json};

use super::{Move, keep_default};

/// Moves each backend's `serviceName` and `servicePort` under `service`. It also sets `pathType`,
/// which is now required, to the old default.
pub(super) fn migrate(step: Move, mut fix: Fix) -> Option<Fix> {
    if step.to.api_version != "networking.k8s.io/v1" {
        return Some(fix);
    }
    if let Some(default) = step.object.at("/spec/backend") {
        fix = backend(default, fix)?.rename(default.pointer(), "defaultBackend");
    }
    for path in step.object.select("/spec/rules/*/http/paths/*") {
        fix = backend(path.get("backend")?, fix)?;
        fix = keep_default(fix, path, "pathType", "ImplementationSpecific");
    }
    Some(fix)
}

fn backend(backend: Node, fix: Fix) -> Option<Fix> {
    if backend.get("resource").is_some() {
        return Some(fix);
    }
    let (name, port) = (backend.get("serviceName")?, backend.get("servicePort")?);
    let target = match port.as_str() {
        // A quoted number or a template placeholder would end up as an invalid port name, so offer
        // no fix.
        Some(text) if !is_port_name(text) => return None,
        Some(text) => json!({"name": text}),
        None => json!({"number": port.as_i64()?}),
    };
    let service = json!({"name": name.as_str()?, "port": target});
    let fix = fix.set(format!("{}/service", backend.pointer()), service);
    Some(fix.remove(name.pointer()).remove(port.pointer()))
}

fn is_port_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    text.len() <= 15
        && text.chars().all(is_allowed)
        && text.contains(|c: char| c.is_ascii_lowercase())
}
