//! What a team's own link opens: its secret card, hints towards it, and a second view of its claim.

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::live::Table;
use tableref_engine::uggtect::drawing::{Scene, card_svg};
use tableref_engine::uggtect::{Bench, Shot};
use tableref_engine::words::{Language, Objection, Worded, uggtect as words};
use tableref_engine::{Presented, Seen, Session, Viewer};
use tableref_referee::Game;
use tableref_referee::uggtect::game::{Examination, Refusal, Uggtect};

use crate::http::{Answer, Problem, SharedTable, Upload, blocking, heavy, worded};

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/team/{team}/secret", get(secret))
        .route("/api/team/{team}/card", get(card_picture))
        .route("/api/team/{team}/hint", get(hint))
        .route("/api/team/{team}/photo", post(photo))
        .route("/api/team/{team}/print", post(print))
}

/// Which card a request is about: the one that the team had at this turn of this game.
#[derive(Deserialize)]
struct Turn {
    game: String,
    turn: usize,
    /// Which printed card that is.
    name: Option<String>,
}

fn is_ugg_tect(game: &Uggtect, viewer: Viewer, team: usize) -> bool {
    viewer == Viewer::Team { team, member: game.secret_holder(team) }
}

/// Works on the game for the referee's own screen or for the team's ugg-tect, unless the team has moved on.
fn at_turn<T: Send + 'static>(
    table: &Table,
    viewer: Viewer,
    team: usize,
    &Turn { ref game, turn, .. }: &Turn,
    work: impl FnOnce(&Session<Uggtect>) -> Result<T> + Send + 'static,
) -> Result<T> {
    table.with_session::<Uggtect, _>(game, move |session| {
        ensure!(viewer == Viewer::Table || is_ugg_tect(session.game(), viewer, team), Objection::Secret);
        let own = session.game().book().teams.get(team).context(Refusal::NoSuchTeam.words())?;
        ensure!(own.turn == turn, Refusal::Late.words());
        work(session)
    })
}

/// The card that a team holds, its score, and the cards that it has laid down.
async fn secret(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    Query(turn): Query<Turn>,
) -> Answer<Json<Value>> {
    let look = move |session: &Session<Uggtect>| {
        let (game, equipment) = (session.game(), session.game().equipment());
        let held = game.book().teams[team].card().and_then(|face| equipment.card(&face.name));
        let own = game.book().calls.iter().filter(|call| call.team == team);
        let pile = own.map(|call| {
            let known = call.face.as_ref().and_then(|face| equipment.card(&face.name));
            json!({ "name": known.map(|card| &card.name), "points": call.points() })
        });
        Ok(Json(json!({
            "card": held.map(|card| json!({ "name": card.name, "points": card.points, "scene": Scene::new(&equipment.parts, &card.placements, language) })),
            "score": game.scores()[team],
            "pile": pile.collect::<Vec<_>>(),
        })))
    };
    blocking(move || at_turn(&table, viewer, team, &turn, look)).await
}

#[derive(Deserialize)]
struct WhichCard {
    game: String,
    name: String,
}

/// Anyone but a team may look through the deck, which does not tell who holds what. So may an ugg-tect who has to say
/// which printed card they drew.
async fn card_picture(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Query(WhichCard { game, name }): Query<WhichCard>,
) -> Answer<Response> {
    let look = move |session: &mut Session<Uggtect>| {
        let game = session.game();
        let is_own = |team: usize| {
            let laid = game.book().calls.iter().filter(|call| call.team == team).filter_map(|call| call.face.as_ref());
            let held =
                game.book().teams.get(team).and_then(|own| own.card()).filter(|_| is_ugg_tect(game, viewer, team));
            laid.chain(held).any(|face| face.name == name)
        };
        let may_see = game.setup().printed || viewer.team().is_none_or(is_own);
        Ok(game.equipment().card(&name).filter(|_| may_see).cloned().map(|card| (card, game.equipment().clone())))
    };
    let drawn =
        blocking(move || Ok(table.with_session(&game, look)?.map(|(card, all)| card_svg(&card, &all.parts, language))))
            .await?;
    let drawn = drawn.ok_or_else(|| Problem::not_found("There is no such card for you to see."))?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "private, max-age=3600")], drawn)
        .into_response())
}

/// The orders that would bring the monument nearer to the card.
async fn hint(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    Query(turn): Query<Turn>,
) -> Answer<Json<Value>> {
    heavy(move || {
        let (picture, printed) = (table.sight().picture, turn.name.clone());
        let (bench, name, shot) = at_turn(&table, viewer, team, &turn, move |session| {
            let game = session.game();
            let held = game.book().teams[team].card().map(|face| face.name.clone());
            let name = held.or(printed.filter(|_| game.setup().printed)).context(Refusal::NoCard.words())?;
            let picture = picture.ok_or(Objection::NoPicture)?;
            Ok((
                Bench::of(game),
                name,
                Shot {
                    camera: session.scenery,
                    near: game.site(team),
                    seen: Some(session.journal.now()),
                    ..Shot::photo(picture)
                },
            ))
        })?;
        let (ruling, parts) = (bench.judge(&[shot], bench.plan(&name)?)?, &bench.equipment.parts);
        let (texts, orders) = (words::findings(&ruling.finding, parts), words::orders(&ruling.finding, parts));
        Ok(worded(language, json!({ "verdict": ruling.verdict, "texts": texts, "orders": orders })))
    })
    .await
}

/// Judges a claim again, with photos beside what the table's camera saw.
async fn photo(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    Query(turn): Query<Turn>,
    upload: Upload,
) -> Answer<()> {
    heavy(move || {
        let (bench, asked) = claim_at(&table, viewer, team, &turn)?;
        ensure!(asked.card.is_some(), Refusal::NotShown.words());
        let photos = upload.colour_photos("photo")?;
        let (shots, print) = table.with_observer::<Uggtect, _>(|observer| Ok(observer.add_photos(&asked, photos)))?;
        let seen = bench.examine(asked, &shots, print.as_deref())?.seen;
        table.with_session::<Uggtect, _>(&turn.game, |session| {
            session.see(seen);
            Ok(())
        })
    })
    .await
}

/// Reads the card of a claim from a photo of its print.
async fn print(
    State(table): State<SharedTable>,
    Extension(viewer): Extension<Viewer>,
    Path(team): Path<usize>,
    Query(turn): Query<Turn>,
    upload: Upload,
) -> Answer<()> {
    heavy(move || {
        let (bench, asked) = claim_at(&table, viewer, team, &turn)?;
        let photo = upload.colour_photos("photo")?.swap_remove(0);
        let read = bench.read_print(team, asked.turn, &photo)?;
        table.with_observer::<Uggtect, _>(|observer| {
            observer.set_print(&asked, photo);
            Ok(())
        })?;
        table.with_session::<Uggtect, _>(&turn.game, |session| {
            session.see(Seen::now(read));
            Ok(())
        })
    })
    .await
}

/// A team's claim, and what it is judged with. A claimed card is no secret, so any player's phone may add to it.
fn claim_at(table: &Table, viewer: Viewer, team: usize, turn: &Turn) -> Result<(Bench, Examination)> {
    let viewer = if viewer == Viewer::Phone { Viewer::Table } else { viewer };
    at_turn(table, viewer, team, turn, move |session| {
        Ok((Bench::of(session.game()), session.game().examination(team).context(Refusal::NotClaimed.words())?))
    })
}
