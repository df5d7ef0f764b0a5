//! What every command hands back: words for a person, JSON for a program, and an exit status.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use tableref_referee::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Invalid = 1,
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

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

pub struct Report {
    pub status: Status,
    pub words: String,
    pub json: serde_json::Value,
}

impl Report {
    pub fn new(status: Status, words: String, json: &impl Serialize) -> Result<Self> {
        Ok(Self { status, words, json: serde_json::to_value(json)? })
    }

    pub fn print(self, json: bool) -> Result<Status> {
        let text = if json { self.json.to_string() } else { self.words };
        match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            // A reader such as `head` may leave early.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(self.status),
        }
    }
}
