//! Ugg-Tect's own routes: decks, a team's secret card, hints, a second view of a claim, and a dispute.

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_vision::uggtect::{self, judge};
use tableref_vision::{Image, Stages};

use super::bench::View;
use super::inquiry::Stage;
use super::{Deck, Uggtect};
use crate::files::{self, SizeSource, SizedParts};
use crate::live::server::{Answer, Problem, Upload, blocking, heavy, verdict};
use crate::live::{SharedTable, Viewer};
use crate::uggtect::drawing::{Scene, card_svg};

/// The table camera's, and three photos.
const MOST_VIEWS: usize = 4;

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/uggtect/decks", get(decks))
        .route("/api/uggtect/cards", post(cards))
        .route("/api/team/{team}/secret", get(secret))
        .route("/api/team/{team}/card", get(card_picture))
        .route("/api/team/{team}/hint", get(hint))
        .route("/api/team/{team}/photo", post(photo))
        .route("/api/v1/judge/uggtect", post(dispute))
}

async fn decks(State(table): State<SharedTable>) -> Answer<Json<Vec<(Deck, String)>>> {
    blocking(move || Ok(Json(Deck::offered(&table.home)))).await
}

async fn cards(State(table): State<SharedTable>, Json(deck): Json<Deck>) -> Answer<Json<Value>> {
    heavy(move || {
        let parts = table.home.parts()?;
        let listed =
            |card| json!({ "text": files::card_text(card, &parts), "svg": card_svg(card, &parts), "name": card.name });
        let cards = deck.cards(&table.home, &parts)?;
        Ok(Json(cards.iter().map(listed).collect()))
    })
    .await
}

fn require_secret_access(viewer: Viewer, team: usize) -> Answer<()> {
    if [Viewer::Table, Viewer::Team(team)].contains(&viewer) {
        return Ok(());
    }
    Err(Problem::forbidden("Only that team's ugg-tect may see this."))
}

/// The card that a team holds, its score, and the cards that it has laid down.
async fn secret(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
) -> Answer<Json<Value>> {
    require_secret_access(viewer, team)?;
    let look = move |game: &mut Uggtect, _: &mut _| {
        let held = game.card_held(team).and_then(|name| game.bench.card(name));
        let scene = |card: &tableref_referee::uggtect::Card| Scene::new(&game.bench.parts, &card.placements);
        let own = game.game().calls().iter().filter(|call| call.team == team);
        let pile =
            own.map(|call| json!({ "name": call.face.as_ref().map(|face| &face.name), "points": call.points() }));
        Ok(Json(json!({
            "card": held.map(|card| json!({ "name": card.name, "points": card.points, "scene": scene(card) })),
            "score": game.game().scores().get(team),
            "pile": pile.collect::<Vec<_>>(),
        })))
    };
    blocking(move || table.with_play(look)).await
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

/// Anyone but an ugg-tect may look through the deck, which does not tell who holds what. So may an ugg-tect who has
/// to say which printed card they drew.
async fn card_picture(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Query(Named { name }): Query<Named>,
) -> Answer<Response> {
    let name = name.unwrap_or_default();
    let look = move |game: &mut Uggtect, _: &mut _| {
        let is_own = |team| {
            let mut own =
                game.game().calls().iter().filter(|call| call.team == team).filter_map(|call| call.face.as_ref());
            game.card_held(team) == Some(&name) || own.any(|face| face.name == name)
        };
        let may_see = game.setup.printed || !matches!(viewer, Viewer::Team(team) if !is_own(team));
        Ok(game.bench.card(&name).filter(|_| may_see).cloned().map(|card| (card, game.bench.clone())))
    };
    let drawn = blocking(move || Ok(table.with_play(look)?.map(|(card, bench)| card_svg(&card, &bench.parts)))).await?;
    let drawn = drawn.ok_or_else(|| Problem::not_found("There is no such card for you to see."))?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "private, max-age=3600")], drawn)
        .into_response())
}

/// The orders that would bring the monument nearer to the card. `name` says which printed card it is.
async fn hint(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    Query(Named { name }): Query<Named>,
) -> Answer<Json<Value>> {
    require_secret_access(viewer, team)?;
    heavy(move || {
        let (bench, name, view) = table.with_play(|game: &mut Uggtect, journal| {
            let name = game
                .card_held(team)
                .map(String::from)
                .or(name.filter(|_| game.setup.printed && team < game.seats.len()));
            let name = name.context("This team has no card.")?;
            let picture = journal.sight.picture.clone().context("The camera has no picture.")?;
            let view = View { camera: game.camera, near: game.seat(team), seen: Some(journal.now()), picture };
            Ok((game.bench.clone(), name, view))
        })?;
        let ruling = bench.judge(&[view], bench.card(&name).context("The referee does not know this card.")?)?;
        Ok(Json(json!({ "verdict": ruling.verdict, "texts": ruling.finding.texts, "orders": ruling.finding.orders })))
    })
    .await
}

fn colour_photos(upload: &Upload) -> Result<Vec<Image>> {
    let photos = upload.photos("photo")?;
    ensure!(!photos.is_empty(), "Send a picture in the field `photo`.");
    ensure!(!photos.iter().any(Image::is_grey), "A photo is grey, and colour is needed to tell the parts apart.");
    Ok(photos)
}

/// Judges a claim again, with photos beside what the table's camera saw.
async fn photo(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    upload: Upload,
) -> Answer<()> {
    if matches!(viewer, Viewer::Team(own) if own != team) {
        return Err(Problem::forbidden("This link is only for your team's card."));
    }
    heavy(move || {
        let photos = colour_photos(&upload)?;
        let (bench, name, views) = table.with_play(|game: &mut Uggtect, _| {
            game.game()
                .teams()
                .get(team)
                .and_then(|team| team.claim())
                .context("This team has not claimed its card.")?;
            let name = game.card_held(team).context("First say which card it is.")?.to_owned();
            let inquiry = &mut game.inquiries[team];
            inquiry.stage = Stage::Players;
            inquiry.views.extend(photos.into_iter().map(View::of_photo));
            let surplus = inquiry.views.len().saturating_sub(MOST_VIEWS);
            inquiry.views.drain(1..1 + surplus);
            Ok((game.bench.clone(), name, inquiry.views.clone()))
        })?;
        let ruling = bench.judge(&views, bench.card(&name).context("The referee does not know this card.")?)?;
        table.with_play(|game: &mut Uggtect, journal| game.rule(journal, team, &name, ruling))
    })
    .await
}

async fn dispute(State(table): State<SharedTable>, headers: HeaderMap, upload: Upload) -> Answer<Response> {
    heavy(move || {
        let card = upload.text("card")?.context("Send a card file in the field `card`.")?;
        let SizedParts { parts, source } = match upload.text("parts")? {
            Some(text) => SizedParts { parts: files::parse_parts("parts", &text)?, source: SizeSource::PartsFile },
            None => Some(table.home.sized_parts()?)
                .filter(|own| own.source != SizeSource::Assumed)
                .unwrap_or_else(|| SizedParts::for_card_text(&card)),
        };
        let (card, photos) = (files::parse_card("card", &card, &parts)?, colour_photos(&upload)?);
        let mut setup = uggtect::Setup::default();
        setup.camera = match upload.text("camera")?.as_deref() {
            Some("table") => table.sight().calibration,
            Some(text) => Some(files::parse_camera("camera", text)?),
            None => None,
        };
        let judgement = judge(&photos, &parts, &card, &setup, &Stages::default())?;
        let mut picture = photos[judgement.photo].clone();
        if let Some(monument) = &judgement.monument {
            monument.draw(&mut picture, &parts, &judgement.flaws)?;
        }
        verdict::answer(&headers, crate::uggtect::judge::report(&judgement, &parts, source)?, &picture)
    })
    .await
}
