//! Ugg-Tect's own routes: decks, a dispute and a recorded game here, and beside this file a team's secrets and the workshop.

mod team;
mod workshop;

use anyhow::Context;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::files::{self, SizeSource, SizedParts};
use tableref_engine::uggtect::drawing::card_svg;
use tableref_engine::uggtect::verdict::{findings, picture, report};
use tableref_engine::uggtect::{Deck, Shelf};
use tableref_engine::words::Language;
use tableref_vision::Stages;
use tableref_vision::source::Video;
use tableref_vision::uggtect::{Plan, Reel, Set, Setup, Shot, judge};

use crate::http::replay::{self, Recording};
use crate::http::{Answer, SharedTable, Upload, blocking, heavy, verdict, worded};

const MAX_DISPUTE_PHOTOS: usize = 6;

pub fn routes() -> Router<SharedTable> {
    let own = Router::new()
        .route("/api/uggtect/decks", get(decks))
        .route("/api/uggtect/cards", post(cards))
        .route("/api/uggtect/replay", post(recorded))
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
        upload.expect_only(&[
            ("photo", MAX_DISPUTE_PHOTOS),
            ("video", 1),
            ("card", 1),
            ("parts", 1),
            ("camera", 1),
            ("mirrored", 1),
        ])?;
        let card = upload.text("card")?.context("Send a card file in the field `card`.")?;
        let SizedParts { parts, source } = match upload.text("parts")? {
            Some(text) => SizedParts { parts: files::parse_parts("parts", &text)?, source: SizeSource::PartsFile },
            None => Some(Shelf(&table.home).sized_parts()?)
                .filter(|own| own.source != SizeSource::Assumed)
                .unwrap_or_else(|| SizedParts::for_card_text(&card)),
        };
        let card = files::parse_card("card", &card, &parts)?;
        let (photos, reel) = match upload.video(&table.home)? {
            Some(path) => {
                (Vec::new(), Some(Reel::of_video(&mut Video::open_skipping(&path)?.mirrored(upload.is_mirrored()?))?))
            }
            None => (upload.colour_photos("photo")?, None),
        };
        let camera = match upload.text("camera")?.as_deref() {
            Some("table") => table.sight().calibration,
            Some(text) => Some(files::parse_camera("camera", text)?),
            None => None,
        };
        let shots = photos.iter().map(Shot::Photo).chain(reel.iter().map(Shot::Film));
        let shots: Vec<_> = shots.map(|shot| (shot, Setup { camera, ..Setup::default() })).collect();
        let set = Set { parts: &parts, is_measured: source != SizeSource::Assumed };
        let judgement = judge(&shots, set, Plan::Card(&card), &Stages::default())?;
        let mut report = report(&judgement, &parts, source)?.at_time(reel.as_ref().and_then(Reel::end));
        report.json["card_svg"] = card_svg(&card, &parts, language).into();
        verdict::answer(&headers, report, worded(language, findings(&judgement, &parts)), &picture(&judgement, &parts)?)
    })
    .await
}

#[derive(Deserialize)]
struct PlayedWith {
    deck: Deck,
}

async fn recorded(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    Json(recording): Json<Recording<PlayedWith>>,
) -> Answer<Response> {
    let home = table.home.clone();
    replay::answer(&table.home, language, recording, move |PlayedWith { deck }, _, video, listener| {
        let set = Shelf(&home).sized_parts()?;
        let cards = deck.cards(&home, &set.parts)?;
        let camera = home.given.camera.as_deref().and_then(|path| files::read_camera_for(path, video.size()).ok());
        tableref_engine::uggtect::replay(video, set, cards, camera, listener)
    })
    .await
}
