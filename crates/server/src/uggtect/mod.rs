//! Ugg-Tect's own routes: decks and a dispute here, and beside this file a team's secrets and the workshop.

mod team;
mod workshop;

use anyhow::Context;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};
use tableref_engine::files::{self, SizeSource, SizedParts};
use tableref_engine::uggtect::drawing::card_svg;
use tableref_engine::uggtect::verdict::{findings, picture, report};
use tableref_engine::uggtect::{Deck, Shelf};
use tableref_engine::words::Language;
use tableref_vision::Stages;
use tableref_vision::uggtect::{Setup, judge};

use crate::http::{Answer, SharedTable, Upload, blocking, heavy, verdict, worded};

const MAX_DISPUTE_PHOTOS: usize = 6;

pub fn routes() -> Router<SharedTable> {
    let own = Router::new()
        .route("/api/uggtect/decks", get(decks))
        .route("/api/uggtect/cards", post(cards))
        .route("/api/v1/judge/uggtect", post(dispute));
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

async fn dispute(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    headers: HeaderMap,
    upload: Upload,
) -> Answer<Response> {
    heavy(move || {
        upload.expect_only(&[("photo", MAX_DISPUTE_PHOTOS), ("card", 1), ("parts", 1), ("camera", 1)])?;
        let card = upload.text("card")?.context("Send a card file in the field `card`.")?;
        let SizedParts { parts, source } = match upload.text("parts")? {
            Some(text) => SizedParts { parts: files::parse_parts("parts", &text)?, source: SizeSource::PartsFile },
            None => Some(Shelf(&table.home).sized_parts()?)
                .filter(|own| own.source != SizeSource::Assumed)
                .unwrap_or_else(|| SizedParts::for_card_text(&card)),
        };
        let (card, photos) = (files::parse_card("card", &card, &parts)?, upload.colour_photos("photo")?);
        let camera = match upload.text("camera")?.as_deref() {
            Some("table") => table.sight().calibration,
            Some(text) => Some(files::parse_camera("camera", text)?),
            None => None,
        };
        let judgement = judge(&photos, &parts, &card, &Setup { camera, ..Setup::default() }, &Stages::default())?;
        verdict::answer(
            &headers,
            report(&judgement, &parts, source)?,
            worded(language, findings(&judgement, &parts)),
            &picture(&photos, &judgement, &parts)?,
        )
    })
    .await
}
