//! Looks up the Service behind a webhook or an aggregated API, and checks that it can answer.

use std::fmt;

use foghorn_sdk::{Need, Node, Related};

use crate::object::literal;

const OWNER: &str = "/metadata/labels/kubernetes.io~1service-name";
const SERVICES: Need = Need::in_cluster("/Service", &["/spec/type", "/spec/selector"]);
const SLICES: Need = Need::in_cluster(
    "discovery.k8s.io/EndpointSlice",
    &[OWNER, "/endpoints/*/addresses/0", "/endpoints/*/conditions/ready", "/endpoints/*/nodeName"],
);
pub const NEEDS: [Need; 2] = [SERVICES, SLICES];

/// A reference to a Service, by namespace and name.
#[derive(Clone, Copy, PartialEq)]
pub struct Service<'a> {
    pub namespace: &'a str,
    name: &'a str,
}

impl fmt::Display for Service<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.namespace, self.name)
    }
}

impl<'a> Service<'a> {
    pub fn read(reference: Node<'a>) -> Option<Self> {
        Some(Self {
            namespace: literal(reference, "/namespace")?,
            name: literal(reference, "/name")?,
        })
    }

    /// Returns the referenced Service object. If there is none in the namespace, this looks for a
    /// Service with no namespace, because manifests in files often omit it.
    pub fn object(self) -> Option<Related> {
        let find = |namespace| SERVICES.within(namespace).named(self.name);
        find(self.namespace).or_else(|| find(""))
    }

    /// Returns the node name of each ready endpoint, or `None` for an endpoint that has no
    /// `nodeName`.
    pub fn ready_nodes(self) -> Vec<Option<&'static str>> {
        let slices = SLICES.within(self.namespace).at_most(100).with(OWNER, self.name);
        let endpoints = slices.iter().flat_map(|slice| slice.items("/endpoints"));
        let ready =
            endpoints.filter(|endpoint| endpoint.at("/conditions/ready").is_none_or(Node::is_true));
        ready.map(|endpoint| endpoint.text("/nodeName")).collect()
    }

    /// Returns the reason why the Service cannot answer, as words for a message. Returns `None` if
    /// it can answer, or if the input is not a complete cluster listing and so proves nothing.
    pub fn fault(self) -> Option<&'static str> {
        let Some(service) = self.object() else {
            return SERVICES.is_complete().then_some("does not exist");
        };
        let needs_endpoints = service.text("/spec/type") != Some("ExternalName");
        (needs_endpoints && SLICES.is_complete() && self.ready_nodes().is_empty())
            .then_some("has no ready endpoint")
    }
}
