//! Judging a log again: the frame loop over its videos, with the presses that it logged, and then a comparison.

use std::ops::Range;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::report::{Report, Status};
use crate::session::{Journal, Pairing, Referee};
use crate::words;

/// Seconds after the log's end in which work that was finished by then may still be reported.
const AFTERMATH: f64 = 3.0;
/// Seconds for which the last frame is shown again, so that what it shows comes to rest.
const HOLD: f64 = 1.0;
/// Seconds. A moment this near to a frame counts as filmed.
const MAX_FRAME_DISTANCE: f64 = 0.5;

/// Something that the players did at a game time.
pub type Press<G> = (f64, Box<dyn FnOnce(&mut Referee<G>)>);

/// The press that enters an event of the log as it stands.
pub fn fact<G: Pairing>(time: f64, event: G::Event) -> Press<G> {
    (time, Box::new(move |referee| referee.session.recall(time, event)))
}

/// A game as its videos show it.
pub struct Rerun<G: Pairing> {
    pub referee: Referee<G>,
    /// The game times that the videos show.
    filmed: Vec<Range<f64>>,
}

impl<G: Pairing> Rerun<G> {
    /// `game` has not begun yet.
    pub fn of(game: G, journal: &Journal, mut presses: Vec<Press<G>>) -> Result<Self> {
        presses.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut presses = presses.into_iter().peekable();
        let mut rerun = Self { referee: Referee::new(game), filmed: Vec::new() };
        journal.footage.follow(
            G::LIVE_LOOK_PERIOD,
            [journal.now() + AFTERMATH, HOLD],
            |time, picture, is_repeat| {
                while let Some((pressed, press)) = presses.next_if(|(pressed, _)| *pressed <= time) {
                    rerun.referee.session.advance_to(pressed);
                    press(&mut rerun.referee);
                }
                match rerun.filmed.last_mut() {
                    _ if is_repeat => {}
                    Some(last) if time - MAX_FRAME_DISTANCE <= last.end => last.end = time + MAX_FRAME_DISTANCE,
                    _ => rerun.filmed.push(time - MAX_FRAME_DISTANCE..time + MAX_FRAME_DISTANCE),
                }
                rerun.referee.show(time, picture).map(drop)
            },
        )?;
        Ok(rerun)
    }

    pub fn shows(&self, time: f64) -> bool {
        self.filmed.iter().any(|range| range.contains(&time))
    }
}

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

/// How a log and its videos compare.
#[derive(Debug, Default)]
pub struct Comparison {
    /// How many calls the log has.
    pub(crate) calls: usize,
    /// How many of them the video says anything about.
    pub(crate) checked: usize,
    pub(crate) differences: Vec<Difference>,
}

impl Comparison {
    pub(crate) fn report(mut self, names: &[String], scores: &[i32], trouble: Option<String>) -> Result<Report> {
        self.differences.sort_by(|one, other| one.time.total_cmp(&other.time));
        let Self { calls, checked, differences } = self;
        let line = |it: &Difference| words::difference(it.time, &it.player, &it.about, &it.log, &it.video);
        let summary = words::agreement(calls, checked, differences.len());
        let lines: Vec<_> = trouble.into_iter().chain(differences.iter().map(line)).chain([summary]).collect();
        let status = match differences.len() {
            0 if checked == 0 && calls > 0 => Status::Unsure,
            0 => Status::Done,
            _ => Status::Invalid,
        };
        let players: Vec<_> =
            names.iter().zip(scores).map(|(name, score)| json!({ "name": name, "score": score })).collect();
        let json = json!({ "players": players, "differences": differences, "logged": calls, "checked": checked });
        Report::new(status, lines.join("\n"), &json)
    }
}
