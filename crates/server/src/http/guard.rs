//! What is done to every request before it is routed, and to every answer.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use tableref_engine::words::{Language, Objection};

use super::{Answer, Gate, Problem, Way};

/// For every body but an upload. It is the limit on a TOML file.
const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(10);
/// The page can load nothing from elsewhere. It ends with who may show the page in a frame.
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors";
const HEADERS: [(&str, &str); 5] = [
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
    ("vary", "origin, accept-language"),
];
/// For an origin that was allowed by name.
const SHARING_HEADERS: [(&str, &str); 4] = [
    ("access-control-allow-methods", "GET, POST"),
    ("access-control-allow-headers", "accept, content-type, last-event-id"),
    ("access-control-allow-private-network", "true"),
    ("access-control-expose-headers", "tableref-verdict"),
];

pub async fn guard(
    State(gate): State<Arc<Gate>>,
    Extension(way): Extension<Way>,
    mut request: Request,
    next: Next,
) -> Response {
    let accepted = request.headers().get(header::ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok());
    let language = Language::accepted(accepted.unwrap_or_default());
    request.extensions_mut().insert(language);
    let path = request.uri().path();
    let (sharing, ancestors) = (gate.shared_with(path, request.headers()).cloned(), gate.frame_ancestors(path));
    let mut response = pass_on(&gate, way, request, next).await.unwrap_or_else(|problem| problem.told_in(language));
    let headers = response.headers_mut();
    if let Ok(policy) = HeaderValue::from_str(&format!("{POLICY} {ancestors}")) {
        headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    }
    for (name, value) in HEADERS.into_iter().chain(SHARING_HEADERS.into_iter().filter(|_| sharing.is_some())) {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.extend(sharing.map(|origin| (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

async fn pass_on(gate: &Gate, way: Way, request: Request, next: Next) -> Answer<Response> {
    let (mut head, body) = request.into_parts();
    let uri = head.uri.clone();
    let (viewer, path) = gate.admit(way, uri.path(), &head.headers)?;
    if path.is_empty() {
        return Ok(Redirect::to(&format!("{}/", uri.path())).into_response());
    }
    if head.method == Method::OPTIONS && gate.shared_with(uri.path(), &head.headers).is_some() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    head.uri = format!("{path}?{}", uri.query().unwrap_or_default()).parse()?;
    head.extensions.insert(viewer);
    let is_upload = head.headers.get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"multipart/"));
    let body = if is_upload { body } else { whole(body).await? };
    with_reason(next.run(Request::from_parts(head, body)).await).await
}

async fn whole(body: Body) -> Answer<Body> {
    let bytes =
        tokio::time::timeout(BODY_PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await.map_err(|_| Objection::TooSlow)?;
    let refusal = |_| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 1 MB, or was cut short.");
    Ok(bytes.map_err(refusal)?.into())
}

/// The router's and the extractors' own refusals are plain text, or empty.
async fn with_reason(mut response: Response) -> Answer<Response> {
    if let Some(problem) = response.extensions_mut().remove() {
        return Err(problem);
    }
    let status = response.status();
    if !(status.is_client_error() || status.is_server_error()) {
        return Ok(response);
    }
    let allowed = response
        .headers()
        .get(header::ALLOW)
        .and_then(|it| it.to_str().ok())
        .map(|it| format!("This route takes {it}."));
    let text = String::from_utf8_lossy(&to_bytes(response.into_body(), MAX_BODY_BYTES).await?).into_owned();
    let text = allowed.or(Some(text).filter(|text| !text.is_empty()));
    Err(Problem::new(status, text.unwrap_or_else(|| status.canonical_reason().unwrap_or("Refused").into())))
}
