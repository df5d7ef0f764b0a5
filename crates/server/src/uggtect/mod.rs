//! Ugg-Tect's own routes: decks and a recorded game here, and beside this file a dispute, a team's secrets and the
//! workshop.

mod dispute;
mod team;
mod workshop;

use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::files;
use tableref_engine::uggtect::drawing::card_svg;
use tableref_engine::uggtect::{Deck, Recorded, Shelf};
use tableref_engine::words::Language;

use crate::http::replay::{self, Recording};
use crate::http::{Answer, SharedTable, blocking, heavy, worded};

pub fn routes() -> Router<SharedTable> {
    let own = Router::new()
        .route("/api/uggtect/decks", get(decks))
        .route("/api/uggtect/cards", post(cards))
        .route("/api/uggtect/replay", post(recorded))
        .route("/api/v1/judge/uggtect", post(dispute::settle));
    own.merge(team::routes()).merge(workshop::routes())
}

async fn decks(State(table): State<SharedTable>, Extension(language): Extension<Language>) -> Answer<Json<Value>> {
    blocking(move || Ok(worded(language, Deck::offered(&table.home)))).await
}

async fn cards(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    Json(deck): Json<Deck>,
) -> Answer<Json<Value>> {
    heavy(move || {
        let parts = Shelf(&table.home).parts()?;
        let listed =
            |card| json!({ "text": files::card_text(card, &parts), "svg": card_svg(card, &parts, language), "name": card.name });
        let cards = deck.cards(&table.home, &parts)?;
        Ok(Json(cards.iter().map(listed).collect()))
    })
    .await
}

#[derive(Deserialize)]
struct PlayedWith {
    deck: Deck,
    only_shown: bool,
}

async fn recorded(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    Json(recording): Json<Recording<PlayedWith>>,
) -> Answer<Response> {
    let home = table.home.clone();
    replay::answer(&table.home, language, recording, move |PlayedWith { deck, only_shown }, _, video, listener| {
        let set = Shelf(&home).sized_parts()?;
        let cards = deck.cards(&home, &set.parts)?;
        let faces = deck.faces(&home, &set.parts)?;
        let calibration = home.given.camera.as_deref().and_then(|path| files::read_camera_for(path, video.size()).ok());
        tableref_engine::uggtect::replay(video, Recorded { set, cards, faces, calibration, only_shown }, listener)
    })
    .await
}
