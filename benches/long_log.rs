//! A game whose log is far longer than any evening makes it.

use std::fs;

use serde_json::json;

use crate::measure::{Table, seconds};
use crate::media::Scratch;
use crate::referee::{NO_CAMERA, Referee, log_of};

const EVENTS: usize = 100_000;

/// From the page's request to the answer.
pub fn undo(table: &mut Table) {
    let scratch = Scratch::new();
    let home = scratch.path("home");
    let referee = Referee::start(home.as_ref(), &NO_CAMERA);
    referee.start_round_of_two();
    let log = log_of(home.as_ref(), &referee.id());
    drop(referee);
    let roll = |index| format!("{}\n", json!({ "time": 4, "event": "die", "round": 1, "roll": 1 + index % 6 }));
    fs::write(&log, fs::read_to_string(&log).unwrap() + &(0..EVENTS).map(roll).collect::<String>()).unwrap();

    let referee = Referee::start(home.as_ref(), &NO_CAMERA);
    assert!(referee.game()["undo"]["step"].as_u64() > Some(EVENTS as u64));
    table.row("undo in a log of 100,000 events", seconds(9, || referee.undo()) * 1000.0, 100.0, "ms", "");
}
