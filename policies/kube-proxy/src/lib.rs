//! Checks kube-proxy's mode: userspace is removed, ipvs is deprecated, and the default is planned
//! to change.

mod default_mode;
mod ipvs_mode;
mod kernels;
mod mode;
mod userspace_mode;

use foghorn_flags::proxy_mode;
use foghorn_sdk::Policy;

const POLICY: Policy = Policy::new(
    "kube-proxy",
    env!("CARGO_PKG_VERSION"),
    &[ipvs_mode::RULE, userspace_mode::RULE, default_mode::RULE],
)
.knows(foghorn_sdk::NEWEST)
.as_of(foghorn_sdk::AS_OF)
.actions(&[
    (ipvs_mode::RULE.id, "Switch kube-proxy from ipvs to another mode in {subject}"),
    (userspace_mode::RULE.id, "Switch kube-proxy from userspace to another mode in {subject}"),
    (default_mode::RULE.id, "Set kube-proxy's mode in {subject}"),
])
.needs(&[(ipvs_mode::RULE.id, &[kernels::NODES])])
.embedded_words(proxy_mode::EMBEDDED_WORDS);
foghorn_sdk::export!(POLICY);
