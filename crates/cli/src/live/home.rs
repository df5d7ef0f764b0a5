//! The folder in which the page keeps a family's games, parts, decks and cameras.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tableref_referee::uggtect::Part;

use crate::files::{SizeSource, SizedParts};
use crate::{files, save};

#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    /// Files named on the command line, which take the place of the folder's own.
    pub given: Given,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Given {
    /// Ugg-Tect: use this parts file
    #[arg(long, value_name = "PARTS")]
    pub parts: Option<PathBuf>,
    /// Ugg-Tect: offer this folder of cards first
    #[arg(long, value_name = "FOLDER")]
    pub deck: Option<PathBuf>,
    /// Ugg-Tect: use this camera file, in place of the page's calibration
    #[arg(long, value_name = "CAMERA")]
    pub camera: Option<PathBuf>,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    contents: &'a T,
}

impl Home {
    /// The given folder, or the usual one of this system. It is made when something is first saved.
    pub fn new(folder: Option<PathBuf>, given: Given) -> Result<Self> {
        let folder = folder.or_else(|| Some(dirs::data_dir()?.join("tableref")));
        Ok(Self { folder: folder.context("this user has no data folder. Give one with --home")?, given })
    }

    /// One folder for each game.
    pub fn games(&self) -> PathBuf {
        self.folder.join("games")
    }

    /// One folder of cards for each deck.
    pub fn decks(&self) -> PathBuf {
        self.folder.join("decks")
    }

    pub fn parts_file(&self) -> PathBuf {
        self.given.parts.clone().unwrap_or_else(|| self.folder.join("parts.toml"))
    }

    /// The measured parts, or else those of the given deck, or else the default set.
    pub fn parts(&self) -> Result<Vec<Part>> {
        Ok(self.sized_parts()?.parts)
    }

    pub fn sized_parts(&self) -> Result<SizedParts> {
        let path = self.parts_file();
        if self.given.parts.is_some() || path.exists() {
            return Ok(SizedParts { parts: files::read_parts(Some(&path))?, source: SizeSource::PartsFile });
        }
        Ok(match &self.given.deck {
            Some(folder) => SizedParts::for_deck(None, folder)?,
            None => SizedParts { parts: Part::default_set(), source: SizeSource::Assumed },
        })
    }

    /// Where the calibration of a source is remembered.
    pub fn camera_file(&self, source: &str) -> PathBuf {
        const LONGEST_NAME: usize = 80;
        let name: Vec<_> = source.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        let name = String::from_iter(&name[name.len().saturating_sub(LONGEST_NAME)..]);
        self.folder.join("cameras").join(format!("camera-{name}.toml"))
    }

    /// Reads a small file of the page's own. One that is missing or damaged is as good as none.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.folder.join(name)).ok()?).ok()
    }

    /// Writes such a file. Failing to is not worth stopping a game for.
    pub fn remember(&self, name: &str, contents: &impl Serialize) {
        let bytes = serde_json::to_vec_pretty(&Versioned { version: 1, contents }).expect("plain data");
        if let Err(error) = save_in_folder(&self.folder.join(name), &bytes) {
            tracing::warn!("{error:#}");
        }
    }
}

/// Writes a file whole or not at all, making its folder first.
pub fn save_in_folder(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("{}: cannot make this folder. Check the free space", folder.display()))?;
    }
    save::replace(path, bytes)
}
