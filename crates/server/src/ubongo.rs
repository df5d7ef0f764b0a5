//! Ubongo's own routes: a flaw or a hint on request, a dispute, and a recorded game.

use anyhow::Context;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::ubongo::verdict::{findings, picture, report};
use tableref_engine::ubongo::{Ending, judge_video};
use tableref_engine::words::ubongo::Lack;
use tableref_engine::words::{Language, Worded};
use tableref_referee::ubongo::game::{Progress, USUAL_HOURGLASS, Ubongo};
use tableref_vision::Stages;
use tableref_vision::source::Video;
use tableref_vision::ubongo::judge_photo;

use crate::http::replay::{self, Recording};
use crate::http::{Answer, SharedTable, Upload, data_url, heavy, verdict, worded};

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/ubongo/usual", get(async || Json(json!({ "hourglass": USUAL_HOURGLASS }))))
        .route("/api/ubongo/flaws", get(flaws))
        .route("/api/ubongo/hint", get(hint))
        .route("/api/ubongo/replay", post(recorded))
        .route("/api/v1/judge/ubongo", post(dispute))
}

#[derive(Deserialize)]
struct WhoseBoard {
    game: String,
    player: usize,
}

async fn flaws(
    Extension(language): Extension<Language>,
    State(table): State<SharedTable>,
    Query(WhoseBoard { game, player }): Query<WhoseBoard>,
) -> Answer<Json<Value>> {
    heavy(move || {
        let place = table.with_session::<Ubongo, _>(&game, move |it| {
            Ok(it.game().place_of(player).context(Lack::NotInView.words())?.id)
        })?;
        let frame = table.picture()?;
        let (texts, drawn) =
            table.with_observer::<Ubongo, _>(|it| Ok((it.findings(place)?, it.picture_of_flaws(place, &frame)?)))?;
        Ok(worded(language, json!({ "texts": texts, "picture": data_url(&drawn)? })))
    })
    .await
}

async fn hint(
    State(table): State<SharedTable>,
    Query(WhoseBoard { game, player }): Query<WhoseBoard>,
) -> Answer<Json<Value>> {
    heavy(move || {
        let (puzzle, die, place) = table.with_session::<Ubongo, _>(&game, move |session| {
            let (game, now) = (session.game(), session.journal.now());
            let place = game.place_of(player).filter(|place| place.progress != Progress::Away);
            let tapped = || game.correction(player, now)?.1.puzzle().ok();
            let puzzle = place.and_then(|place| place.puzzle.clone()).or_else(tapped).context(Lack::NotInView.words())?;
            Ok((puzzle, game.die(now), place.map(|place| place.id)))
        })?;
        let tile = puzzle.hint(die)?.context(Lack::NoSolution.words())?;
        let frame = table.sight().picture;
        let drawn = place.zip(frame).and_then(|(place, frame)| table.with_observer::<Ubongo, _>(|it| it.picture_of_hint(place, &frame)).ok());
        Ok(Json(json!({ "area": puzzle.area.rows(), "cells": tile.cells, "picture": drawn.as_ref().map(data_url).transpose()? })))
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
        upload.expect_only(&[("photo", 1), ("video", 1), ("board", 1), ("die", 1), ("mirrored", 1)])?;
        let (empty, stages) = (upload.photos("board")?.pop(), Stages::default());
        let roll = |text: String| text.trim().parse().ok().filter(|roll| (1..=6).contains(roll));
        let die = upload.text("die")?.map(|text| roll(text).context("The field `die` takes 1 to 6.")).transpose()?;
        let (boards, photo, time) = match upload.video(&table.home)? {
            Some(path) => {
                let mut video = Video::open_skipping(&path)?.mirrored(upload.is_mirrored()?);
                let Ending { still, boards } = judge_video(&mut video, empty.as_ref(), die, &stages)?;
                (boards, still.picture, Some(still.time))
            }
            None => {
                let photo = upload.photo("photo")?;
                (judge_photo(&photo, empty.as_ref(), die, &stages)?, photo, None)
            }
        };
        let report = report(&boards)?.at_time(time);
        let drawn = picture(&photo, &boards)?;
        verdict::answer(&headers, report, worded(language, findings(&boards)), &drawn, &drawn)
    })
    .await
}

#[derive(Deserialize)]
struct Hourglass {
    hourglass: f64,
}

async fn recorded(
    State(table): State<SharedTable>,
    Extension(language): Extension<Language>,
    Json(recording): Json<Recording<Hourglass>>,
) -> Answer<Response> {
    replay::answer(&table.home, language, recording, |Hourglass { hourglass }, path, video, listener| {
        tableref_engine::ubongo::replay(path, video, Some(hourglass), listener)
    })
    .await
}
