//! The way in for phones: HTTPS on every address of this computer. It is shut until it is opened.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::{Context, Result};
use tableref_engine::Home;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio_rustls::TlsAcceptor;

use super::{KEY_PREFIX, certificate};

pub struct Door {
    /// Always the same, so that a phone finds its way back after a restart.
    wanted_port: u16,
    port: OnceCell<u16>,
    opened: Sender<(TcpListener, TlsAcceptor)>,
}

impl Door {
    /// With what tells the server that it has been opened.
    pub fn shut(wanted_port: u16) -> (Self, Receiver<(TcpListener, TlsAcceptor)>) {
        let (opened, opening) = channel(1);
        (Self { wanted_port, port: OnceCell::new(), opened }, opening)
    }

    pub async fn open(&self, home: &Home) -> Result<()> {
        let listen = async || -> Result<u16> {
            let listener = match TcpListener::bind((Ipv4Addr::UNSPECIFIED, self.wanted_port)).await {
                Ok(listener) => listener,
                Err(_) => TcpListener::bind((Ipv4Addr::UNSPECIFIED, 0)).await?,
            };
            let port = listener.local_addr()?.port();
            self.opened.send((listener, certificate::acceptor(home, own_addresses())?)).await?;
            Ok(port)
        };
        self.port.get_or_try_init(listen).await.map(drop).context("cannot listen for phones. Check the firewall")
    }

    /// `None` while it is shut.
    pub fn link(&self, address: Ipv4Addr, key: &str) -> Option<String> {
        Some(format!("https://{address}:{}{KEY_PREFIX}{key}/", self.port.get()?))
    }
}

/// This computer's addresses, the likeliest on a home network first. There is always one.
pub fn own_addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(|it| !it.is_loopback());
    let version_4 = |address| if let IpAddr::V4(address) = address { Some(address) } else { None };
    let mut addresses: Vec<_> = interfaces.filter_map(|interface| version_4(interface.ip())).collect();
    // Routers hand out 192.168 and 10, while containers take 172.
    addresses.sort_by_key(|address| [192, 10, 172].iter().position(|&first| first == address.octets()[0]).unwrap_or(3));
    if addresses.is_empty() { vec![Ipv4Addr::LOCALHOST] } else { addresses }
}
