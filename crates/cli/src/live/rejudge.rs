//! `replay LOG`: judges a recorded game again, and lists where the video and the log differ.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::log;
use super::session::Folded;
use crate::report::{Report, Status};

/// One call that the log has one way and the video another.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// On the game's clock.
    pub time: f64,
    pub player: String,
    /// The round or the card.
    pub about: String,
    pub log: String,
    pub video: String,
}

pub fn is_log(path: &Path) -> bool {
    path.extension() == Path::new(log::FILE_NAME).extension()
}

/// `path` is a log, or the folder that holds one.
pub fn run(path: &Path) -> Result<Report> {
    let path = if path.is_dir() { path.join(log::FILE_NAME) } else { path.into() };
    let Folded { play, footage, .. } = Folded::read(&path)?;
    ensure!(!footage.is_empty(), "{}: this game has no video. Play with --record to get one", path.display());
    let mut differences = play.judge_again(&footage)?;
    differences.sort_by(|one, other| one.time.total_cmp(&other.time));

    let mut words = String::new();
    for Difference { time, player, about, log, video } in &differences {
        writeln!(words, "{time:7.1} s  {player}, {about}: the log says {log}, and the video says {video}.")?;
    }
    words += &match differences.len() {
        0 => "The video agrees with the log on every call.".into(),
        count => format!("Calls on which the video and the log differ: {count}."),
    };
    let players = play.names().into_iter().zip(play.scores());
    let players: Vec<_> = players.map(|(name, score)| json!({ "name": name, "score": score })).collect();
    let status = if differences.is_empty() { Status::Done } else { Status::Invalid };
    Report::new(status, words, &json!({ "players": players, "differences": differences }))
}
