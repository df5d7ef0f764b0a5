//! The game log: one JSON object a line, only ever appended to. The first line says how the game was set up.

mod lock;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::PathBuf;

pub use lock::Lock;
pub use read::{Contents, read};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use write::{Log, keep_reserve, write_picture};

pub const FILE_NAME: &str = "game.jsonl";
/// Version 2 numbers a game's events, names them in an undo, a redo or an overruling, and holds no sentences.
const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub game: String,
    /// Seconds since 1970.
    pub started: u64,
    pub setup: Value,
}

impl Header {
    pub fn new(game: &str, started: u64, setup: Value) -> Self {
        Self { version: VERSION, game: game.into(), started, setup }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line<Event> {
    /// Seconds on the game's clock.
    pub time: f64,
    /// Of one of the game's own events. Version 1 has none, and they count up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    /// The field `event` and that event's own fields.
    #[serde(flatten)]
    pub event: Event,
    /// The file, beside the log, of the picture that a call was based on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// Everyone's score once the event has happened, where it changed any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i32>>,
}

impl<Event> Line<Event> {
    pub fn new(time: f64, event: Event) -> Self {
        Self { time, number: None, event, picture: None, scores: None }
    }
}

/// The log's events that belong to no one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Marker {
    /// The clock got this far.
    Clock,
    /// This video, named from the log's folder, starts at the line's time.
    Video {
        file: PathBuf,
    },
    /// The same for the second camera.
    SecondVideo {
        file: PathBuf,
    },
    /// The game stopped before the rules' end. It has no winners if a video that stood in for the camera just ran out.
    Ended {
        #[serde(default)]
        undecided: bool,
    },
    Reopened,
    /// Takes back the event of this number.
    Undo {
        of: Option<usize>,
    },
    /// Puts it back.
    Redo {
        of: usize,
    },
}

/// Whatever a line can say.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Said<Event> {
    Marker(Marker),
    Event(Event),
}
