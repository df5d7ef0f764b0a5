//! Reads a log as an editor, a crash or a bad sector may have left it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{FILE_NAME, Header, Line, Said, VERSION};

/// A long evening's log is under a megabyte.
const MAX_BYTES: u64 = 64 << 20;

/// What a log holds, without a last line that a crash has torn.
pub struct Contents {
    pub header: Header,
    pub(super) text: String,
}

impl Contents {
    /// A log with no events yet.
    pub fn new(header: Header) -> Self {
        Self { header, text: String::new() }
    }

    /// Each line after the header, or else the number of a line that is damaged.
    pub fn lines<Event: DeserializeOwned>(&self) -> impl Iterator<Item = Result<Line<Said<Event>>, usize>> {
        filled_lines(&self.text).skip(1).map(|(number, text)| serde_json::from_str(text).map_err(|_| number))
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

pub fn read(path: &Path) -> Result<Contents> {
    let contents = File::open(path).map_err(Into::into).and_then(|file| parse(&read_bytes(&file)?));
    contents.with_context(|| path.display().to_string())
}

pub(super) fn read_bytes(file: &File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "this is too large to be a game log. Give a game's {FILE_NAME}");
    Ok(bytes)
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
    let not_a_log = || anyhow!("this is not a game log, or its first line is damaged. Give a game's {FILE_NAME}");
    let header = filled_lines(&text).next().and_then(|(_, first)| serde_json::from_str::<Value>(first).ok());
    let header = header.ok_or_else(not_a_log)?;
    if let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION.into()) {
        bail!("this log has version {version}, and this program reads up to {VERSION}. Install a newer tableref");
    }
    let last_line = text.rfind('\n').map_or(0, |newline| newline + 1);
    if serde_json::from_str::<Value>(&text[last_line..]).is_err() {
        text.truncate(last_line);
    }
    Ok(Contents { header: serde_json::from_value(header).map_err(|_| not_a_log())?, text })
}
