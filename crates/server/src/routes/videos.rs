//! Routes that take a video to be judged, and discard it.

use axum::extract::{Path, State};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tableref_vision::source::Video;

use crate::http::{Answer, SentVideo, SharedTable, Videos, blocking, data_url};

/// Pixels.
const THUMBNAIL_WIDTH: usize = 320;

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/v1/videos", post(receive)).route("/api/v1/videos/{id}/delete", post(delete))
}

async fn receive(State(table): State<SharedTable>, sent: SentVideo) -> Answer<Json<Value>> {
    blocking(move || {
        let videos = Videos(&table.home);
        let id = videos.keep(sent)?;
        let mut video = Video::open(&videos.path(&id)?)?;
        let picture = data_url(&video.still()?.picture.no_wider_than(THUMBNAIL_WIDTH)?)?;
        Ok(Json(json!({ "id": id, "seconds": video.seconds(), "picture": picture })))
    })
    .await
}

async fn delete(State(table): State<SharedTable>, Path(id): Path<String>) -> Answer<()> {
    blocking(move || {
        Videos(&table.home).discard(&id);
        Ok(())
    })
    .await
}
