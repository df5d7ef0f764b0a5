//! Ubongo's own routes: a flaw or a hint on request, correcting a board, and a dispute.

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tableref_referee::Verdict;
use tableref_vision::ubongo::{Watcher, judge_photo};
use tableref_vision::{Image, Stages};

use super::eyes::{SharedWatcher, evidence, lock};
use super::{Correction, Logged, Ubongo};
use crate::live::server::{Answer, Upload, data_url, heavy, verdict};
use crate::live::{SharedTable, Spot, Table};
use crate::ubongo::judge;

const NOT_IN_VIEW: &str = "The camera does not see this player's board.";

pub fn routes() -> Router<SharedTable> {
    Router::new()
        .route("/api/ubongo/flaws/{player}", get(flaws))
        .route("/api/ubongo/hint/{player}", get(hint))
        .route("/api/ubongo/correct", post(correct))
        .route("/api/v1/judge/ubongo", post(dispute))
}

fn watched_place(table: &Table, player: usize) -> Result<(SharedWatcher, usize)> {
    table.with_play(|game: &mut Ubongo, _| Ok((game.watcher.clone(), game.seating.place(player).context(NOT_IN_VIEW)?)))
}

async fn flaws(State(table): State<SharedTable>, Path(player): Path<usize>) -> Answer<Json<Value>> {
    heavy(move || {
        let ((watcher, place), picture) = (watched_place(&table, player)?, table.picture()?);
        let watcher = lock(&watcher);
        let judged = watcher.judged(place).context("No tile lies on this board yet.")?;
        let texts: Vec<String> = match (judged.ruling.verdict, judged.ruling.doubt) {
            (Verdict::Valid, _) => vec!["Nothing is wrong.".into()],
            (_, Some(doubt)) => vec![doubt.advice().into()],
            _ => judged.ruling.flaws.iter().map(|flaw| judged.describe(flaw)).collect(),
        };
        let drawn = close_up(&watcher, place, &evidence(&watcher, place, &picture))?;
        drop(watcher);
        Ok(Json(json!({ "texts": texts, "picture": data_url(&drawn)? })))
    })
    .await
}

async fn hint(State(table): State<SharedTable>, Path(player): Path<usize>) -> Answer<Json<Value>> {
    heavy(move || {
        let puzzle = table.with_play(|game: &mut Ubongo, journal| {
            let tapped = game.corrections.get(&player).filter(|(round, _)| *round == game.round_in_hand(journal.now()));
            let seen = game.place_of(player).and_then(|place| place.puzzle.clone());
            let puzzle = seen.or_else(|| tapped?.1.puzzle().ok()).context(NOT_IN_VIEW)?;
            Ok((puzzle, game.die(journal.now())))
        });
        let (puzzle, die) = puzzle?;
        let tile = puzzle.hint(die)?.context("This board, as it was read, has no solution. Correct it.")?;
        let picture = hint_on_the_table(&table, player).ok().map(|drawn| data_url(&drawn)).transpose()?;
        Ok(Json(json!({ "area": puzzle.area.rows(), "cells": tile.cells, "picture": picture })))
    })
    .await
}

fn hint_on_the_table(table: &Table, player: usize) -> Result<Image> {
    let ((watcher, place), mut picture) = (watched_place(table, player)?, Image::clone(&*table.picture()?));
    let watcher = lock(&watcher);
    ensure!(watcher.draw_hint(place, &mut picture)?, NOT_IN_VIEW);
    close_up(&watcher, place, &picture)
}

fn close_up(watcher: &Watcher, place: usize, picture: &Image) -> Result<Image> {
    let place = watcher.places().into_iter().find(|other| other.id == place).context(NOT_IN_VIEW)?;
    Ok(picture.around(&place.outline)?)
}

/// Answers whether the camera can now judge the board. If not, the correction still serves for tiles and hints.
async fn correct(State(table): State<SharedTable>, Json(correction): Json<Correction>) -> Answer<Json<Value>> {
    heavy(move || {
        let (watcher, place, spot) = table.with_play(|game: &mut Ubongo, journal| {
            journal.record(game, journal.now(), &Logged::Corrected(correction.clone()), None)?;
            Ok((game.watcher.clone(), game.seating.place(correction.player), game.seating.spot(correction.player)))
        })?;
        let picture = table.picture().ok();
        let watched = picture.map(|picture| tell_watcher(&mut lock(&watcher), &correction, place, spot, &picture));
        Ok(Json(json!({ "watched": watched.transpose()?.unwrap_or(false) })))
    })
    .await
}

/// `place` and `spot` are where the player sits, as far as that is known.
pub fn tell_watcher(
    watcher: &mut Watcher,
    correction: &Correction,
    place: Option<usize>,
    spot: Option<Spot>,
    picture: &Image,
) -> Result<bool> {
    let puzzle = correction.puzzle()?;
    Ok(match place.zip(correction.shift) {
        Some((place, shift)) => watcher.correct_puzzle(place, puzzle, shift),
        None => {
            let unread = watcher.troubles().iter().find_map(|board| board.outline.first().copied());
            let near = spot.map(|spot| spot.pixel(picture.size())).or(unread);
            near.and_then(|near| watcher.place_puzzle(near, puzzle, picture)).is_some()
        }
    })
}

async fn dispute(headers: HeaderMap, upload: Upload) -> Answer<Response> {
    heavy(move || {
        let (photo, empty) = (upload.photo("photo")?, upload.photos("board")?);
        let roll = |text: String| text.trim().parse().ok().filter(|roll| (1..=6).contains(roll));
        let die = upload.text("die")?.map(|text| roll(text).context("The field `die` takes 1 to 6.")).transpose()?;
        let boards = judge_photo(&photo, empty.first(), die, &Stages::default())?;
        verdict::answer(&headers, judge::report(&boards)?, &judge::picture(&photo, &boards)?)
    })
    .await
}
