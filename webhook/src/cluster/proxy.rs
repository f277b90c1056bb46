//! Chooses the proxy for an API server by the same rules as kubectl, which uses Go's `httpproxy`.

use std::net::IpAddr;

use anyhow::{Context, Result, ensure};
use http::Uri;

fn variable(name: &str) -> Option<String> {
    let read = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    read(name).or_else(|| read(&name.to_lowercase()))
}

/// Returns the proxy to use for `server`, if any. The kubeconfig's `proxy-url` takes precedence
/// over both `HTTPS_PROXY` and `NO_PROXY`.
pub fn choose(proxy_url: Option<&str>, server: &Uri) -> Result<Option<Uri>> {
    let is_direct = is_exempt(server, &variable("NO_PROXY").unwrap_or_default());
    let chosen =
        proxy_url.map(str::to_owned).or_else(|| variable("HTTPS_PROXY").filter(|_| !is_direct));
    chosen.as_deref().map(address).transpose()
}

/// Parses a proxy's address. Errors do not include the address, because it may contain a password.
fn address(text: &str) -> Result<Uri> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
    let parse = |port: &str| {
        let url = format!("{scheme}://{}{port}", rest.trim_end_matches('/'));
        url.parse::<Uri>().context("the proxy's address is not a URL")
    };
    let (url, is_socks) = (parse("")?, scheme.starts_with("socks5"));
    ensure!(
        !is_socks || !rest.contains('@'),
        "Foghorn cannot log in to a SOCKS proxy; use one that asks for no password, such as \
         `ssh -D`, or run `kubectl proxy` and name its address as the server"
    );
    if is_socks && url.port_u16().is_none() { parse(":1080") } else { Ok(url) }
}

fn without_brackets(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

/// Returns whether `server` is contacted without a proxy, because it is on loopback or matches
/// `list`, the value of `NO_PROXY`. Invalid entries in the list are ignored.
fn is_exempt(server: &Uri, list: &str) -> bool {
    let host = without_brackets(server.host().unwrap_or_default()).to_lowercase();
    let port =
        server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 });
    let ip = host.parse::<IpAddr>().ok();
    let covers = |entry: &str| {
        if entry.contains('/') {
            return ip.and_then(|ip| is_in_network(ip, entry)).unwrap_or(false);
        }
        let name = entry.strip_suffix(format!(":{port}").as_str()).unwrap_or(entry);
        if ip.is_some() {
            return without_brackets(name).parse::<IpAddr>().ok() == ip;
        }
        let domain = name.trim_start_matches("*.").trim_start_matches('.');
        !domain.is_empty() && (host == name || host.ends_with(&format!(".{domain}")))
    };
    host == "localhost"
        || ip.is_some_and(|ip| ip.is_loopback())
        || list.to_lowercase().split(',').map(str::trim).any(|entry| entry == "*" || covers(entry))
}

fn is_in_network(ip: IpAddr, cidr: &str) -> Option<bool> {
    let (network, prefix) = cidr.split_once('/')?;
    let (difference, bits): (u128, u32) = match (ip, network.parse::<IpAddr>().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (u128::from(a.to_bits() ^ b.to_bits()), 32),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits(), 128),
        _ => return None,
    };
    let free = bits.checked_sub(prefix.parse::<u32>().ok()?)?;
    Some(difference.checked_shr(free).unwrap_or(0) == 0)
}

#[cfg(test)]
mod tests {
    use super::{Uri, address, is_exempt};

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, list, expected) in [
            ("https://[::1]:6443", "", true),
            ("https://api.example.com", "other.test, ,", false),
            ("https://api.example.com", "other.test, Example.com,", true),
            ("https://api.example.com", "ample.com", false),
            ("https://api.example.com", "*.example.com:443", true),
            ("https://api.example.com:6443", "example.com:443", false),
            ("https://example.com", ".example.com", false),
            ("https://192.0.2.9", "other.test,*", true),
            ("https://192.0.2.9:6443", "192.0.2.9:6443", true),
            ("https://192.0.2.9", "192.0.2.8/29", true),
            ("https://192.0.2.9", "192.0.2.0/29,192.0.2.0/99", false),
            ("https://[2001:db8::1]", "2001:db8::/32", true),
        ] {
            assert_eq!(is_exempt(&Uri::from_static(server), list), expected, "{server} {list}");
        }
    }

    #[test]
    fn an_address_may_lack_its_scheme_or_its_port() {
        assert_eq!(address("proxy.test:3128").unwrap().scheme_str(), Some("http"));
        assert_eq!(address("socks5://proxy.test").unwrap().port_u16(), Some(1080));
    }
}
