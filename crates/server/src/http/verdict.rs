//! The answer to a dispute, which is the same for every game.

use anyhow::Result;
use axum::Json;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tableref_engine::Report;
use tableref_vision::Image;

use super::{data_url, jpeg};

/// The command line's JSON with `text`, `findings`, `picture` and `drawn` added, or the picture alone if that is what was
/// asked for. `picture` is the `whole` with the verdict written on it, to be shared as it is. `drawn` is only the work.
pub fn answer(
    request: &HeaderMap,
    report: Report,
    findings: Json<Value>,
    whole: &Image,
    drawn: &Image,
) -> Result<Response> {
    let Report { words, mut json, .. } = report;
    let picture = whole.with_footer(&words)?;
    if request.get(header::ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"image/")) {
        let verdict = json["verdict"].as_str().unwrap_or_default().to_owned();
        return Ok(([("tableref-verdict", verdict)], jpeg(picture.encode("jpg")?)).into_response());
    }
    json["text"] = words.into();
    json["findings"] = findings.0;
    json["picture"] = data_url(&picture)?.into();
    json["drawn"] = data_url(drawn)?.into();
    Ok(Json(json).into_response())
}
