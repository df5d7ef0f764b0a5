//! The page's files, which are built into the program.

use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::{Answer, Problem};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

pub async fn serve(uri: Uri) -> Answer<Response> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let path = &if path.contains('.') { path.to_owned() } else { format!("{path}.html") };
    let file = PAGE.get_file(path).ok_or_else(|| Problem::not_found("There is no such page or route."))?;
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    // Drawings are shown again at every change, and must not flicker. Code must match the running program.
    let caching = if path.ends_with(".svg") { "max-age=3600" } else { "no-store" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], file.contents()).into_response())
}
