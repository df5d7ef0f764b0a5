//! Routes for the camera: its picture, choosing it, the mirror switch and calibration.

use axum::Router;
use axum::extract::{Query, State};
use axum::response::Response;
use axum::routing::get;
use serde::Deserialize;

use super::{Answer, blocking, jpeg};
use crate::live::SharedTable;

/// Pixels. Sharp enough on a laptop, and quick to encode.
const VIEW_WIDTH: usize = 960;

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/view", get(view))
}

#[derive(Deserialize)]
struct ViewSize {
    #[serde(default)]
    full: bool,
}

async fn view(State(table): State<SharedTable>, Query(size): Query<ViewSize>) -> Answer<Response> {
    let width = if size.full { usize::MAX } else { VIEW_WIDTH };
    blocking(move || Ok(jpeg(table.picture()?.no_wider_than(width)?.encode("jpg")?))).await
}
