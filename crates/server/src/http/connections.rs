//! Takes connections, so that those which send nothing, or only part of a request, keep nobody else out.

use std::collections::VecDeque;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_rustls::TlsAcceptor;

use super::Way;

/// On each of the two ports, which is under the 256 files that a program may have open on macOS. The oldest makes way
/// for a new one. A WebSocket does not count.
const MAX_CONNECTIONS: usize = 80;
/// For a request's head, and so also for a connection that is idle.
const HEAD_PATIENCE: Duration = Duration::from_secs(20);

/// With `tls`, it is the phones' port.
pub async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>, router: Router) {
    let way = if tls.is_some() { Way::Network } else { Way::Loopback };
    let router = Router::new().fallback_service(router).layer(Extension(way));
    let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The system is out of something, which is only made worse by asking at once.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() >= MAX_CONNECTIONS {
            open.pop_front().inspect(JoinHandle::abort);
        }
        stream.set_nodelay(true).ok();
        let (tls, router) = (tls.clone(), router.clone());
        open.push_back(tokio::spawn(async move {
            let Some(tls) = tls else { return serve(stream, router).await };
            if let Ok(Ok(stream)) = tokio::time::timeout(HEAD_PATIENCE, tls.accept(stream)).await {
                serve(stream, router).await;
            }
        }));
    }
}

async fn serve(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, router: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_PATIENCE);
    http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).with_upgrades().await.ok();
}
