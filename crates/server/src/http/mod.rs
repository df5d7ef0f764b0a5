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
use anyhow::{Context, Result};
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

const JPEG_URL: &str = "data:image/jpeg;base64,";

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
    Ok(format!("{JPEG_URL}{}", BASE64_STANDARD.encode(picture.encode("jpg")?)))
}

/// The picture that [`data_url`] gave.
pub fn from_data_url(text: &str) -> Result<tableref_vision::Image> {
    let bytes = text.strip_prefix(JPEG_URL).and_then(|text| BASE64_STANDARD.decode(text).ok());
    Ok(tableref_vision::source::decode_photo("the photo", &bytes.context("Send the photo as it was given.")?)?)
}
