//! Routes for games on the disk: listing them, going on with one, reviewing its calls, and deleting it.

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::Value;
use tableref_engine::live::{Archive, Role, Summary, Table};
use tableref_engine::words::{Language, Objection};
use tableref_engine::{Viewer, is_plain_name};

use crate::http::{Answer, SharedTable, blocking, heavy, jpeg, worded};

/// Pixels.
const FRAME_WIDTH: usize = 1280;

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/v1/games", get(list))
        .route("/api/games/{id}", get(show).post(amend))
        .route("/api/games/{id}/resume", post(resume))
        .route("/api/games/{id}/delete", post(delete))
        .route("/api/games/{id}/frame", get(frame))
        .route("/api/games/{id}/pictures/{name}", get(picture))
}

async fn list(State(table): State<SharedTable>) -> Answer<Json<Vec<Summary>>> {
    blocking(move || Ok(Json(Archive(&table).summaries()))).await
}

fn review(table: &Table, id: &str, viewer: Viewer, language: Language) -> Result<Json<Value>> {
    let (mut view, seconds) = Archive(table).inspect(id, move |play| (play.view(viewer), play.journal().now()))?;
    view["seconds"] = seconds.into();
    Ok(worded(language, view))
}

async fn show(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Extension(language): Extension<Language>,
    Path(id): Path<String>,
) -> Answer<Json<Value>> {
    blocking(move || review(&table, &id, viewer, language)).await
}

async fn amend(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Extension(language): Extension<Language>,
    Path(id): Path<String>,
    Json(action): Json<Value>,
) -> Answer<Json<Value>> {
    blocking(move || Archive(&table).amend(&id, action, viewer).and_then(|()| review(&table, &id, viewer, language)))
        .await
}

async fn resume(State(table): State<SharedTable>, Path(id): Path<String>) -> Answer<()> {
    blocking(move || Archive(&table).resume(&id)).await
}

async fn delete(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(id): Path<String>,
) -> Answer<()> {
    if viewer != Viewer::Table {
        return Err(Objection::OnlyAtTheTable.into());
    }
    blocking(move || Archive(&table).delete(&id)).await
}

#[derive(Deserialize)]
struct Moment {
    time: f64,
    #[serde(default)]
    camera: Role,
}

async fn frame(
    State(table): State<SharedTable>,
    Path(id): Path<String>,
    Query(Moment { time, camera }): Query<Moment>,
) -> Answer<Response> {
    heavy(move || {
        let footage = Archive(&table).inspect(&id, move |play| match camera {
            Role::Main => play.journal().footage.clone(),
            Role::Second => play.journal().second_footage.clone(),
        })?;
        Ok(jpeg(footage.picture_at(time)?.no_wider_than(FRAME_WIDTH)?.encode("jpg")?))
    })
    .await
}

async fn picture(State(table): State<SharedTable>, Path((id, name)): Path<(String, String)>) -> Answer<Response> {
    blocking(move || {
        let missing = "This call has no picture.";
        ensure!(is_plain_name(&name) && name.ends_with(".jpg"), missing);
        Ok(jpeg(std::fs::read(Archive(&table).folder(&id)?.join(name)).context(missing)?))
    })
    .await
}
