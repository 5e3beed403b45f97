//! Matches on a real server: bots as its clients, and a relay in front of a person's.

mod bot;
mod player;
mod relay;
mod session;
mod team;

pub use bot::{Bot, NewBot};
pub use relay::{Relay, Watched};
pub use session::{PASSWORD_VARIABLE, Session};
pub use team::Team;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};

/// A socket that hears from this server alone, and is on loopback if the server is.
fn socket_to(server: SocketAddr, registry: &Registry, token: Token) -> io::Result<UdpSocket> {
    let own = match server {
        _ if server.ip().is_loopback() => server.ip(),
        SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let mut socket = UdpSocket::bind((own, 0).into())?;
    socket.connect(server)?;
    registry.register(&mut socket, token, Interest::READABLE)?;
    Ok(socket)
}

/// The next packet's worth, if one is waiting. A bounced packet is an error too, and only a loss.
fn waiting<T>(mut receive: impl FnMut() -> io::Result<T>) -> Option<T> {
    loop {
        match receive().map_err(|error| error.kind()) {
            Err(
                ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset | ErrorKind::Interrupted,
            ) => {}
            received => return received.ok(),
        }
    }
}
