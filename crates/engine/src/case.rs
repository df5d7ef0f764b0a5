//! A reported call: a zip with its frames, its settings and the players' own answer, from which it can be judged again.
//! It holds no player's name.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tableref_referee::Verdict;
use tableref_vision::Image;
use tableref_vision::source::decode_photo;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::files::decode_text;

const VERSION: u32 = 1;
const SUMMARY: &str = "report.json";
/// Ten times a frame of the largest size.
const MAX_FILE_BYTES: u64 = 32 << 20;
/// More than a claim can have.
const MAX_FRAMES: usize = 8;

/// What a game has kept about a call.
#[derive(Default, Serialize)]
pub struct Exhibits {
    /// What that game needs to judge the frames.
    pub settings: Value,
    /// Each with its name in the zip, and its file in the game's folder.
    #[serde(skip)]
    pub pictures: Vec<(String, PathBuf)>,
    /// Each with its name in the zip.
    pub texts: Vec<(&'static str, String)>,
}

/// What the players say of a call.
#[derive(Serialize, Deserialize)]
pub struct Testimony {
    /// Whether the work was right, whatever was called.
    pub was_right: bool,
    /// In their own words.
    #[serde(default)]
    pub note: String,
}

/// What a case says in words.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    version: u32,
    /// The release that made the call.
    program: String,
    /// Which game it is.
    pub game: String,
    /// The call, as it was listed.
    called: String,
    /// What the players say.
    #[serde(flatten)]
    pub testimony: Testimony,
    settings: Value,
}

/// A call that is about to be reported.
#[derive(Serialize)]
pub struct Draft {
    pub(crate) game: &'static str,
    pub(crate) called: String,
    /// All that goes into the zip, but for the players' answer.
    #[serde(flatten)]
    pub exhibits: Exhibits,
}

pub(crate) fn frame_name(index: usize) -> String {
    format!("frame-{}.jpg", index + 1)
}

impl Draft {
    /// The bytes of the zip.
    pub fn pack(self, testimony: Testimony) -> Result<Vec<u8>> {
        let Exhibits { settings, pictures, texts } = self.exhibits;
        let (program, game) = (env!("CARGO_PKG_VERSION").into(), self.game.into());
        let summary = Summary { version: VERSION, program, game, called: self.called, testimony, settings };
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [(SUMMARY, serde_json::to_string_pretty(&summary)?)].into_iter().chain(texts) {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        for (name, file) in pictures {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(&file).with_context(|| format!("{}: cannot read this picture", file.display()))?)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Judges a case of one game.
pub type Retrial = fn(&mut Case) -> Result<Verdict>;

/// A zip that has been opened.
pub struct Case {
    /// Its `report.json`.
    pub summary: Summary,
    zip: ZipArchive<File>,
}

impl Case {
    /// Reads its summary.
    pub fn open(path: &Path) -> Result<Self> {
        let not_a_case = "this is not a reported call. Give the zip as the page saved it";
        let mut zip = ZipArchive::new(File::open(path)?).context(not_a_case)?;
        let text = decode_text(SUMMARY, &read(&mut zip, SUMMARY)?.context(not_a_case)?)?;
        let summary: Value = serde_json::from_str(&text).context(not_a_case)?;
        let is_newer = summary["version"].as_u64() > Some(VERSION.into());
        ensure!(!is_newer, "this report is from a newer tableref. Install that to open it");
        Ok(Self { summary: serde_json::from_value(summary).context(not_a_case)?, zip })
    }

    pub(crate) fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.summary.settings).context("its settings are damaged. Ask for the report again")
    }

    pub(crate) fn text(&mut self, name: &str) -> Result<Option<String>> {
        Ok(read(&mut self.zip, name)?.map(|bytes| decode_text(name, &bytes)).transpose()?)
    }

    pub(crate) fn picture(&mut self, name: &str) -> Result<Option<Image>> {
        Ok(read(&mut self.zip, name)?.map(|bytes| decode_photo(name, &bytes)).transpose()?)
    }

    /// There is at least one.
    pub(crate) fn frames(&mut self) -> Result<Vec<Image>> {
        let frames = (0..MAX_FRAMES).map_while(|index| self.picture(&frame_name(index)).transpose());
        let frames: Vec<_> = frames.collect::<Result<_>>()?;
        ensure!(!frames.is_empty(), "it has no frame. Ask for the report again");
        Ok(frames)
    }
}

fn read(zip: &mut ZipArchive<File>, name: &str) -> Result<Option<Vec<u8>>> {
    let Some(index) = zip.index_for_name(name) else { return Ok(None) };
    let unreadable = || format!("{name} cannot be unpacked. Give the zip as the page saved it");
    let mut bytes = Vec::new();
    zip.by_index(index)
        .with_context(unreadable)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, unreadable());
    Ok(Some(bytes))
}
