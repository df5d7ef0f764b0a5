//! The buttons of the game on the table.

use axum::extract::State;
use axum::routing::post;
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::Value;
use tableref_engine::Viewer;
use tableref_engine::live::Archive;

use crate::http::{Answer, SharedTable, blocking, heavy};

pub fn routes() -> Router<SharedTable> {
    Router::new().route("/api/start", post(start)).route("/api/act", post(act))
}

#[derive(Deserialize)]
struct NewGame {
    game: String,
    choices: Value,
    /// The id of the game that the players saw on the table, and mean to leave.
    after: Option<String>,
}

async fn start(State(table): State<SharedTable>, Json(new): Json<NewGame>) -> Answer<()> {
    heavy(move || Archive(&table).start(&new.game, new.choices, new.after)).await
}

#[derive(Deserialize)]
struct Press {
    /// The id of the game that it is meant for.
    game: String,
    #[serde(flatten)]
    action: Value,
}

async fn act(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Json(press): Json<Press>,
) -> Answer<()> {
    blocking(move || table.press(press.game, press.action, viewer)).await
}
