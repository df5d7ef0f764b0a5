//! Routes for games on the disk: listing them, going on with one, and reviewing its calls.

use anyhow::{Context, ensure};
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::{Answer, blocking, heavy, jpeg};
use crate::live::session::Session;
use crate::live::{SharedTable, Viewer, archive, is_plain_name};

/// Pixels.
const FRAME_WIDTH: usize = 1280;

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/games", get(list))
        .route("/api/games/{id}", get(show).post(amend))
        .route("/api/games/{id}/resume", post(resume))
        .route("/api/games/{id}/frame", get(frame))
        .route("/api/games/{id}/pictures/{name}", get(picture))
}

async fn list(State(table): State<SharedTable>) -> Answer<Json<Vec<Value>>> {
    blocking(move || Ok(Json(archive::summaries(&table.home)))).await
}

fn review(session: &Session, viewer: Viewer) -> Json<Value> {
    let mut view = session.view(viewer);
    view["seconds"] = session.journal.now().into();
    Json(view)
}

async fn show(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(id): Path<String>,
) -> Answer<Json<Value>> {
    blocking(move || table.with_game(&id, |session| Ok(review(session, viewer)))).await
}

async fn amend(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(id): Path<String>,
    Json(action): Json<Value>,
) -> Answer<Json<Value>> {
    blocking(move || table.with_game(&id, |session| session.act(action, viewer).map(|()| review(session, viewer))))
        .await
}

async fn resume(State(table): State<SharedTable>, Path(id): Path<String>) -> Answer<()> {
    blocking(move || table.resume(&id).map(|()| table.wake_pages())).await
}

#[derive(Deserialize)]
struct Moment {
    time: f64,
}

async fn frame(
    State(table): State<SharedTable>,
    Path(id): Path<String>,
    Query(Moment { time }): Query<Moment>,
) -> Answer<Response> {
    heavy(move || {
        let footage = table.with_game(&id, |session| Ok(session.footage.clone()))?;
        Ok(jpeg(footage.picture_at(time)?.no_wider_than(FRAME_WIDTH)?.encode("jpg")?))
    })
    .await
}

async fn picture(State(table): State<SharedTable>, Path((id, name)): Path<(String, String)>) -> Answer<Response> {
    blocking(move || {
        let missing = "This call has no picture.";
        ensure!(is_plain_name(&id) && is_plain_name(&name) && name.ends_with(".jpg"), missing);
        Ok(jpeg(std::fs::read(table.home.games().join(id).join(name)).context(missing)?))
    })
    .await
}
