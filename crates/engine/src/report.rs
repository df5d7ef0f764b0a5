//! What every command hands back: words for a person, JSON for a program, and an exit status.

use anyhow::Result;
use serde::Serialize;
use tableref_referee::Verdict;

/// The program's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Also: valid.
    Done = 0,
    /// The work is wrong, or a log and its video differ.
    Invalid = 1,
    /// The command failed.
    Error = 2,
    /// Also: nothing was found.
    Unsure = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Valid => Self::Done,
            Verdict::Invalid => Self::Invalid,
            Verdict::Unsure => Self::Unsure,
        }
    }
}

/// One result, for every kind of reader.
pub struct Report {
    /// For a script.
    pub status: Status,
    /// For a person.
    pub words: String,
    /// For a program.
    pub json: serde_json::Value,
}

impl Report {
    /// Fails only if `json` is not plain data.
    pub fn new(status: Status, words: String, json: &impl Serialize) -> Result<Self> {
        Ok(Self { status, words, json: serde_json::to_value(json)? })
    }

    /// Adds the second of the video that a verdict is about, if it is about a video.
    pub fn at_time(mut self, time: Option<f64>) -> Self {
        if let Some(time) = time {
            self.json["time"] = ((time * 100.0).round() / 100.0).into();
        }
        self
    }
}
