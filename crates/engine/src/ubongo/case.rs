//! A reported finish: its frame, the frame of the round's start, and whose board it was.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tableref_referee::ubongo::game::{Event, Ubongo};
use tableref_referee::{Game, Spot, Verdict};
use tableref_vision::Stages;
use tableref_vision::ubongo::{JudgedBoard, judge_photo};

use crate::case::{Case, Exhibits};
use crate::session::Session;

const EMPTY: &str = "empty.jpg";
/// Shares of the picture. A board that lies further from the seat is another player's.
const REACH: f64 = 0.12;

#[derive(Serialize, Deserialize)]
struct Settings {
    seat: Option<Spot>,
    die: Option<u8>,
}

pub fn exhibits(session: &Session<Ubongo>, number: usize) -> Option<Exhibits> {
    let game = session.game();
    let call = game.book().calls().into_iter().find(|call| call.number == number)?;
    let before = || game.history().standing().iter().rev().filter(|entry| entry.number < number);
    let seat = before().find_map(|entry| match &entry.event {
        Event::Seat { player, at } if *player == call.player => *at,
        Event::SeatsChanged { seats } => *seats.get(call.player)?,
        _ => None,
    });
    let start = before().find(|entry| entry.event == Event::RoundStarted && entry.time <= call.time);
    let empty = start.and_then(|start| session.journal.frames_of(start.number).next());
    Some(Exhibits {
        settings: json!(Settings { seat, die: game.book().dice.get(&call.round).copied() }),
        pictures: empty.map(|file| (EMPTY.into(), file)).into_iter().collect(),
        texts: Vec::new(),
    })
}

pub fn retry(case: &mut Case) -> Result<Verdict> {
    let (Settings { seat, die }, frame) = (case.settings()?, case.frames()?.swap_remove(0));
    let die = die.filter(|roll| (1..=6).contains(roll));
    let boards = judge_photo(&frame, case.picture(EMPTY)?.as_ref(), die, &Stages::default())?;
    let distance = |board: &JudgedBoard| seat.map_or(0.0, |seat| seat.distance(Spot::of(board.centre(), frame.size())));
    let theirs =
        boards.iter().filter(|board| distance(board) < REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Ok(theirs.map_or(Verdict::Unsure, |board| board.ruling.verdict))
}
