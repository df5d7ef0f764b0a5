//! The folder in which the page keeps a family's games, parts, decks and cameras. It holds pictures of children and
//! the phones' keys, so no other account on the computer may open it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::save;

/// The home folder, and the files that take the place of its own.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    /// Files named on the command line.
    pub given: Given,
}

/// Files named on the command line, which take the place of the home folder's own.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// A parts file.
    pub parts: Option<PathBuf>,
    /// A folder of cards, to be offered first.
    pub deck: Option<PathBuf>,
    /// A camera file.
    pub camera: Option<PathBuf>,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    contents: &'a T,
}

impl Home {
    /// The given folder, or the usual one of this system. It is made private, whether or not it is new.
    pub fn new(folder: Option<PathBuf>, given: Given) -> Result<Self> {
        let folder = folder.or_else(|| Some(dirs::data_dir()?.join("tableref")));
        let home = Self { folder: folder.context("this user has no data folder. Give one with --home")?, given };
        // A full disk or a memory stick with no permissions is no reason not to play.
        if let Err(error) = home.make_private() {
            tracing::warn!("{}: cannot make this folder private: {error}. Give --home another", home.folder.display());
        }
        Ok(home)
    }

    fn make_private(&self) -> io::Result<()> {
        for folder in [self.folder.clone(), self.games()] {
            fs::create_dir_all(&folder)?;
            keep_to_owner(&folder)?;
        }
        Ok(())
    }

    /// One folder for each game.
    pub fn games(&self) -> PathBuf {
        self.folder.join("games")
    }

    /// A file or folder directly inside the home.
    pub fn join(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Where the calibration of a source is remembered.
    pub fn camera_file(&self, source: &str) -> PathBuf {
        const MAX_NAME: usize = 80;
        let name: Vec<_> = source.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        let name = String::from_iter(&name[name.len().saturating_sub(MAX_NAME)..]);
        self.folder.join("cameras").join(format!("camera-{name}.toml"))
    }

    /// Where things go that are removed or replaced on the page, so that nothing is lost.
    pub fn bin(&self) -> PathBuf {
        self.folder.join("removed")
    }

    /// Copies a file into the bin, if there is one at `file`.
    pub fn keep_a_copy(&self, file: &Path) -> Result<()> {
        if !file.exists() {
            return Ok(());
        }
        let bytes = fs::read(file).with_context(|| format!("{}: cannot read this file", file.display()))?;
        save::with_folder(&save::free_place(&self.bin(), file), &bytes)
    }

    /// Reads a small file of the page's own. One that is missing or damaged is as good as none.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let bytes = fs::read(self.folder.join(name)).ok()?;
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok()
    }

    /// Writes such a file. Failing to is not worth stopping a game for.
    pub fn remember(&self, name: &str, contents: &impl Serialize) {
        let bytes = serde_json::to_vec_pretty(&Versioned { version: 1, contents }).expect("plain data");
        let path = self.folder.join(name);
        if let Err(error) = save::with_folder(&path, &bytes).and_then(|()| Ok(keep_to_owner(&path)?)) {
            tracing::warn!("{error:#}");
        }
    }
}

/// A folder that is meant for everyone, such as `/tmp`, is left so: what tableref keeps in it is private by itself.
#[cfg(unix)]
fn keep_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    const STICKY: u32 = 0o1000;
    match fs::metadata(path)?.permissions().mode() {
        mode if mode & STICKY != 0 || mode & 0o077 == 0 => Ok(()),
        mode => fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)),
    }
}

/// A user's data folder is private from the start.
#[cfg(not(unix))]
fn keep_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether a name from a request can only mean something directly inside one of our folders.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
}
