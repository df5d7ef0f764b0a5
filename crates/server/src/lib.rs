//! The HTTP server: the page's files, its routes, and the guards in front of both.

mod http;
mod routes;
mod ubongo;
mod uggtect;

use std::io::ErrorKind;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::{Extension, Router, middleware};
pub use http::{Keys, Origin, discard_videos};
use tableref_engine::Home;
use tableref_engine::live::Table;
use tokio::net::TcpListener;
use tokio::sync::mpsc::Receiver;
use tokio_rustls::TlsAcceptor;

use self::http::{Door, Gate, SharedTable};

const USUAL_PORT: u16 = 8337;

/// One line here registers a game's own routes.
fn all_routes() -> Router<SharedTable> {
    routes::common().merge(ubongo::routes()).merge(uggtect::routes())
}

/// A server that has its port.
pub struct Server {
    listener: TcpListener,
    port: u16,
    gate: Arc<Gate>,
    door: Arc<Door>,
    opening: Receiver<(TcpListener, TlsAcceptor)>,
}

impl Server {
    /// Listens on loopback only, until phones are let in. Pages of the `origins` may use the lasting routes.
    pub async fn bind(port: Option<u16>, keys: Keys, origins: Vec<Origin>) -> Result<Self> {
        let wanted = port.unwrap_or(USUAL_PORT);
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).await {
            Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await
            }
            outcome => outcome,
        };
        let listener =
            listener.with_context(|| format!("cannot listen on port {wanted}. Choose another with --port"))?;
        let port = listener.local_addr()?.port();
        let (door, opening) = Door::shut(port.wrapping_add(1));
        Ok(Self { listener, port, gate: Arc::new(Gate { keys, origins }), door: Arc::new(door), opening })
    }

    /// Where the page is, on this computer.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Does what the page's button does, and gives what to tell the owners of phones.
    pub async fn let_phones_in(&self, home: &Home) -> Result<String> {
        self.door.open(home).await?;
        Ok(routes::invitation(&self.door, &self.gate.keys).unwrap_or_default())
    }

    /// Serves a table until the task is dropped.
    pub async fn run(mut self, table: Arc<Table>) {
        discard_videos(&table.home);
        let inner =
            all_routes().fallback(http::serve_asset).layer(Extension(self.gate.clone())).layer(Extension(self.door));
        // The guard takes the key off the path, so it must run before any routing.
        let guard = middleware::from_fn_with_state(self.gate, http::guard);
        let outer = Router::new().fallback_service(inner.with_state(table)).layer(guard);
        let phones = async {
            if let Some((listener, tls)) = self.opening.recv().await {
                http::accept(listener, Some(tls), outer.clone()).await;
            }
        };
        tokio::join!(http::accept(self.listener, None, outer.clone()), phones);
    }
}
