//! "Report this call": what the zip would hold, and the zip. Nothing is sent anywhere.

use anyhow::Result;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde_json::{Value, json};
use tableref_engine::Viewer;
use tableref_engine::case::{Draft, Testimony};
use tableref_engine::live::{Archive, Table};

use crate::http::{Answer, SharedTable, blocking};

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/games/{id}/report/{call}", get(contents).post(zip))
}

fn draft(table: &Table, (id, call): (String, usize), viewer: Viewer) -> Result<Draft> {
    Archive(table).inspect(&id, move |play| play.draft_report(call, viewer))?
}

async fn contents(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(call): Path<(String, usize)>,
) -> Answer<Json<Value>> {
    let draft = blocking(move || draft(&table, call, viewer)).await?;
    let pictures =
        draft.exhibits.pictures.iter().map(|(name, file)| json!([name, file.file_name().and_then(|it| it.to_str())]));
    let mut contents = json!(draft);
    contents["pictures"] = pictures.collect();
    Ok(Json(contents))
}

async fn zip(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(call): Path<(String, usize)>,
    Json(testimony): Json<Testimony>,
) -> Answer<impl IntoResponse> {
    let bytes = blocking(move || draft(&table, call, viewer)?.pack(testimony)).await?;
    Ok(([(header::CONTENT_TYPE, "application/zip")], bytes))
}
