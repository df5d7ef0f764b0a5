//! What every route stands on: connections, who may ask what, uploads, refusals, and limits on work.

mod access;
mod assets;
mod certificate;
mod connections;
mod door;
mod guard;
mod problem;
pub mod replay;
mod upload;
pub mod verdict;
mod videos;
mod work;

use std::sync::Arc;

pub use access::{Gate, KEY_PREFIX, Keys, Origin, Way};
use anyhow::Result;
pub use assets::serve as serve_asset;
use axum::Json;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
pub use connections::accept;
pub use door::{Door, own_addresses};
pub use guard::guard;
pub use problem::{Answer, Problem};
use serde::Serialize;
use serde_json::{Value, json};
use tableref_engine::words::Language;
pub use upload::Upload;
pub use videos::{SentVideo, Videos, discard_videos};
pub use work::{blocking, heavy};

pub type SharedTable = Arc<tableref_engine::live::Table>;

/// The answer for JSON that has words in it.
pub fn worded(language: Language, answer: impl Serialize) -> Json<Value> {
    Json(language.choose(json!(answer)))
}

/// The answer for a JPEG picture.
pub fn jpeg(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "image/jpeg")], bytes).into_response()
}

/// A picture as text that an `<img>` can show, for sending inside JSON.
pub fn data_url(picture: &tableref_vision::Image) -> Result<String> {
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(picture.encode("jpg")?)))
}
