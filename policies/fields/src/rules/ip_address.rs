//! IP addresses and CIDRs that programs read in different ways.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use foghorn_sdk::{Report, Rule, Subject, Timeline};

use crate::facts::{MAX_REPEATS, quoted};
use crate::origin;

pub const RULE: Rule = Rule {
    id: "ip-address",
    summary: "An IP address or CIDR is written in an ambiguous form",
    manual: r#"
Programs disagree on how to read an IPv4 address with leading zeros, an IPv4-mapped IPv6 address,
and a CIDR with bits set after its prefix. The API server warns about them from 1.33, and about some
of them in a Service from 1.27. From 1.36 it rejects them in new objects, unless its
`StrictIPCIDRValidation` gate is turned off. A stored object may keep its value.

### What to do

Write the address in its plain form. The finding shows how Kubernetes reads it. `--fix` does not
change it, because only you know which reading was meant.

```yaml
# before
ipBlock: {cidr: 192.168.1.5/24}
```

```yaml
# after
ipBlock: {cidr: 192.168.1.0/24}
```

### What is matched

The rule reads a NetworkPolicy's `ipBlock`, a Service's `externalIPs` and
`loadBalancerSourceRanges`, and a pod's `hostAliases` and `nameservers`. In an object that an API
server has already accepted, the finding is only likely. `--feature` has no effect on this rule.

The rule ignores IPv6 addresses that are valid but not in their shortest form, and text that is not
an address at all. It also ignores addresses that controllers write, in Endpoints, EndpointSlices
and `clusterIP`.
"#,
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4858-ip-cidr-validation",
        "https://github.com/kubernetes/kubernetes/pull/114505",
    ],
    timeline: None,
    interests: || {
        let of_field = |(scope, path)| {
            origin::interests(scope, path)
                .into_iter()
                .map(move |place| place.during(timeline(scope == SERVICE)))
        };
        FIELDS.into_iter().flat_map(of_field).collect()
    },
    check,
};

const SERVICE: &str = "/Service";
const FIELDS: [(&str, &str); 8] = [
    ("pod", "/spec/dnsConfig/nameservers/*"),
    ("pod", "/spec/hostAliases/*/ip"),
    (SERVICE, "/spec/externalIPs/*"),
    (SERVICE, "/spec/loadBalancerSourceRanges/*"),
    ("networking.k8s.io/NetworkPolicy", "/spec/ingress/*/from/*/ipBlock/cidr"),
    ("networking.k8s.io/NetworkPolicy", "/spec/ingress/*/from/*/ipBlock/except/*"),
    ("networking.k8s.io/NetworkPolicy", "/spec/egress/*/to/*/ipBlock/cidr"),
    ("networking.k8s.io/NetworkPolicy", "/spec/egress/*/to/*/ipBlock/except/*"),
];

fn timeline(in_service: bool) -> Timeline {
    let warned = if in_service { "1.27" } else { "1.33" };
    Timeline::new()
        .deprecated(warned)
        .removed("1.36")
        .effect("the API server rejects it in a new object")
}

/// Parses an address as Kubernetes does: a leading zero is allowed, and does not mean octal.
fn lenient(text: &str) -> Option<IpAddr> {
    let octet = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    text.parse().ok().or_else(|| {
        let octets: Vec<u8> = text.split('.').map(octet).collect::<Option<_>>()?;
        Some(<[u8; 4]>::try_from(octets).ok()?.into())
    })
}

/// If an address or a CIDR is written ambiguously, returns how Kubernetes reads it.
fn reading(text: &str) -> Option<String> {
    let (written, prefix) =
        text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
    let parsed = lenient(written)?;
    let address = parsed.to_canonical();
    let is_plain = written.parse() == Ok(address);
    let Some(prefix) = prefix else { return (!is_plain).then(|| address.to_string()) };
    let host_bits =
        if parsed.is_ipv4() { 32_u32 } else { 128 }.checked_sub(prefix.parse().ok()?)?;
    let mask = u128::MAX.checked_shl(host_bits).unwrap_or(0);
    let (network, width): (IpAddr, u32) = match address {
        IpAddr::V4(address) => (Ipv4Addr::from_bits(address.to_bits() & mask as u32).into(), 32),
        IpAddr::V6(address) => (Ipv6Addr::from_bits(address.to_bits() & mask).into(), 128),
    };
    let length = width.checked_sub(host_bits)?;
    (!is_plain || network != address).then(|| format!("{network}/{length}"))
}

fn check(subject: &Subject, report: &mut Report) {
    let values = FIELDS.iter().flat_map(|(scope, path)| {
        origin::occurrences(subject, scope).into_iter().flat_map(|root| root.select(path))
    });
    let ambiguous = values.filter_map(|value| {
        let text = value.as_str()?.trim();
        Some((value, text, reading(text)?))
    });
    for (value, text, meant) in ambiguous.take(MAX_REPEATS) {
        let remedy = format!("Write {meant}, if that is what you mean.");
        report
            .flag(value, format!("the address {} is ambiguous", quoted(text)), remedy)
            .action(format!("Write the address in {{subject}} as {meant}"))
            .timeline(timeline(subject.is("", "Service")))
            // The finding is only likely for a live object, because the API server that accepted it
            // may have the `StrictIPCIDRValidation` gate turned off.
            .likely_if(subject.is_defaulted())
            .likely_if(origin::only_resembles_pod(subject));
    }
}

#[cfg(test)]
mod tests {
    use super::reading;

    #[test]
    fn ambiguous_forms_are_read_as_kubernetes_reads_them() {
        for (text, meant) in [
            ("010.0.0.01", "10.0.0.1"),
            ("::ffff:192.0.2.1", "192.0.2.1"),
            ("192.0.2.5/24", "192.0.2.0/24"),
            ("192.0.02.0/24", "192.0.2.0/24"),
            ("10.0.0.0/0", "0.0.0.0/0"),
            ("::ffff:192.0.2.0/120", "192.0.2.0/24"),
            ("2001:db8::1/64", "2001:db8::/64"),
            ("2001:db8::/0", "::/0"),
        ] {
            assert_eq!(reading(text).as_deref(), Some(meant), "{text}");
        }
    }

    #[test]
    fn plain_forms_and_other_text_are_left_alone() {
        let plain = ["192.0.2.1", "192.0.2.1/32", "0.0.0.0/0", "::/0", "::1", "2001:DB8:0::/64"];
        let other = [
            "",
            "é",
            "/",
            "1.2.3",
            "1.2.3.256",
            "+1.2.3.4",
            "1.2.3.4/33",
            "::ffff:1.2.3.4/8",
            "$(IP)/8",
        ];
        for text in plain.into_iter().chain(other) {
            assert_eq!(reading(text), None, "{text}");
        }
    }
}
