//! What a game provides in order to be played from the page.

use std::any::Any;

use anyhow::Result;
use axum::Router;
use serde::Serialize;
use serde_json::Value;
use tableref_vision::Image;

use super::demo::Demo;
use super::log::Line;

use super::{Difference, Footage, Home, Journal, SharedTable, Table};

/// A game that the page offers. [`super::GAMES`] lists them.
pub struct GameKind {
    pub name: &'static str,
    /// Turns the page's choices into the set-up that the log holds, which depends on no other file.
    pub set_up: fn(choices: Value, &Home) -> Result<Value>,
    pub start: fn(setup: Value) -> Result<Box<dyn Play>>,
    /// The game's own routes.
    pub routes: fn() -> Router<SharedTable>,
    pub demo: Demo,
}

/// Who is looking at the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "team", rename_all = "kebab-case")]
pub enum Viewer {
    /// The computer that runs the referee.
    Table,
    /// A phone that may do what players do, but sees no secret card.
    Phone,
    /// The phone of this team's ugg-tect.
    Team(usize),
}

/// What the game's clock should be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Nobody has started yet.
    NotBegun,
    /// Players are racing, so the log keeps track of the time.
    Racing,
    /// Between rounds.
    Resting,
    /// The players are deciding something. A video that stands in for the camera waits for them.
    Deciding,
    Over,
}

/// A decision that the page lists, and that the players can change.
#[derive(Serialize)]
pub struct Call {
    pub time: f64,
    pub player: usize,
    pub points: i32,
    pub text: String,
    pub by_camera: bool,
    pub picture: Option<String>,
    /// Buttons, each with its label and the action that it sends.
    pub changes: Vec<(&'static str, Value)>,
}

/// One game in progress.
pub trait Play: Any + Send {
    /// Folds in a line of the log, new or old. A refused line changes nothing.
    fn read(&mut self, line: &Line) -> Result<()>;
    /// Does what a button asks.
    fn act(&mut self, action: Value, viewer: Viewer, journal: &mut Journal) -> Result<()>;
    /// Does and says what the passing of time calls for.
    fn tick(&mut self, journal: &mut Journal);
    fn pace(&self, now: f64) -> Pace;
    /// The players, or the teams.
    fn names(&self) -> Vec<String>;
    fn scores(&self) -> Vec<i32>;
    fn leaders(&self) -> Vec<usize>;
    /// Whether scores are secret until the end.
    fn hides_scores(&self) -> bool {
        false
    }
    fn calls(&self) -> Vec<Call>;
    /// What the game's own screen shows.
    fn view(&self, now: f64, viewer: Viewer) -> Value;
    fn eyes(&self) -> Box<dyn Eyes>;
    /// Judges the recording afresh, and lists the calls on which it differs from the log.
    fn judge_again(&self, footage: &Footage) -> Result<Vec<Difference>>;
}

/// The part of a game that looks at frames. It runs on the camera's thread, and holds the table only to report.
pub trait Eyes {
    /// `time` is table time.
    fn look(&mut self, time: f64, picture: &Image, table: &Table) -> Result<()>;
}
