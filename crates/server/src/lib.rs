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
pub use http::{Keys, Origin};
use tableref_engine::live::Table;
use tokio::net::TcpListener;

use self::http::{Gate, SharedTable};

const USUAL_PORT: u16 = 8337;

/// One line here registers a game's own routes.
fn all_routes() -> Router<SharedTable> {
    routes::common().merge(ubongo::routes()).merge(uggtect::routes())
}

/// A server that has its port.
pub struct Server {
    listener: TcpListener,
    gate: Arc<Gate>,
}

impl Server {
    /// Listens on loopback only, unless there are `keys` for phones. Pages of the `origins` may use the lasting routes.
    pub async fn bind(port: Option<u16>, keys: Option<Keys>, origins: Vec<Origin>) -> Result<Self> {
        let address = if keys.is_some() { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let wanted = port.unwrap_or(USUAL_PORT);
        let listener = match TcpListener::bind((address, wanted)).await {
            Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
                TcpListener::bind((address, 0)).await
            }
            outcome => outcome,
        };
        let listener =
            listener.with_context(|| format!("cannot listen on port {wanted}. Choose another with --port"))?;
        let gate = Arc::new(Gate { port: listener.local_addr()?.port(), keys, origins });
        Ok(Self { listener, gate })
    }

    /// Where the page is, on this computer.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.gate.port)
    }

    /// What to tell the owners of phones.
    pub fn invitation(&self) -> Option<String> {
        routes::invitation(&self.gate)
    }

    /// Serves a table until the task is dropped.
    pub async fn run(self, table: Arc<Table>) {
        let inner = all_routes().fallback(http::serve_asset).layer(Extension(self.gate.clone())).with_state(table);
        // The guard takes the key off the path, so it must run before any routing.
        let outer = Router::new().fallback_service(inner).layer(middleware::from_fn_with_state(self.gate, http::guard));
        http::accept(self.listener, outer).await;
    }
}
