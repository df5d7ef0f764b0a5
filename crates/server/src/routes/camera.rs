//! Routes for the camera: its picture, a browser's frames, choosing it, the mirror switch and calibration.

use anyhow::ensure;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::Viewer;
use tableref_engine::live::{Role, Source, webcam_names};
use tableref_engine::words::{Language, Objection, Worded};
use tableref_vision::Stages;
use tableref_vision::calibration::{Obstacle, Paper, from_sheet, sheet_pdf};
use tableref_vision::source::decode_photo;

use crate::http::{Answer, SharedTable, blocking, heavy, jpeg, worded};

/// Pixels. Sharp enough on a laptop, and quick to encode.
const VIEW_WIDTH: usize = 960;
/// Pixels on the longer side of a browser's frame. 1080p is enough for four boards.
const MAX_FRAME_SIDE: usize = 1920;

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/view", get(view))
        .route("/api/frame", post(receive))
        .route("/api/cameras", get(|| blocking(|| Ok(Json(webcam_names())))))
        .route("/api/camera", post(change))
        .route("/api/camera/second", post(change_second))
        .route("/api/camera/sheet", get(sheet))
        .route("/api/camera/calibrate", post(calibrate))
        .route("/api/camera/forget", post(forget))
}

#[derive(Deserialize)]
struct ViewSize {
    #[serde(default)]
    full: bool,
    #[serde(default)]
    camera: Role,
}

async fn view(State(table): State<SharedTable>, Query(size): Query<ViewSize>) -> Answer<Response> {
    let width = if size.full { usize::MAX } else { VIEW_WIDTH };
    blocking(move || Ok(jpeg(table.picture_of(size.camera)?.no_wider_than(width)?.encode("jpg")?))).await
}

#[derive(Deserialize)]
struct Capture {
    /// Tells two browsers with one link apart.
    sender: String,
    captured: Option<f64>,
}

async fn receive(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    Query(Capture { sender, captured }): Query<Capture>,
    bytes: Bytes,
) -> Answer<Json<Value>> {
    let decode = move || {
        let fits = imagesize::blob_size(&bytes).is_ok_and(|size| size.width.max(size.height) <= MAX_FRAME_SIDE);
        ensure!(fits, "A frame is a picture of at most {MAX_FRAME_SIDE} pixels on each side.");
        Ok(decode_photo("the frame", &bytes)?)
    };
    blocking(move || Ok(worded(language, table.receive_frame(&sender, captured, decode)?))).await
}

#[derive(Deserialize)]
struct Change {
    source: Option<String>,
    mirrored: Option<bool>,
}

impl Change {
    /// A phone must not point the referee at another camera in the house.
    fn allow(&self, viewer: Viewer) -> Result<(), Objection> {
        if self.source.is_some() && viewer != Viewer::Table { Err(Objection::OnlyAtTheTable) } else { Ok(()) }
    }
}

async fn change(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Json(change): Json<Change>,
) -> Answer<()> {
    change.allow(viewer)?;
    blocking(move || {
        if let Some(name) = change.source {
            table.choose_source(Source::camera(&name).ok_or(Objection::NoSuchCamera)?)?;
        }
        change.mirrored.map_or(Ok(()), |mirrored| table.set_mirrored(mirrored))?;
        table.remember_source();
        table.wake_pages();
        Ok(())
    })
    .await
}

/// With an empty name for its source, there is no second camera.
async fn change_second(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Json(change): Json<Change>,
) -> Answer<()> {
    change.allow(viewer)?;
    blocking(move || {
        if let Some(name) = change.source {
            let source = (!name.is_empty()).then(|| Source::camera(&name).ok_or(Objection::NoSuchCamera));
            table.choose_second_source(source.transpose()?)?;
        }
        if let Some(mirrored) = change.mirrored {
            table.set_second_mirrored(mirrored);
        }
        table.wake_pages();
        Ok(())
    })
    .await
}

#[derive(Deserialize)]
struct Sheet {
    paper: String,
}

async fn sheet(Query(Sheet { paper }): Query<Sheet>) -> Answer<Response> {
    let paper = if paper == "Letter" { Paper::Letter } else { Paper::A4 };
    blocking(move || Ok(([(header::CONTENT_TYPE, "application/pdf")], sheet_pdf(paper)).into_response())).await
}

async fn calibrate(State(table): State<SharedTable>, Extension(language): Extension<Language>) -> Answer<Json<Value>> {
    heavy(move || {
        let answer = match from_sheet(&*table.picture()?, &Stages::default())? {
            Ok(calibration) => {
                table.set_calibration(Some(calibration.camera))?;
                json!({ "done": true, "mirrored": false, "text": calibration.words() })
            }
            Err(obstacle) => {
                json!({ "done": false, "mirrored": obstacle == Obstacle::Mirrored, "text": obstacle.words() })
            }
        };
        Ok(worded(language, answer))
    })
    .await
}

async fn forget(State(table): State<SharedTable>) -> Answer<()> {
    blocking(move || table.set_calibration(None)).await
}
