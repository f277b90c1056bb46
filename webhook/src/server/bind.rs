//! Opens a listening socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Context, Result};
use rustix::net::sockopt::set_ipv6_v6only;
use tokio::net::{TcpListener, TcpSocket};

use super::options::in_pod;

/// The listen backlog. The kernel lowers it to its own limit.
const BACKLOG: u32 = 4096;

/// Opens a listener. With no address it listens on loopback, or on every address when running in a
/// Pod.
pub fn bind(address: Option<SocketAddr>, port: u16, flag: &str) -> Result<TcpListener> {
    let usual: IpAddr =
        if in_pod() { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::LOCALHOST.into() };
    let address = address.unwrap_or((usual, port).into());
    open(address)
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Opens the socket. `[::]` accepts both IPv4 and IPv6, or only IPv4 on a kernel without IPv6.
fn open(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => match TcpSocket::new_v6() {
            Ok(socket) => set_ipv6_v6only(&socket, false).map(|()| socket)?,
            Err(_) if address.ip().is_unspecified() => {
                return open((Ipv4Addr::UNSPECIFIED, address.port()).into());
            }
            Err(error) => return Err(error),
        },
    };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
