//! Takes connections, so that those which send nothing, or only part of a request, keep nobody else out.

use std::collections::VecDeque;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// Well under the 256 files that a program may have open on macOS. The oldest makes way for a new one. A page's socket
/// does not count.
const MAX_CONNECTIONS: usize = 128;
/// For a request's head, and so also for a connection that is idle.
const HEAD_PATIENCE: Duration = Duration::from_secs(20);

pub async fn accept(listener: TcpListener, router: Router) {
    let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // The system is out of something, which is only made worse by asking at once.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() >= MAX_CONNECTIONS {
            open.pop_front().inspect(JoinHandle::abort);
        }
        stream.set_nodelay(true).ok();
        let service = Router::new().fallback_service(router.clone()).layer(Extension(ConnectInfo(peer)));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_PATIENCE);
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service));
        open.push_back(tokio::spawn(connection.with_upgrades()));
    }
}
