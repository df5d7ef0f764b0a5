//! The HTTP server: the page's files, its routes, and the guards in front of both.

mod access;
mod assets;
mod camera;
mod game;
mod links;
mod problem;
mod review;
mod upload;
pub mod verdict;
mod work;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

pub use access::Keys;
use anyhow::{Context, Result};
use axum::extract::{ConnectInfo, DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Router};
use links::Links;
pub use problem::{Answer, Problem};
use tokio::net::TcpListener;
pub use upload::Upload;
pub use work::{blocking, heavy};

use super::{GAMES, SharedTable};

const USUAL_PORT: u16 = 8337;
/// For every body but an [`Upload`]. It is the limit on a TOML file.
const MOST_BODY_BYTES: usize = 1 << 20;
/// Sent with every answer. The page can load nothing from elsewhere, and nothing elsewhere can show the page.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

fn routes() -> Router<SharedTable> {
    let common =
        Router::new().merge(camera::routes()).merge(game::routes()).merge(links::routes()).merge(review::routes());
    let common = common.merge(crate::uggtect::workshop::routes());
    GAMES.iter().fold(common, |router, kind| router.merge((kind.routes)()))
}

pub struct Server {
    listener: TcpListener,
    links: Arc<Links>,
}

impl Server {
    /// Listens on loopback only, unless there are `keys` for phones.
    pub async fn bind(port: Option<u16>, keys: Option<Keys>) -> Result<Self> {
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
        let links = Arc::new(Links { port: listener.local_addr()?.port(), keys });
        Ok(Self { listener, links })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.links.port)
    }

    /// What to tell the owners of phones.
    pub fn invitation(&self) -> Option<String> {
        self.links.invitation()
    }

    pub async fn run(self, table: SharedTable) -> std::io::Result<()> {
        let inner = routes()
            .fallback(assets::serve)
            .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
            .layer(Extension(self.links.clone()))
            .with_state(table);
        // The guard takes the key off the path, so it must run before any routing.
        let outer = Router::new().fallback_service(inner).layer(middleware::from_fn_with_state(self.links, guard));
        axum::serve(self.listener, outer.into_make_service_with_connect_info::<SocketAddr>()).await
    }
}

async fn guard(
    State(links): State<Arc<Links>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = pass_on(&links, peer, request, next).await.into_response();
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn pass_on(links: &Links, peer: SocketAddr, mut request: Request, next: Next) -> Answer<Response> {
    let uri = request.uri().clone();
    let (viewer, path) = access::admit(links.keys.as_ref(), peer.ip(), uri.path(), request.headers())?;
    if path.is_empty() {
        return Ok(Redirect::to(&format!("{}/", uri.path())).into_response());
    }
    *request.uri_mut() = format!("{path}?{}", uri.query().unwrap_or_default()).parse()?;
    request.extensions_mut().insert(viewer);
    Ok(next.run(request).await)
}

/// The answer for a JPEG picture.
pub fn jpeg(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "image/jpeg")], bytes).into_response()
}

/// A picture as text that an `<img>` can show, for sending inside JSON.
pub fn data_url(picture: &tableref_vision::Image) -> Result<String> {
    use base64::prelude::{BASE64_STANDARD, Engine};
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(picture.encode("jpg")?)))
}
