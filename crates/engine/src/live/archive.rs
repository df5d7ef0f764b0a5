//! The games on the disk: starting one, going on with one, amending, listing and deleting them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tableref_referee::Pace;

use super::table::lock;
use super::{GameKind, Play, Source, Summary, Table};
use crate::home::is_plain_name;
use crate::log::{self, Contents, Header, Log};
use crate::presentation::Viewer;
use crate::report::Report;
use crate::session::Saved;
use crate::words::Objection;

/// Older games stay on the disk, but are no longer listed.
const MAX_LISTED: usize = 100;
const CURRENT: &str = "current.json";

/// The game that was last on the table. It need not be the newest, nor the one whose log was last written.
#[derive(Serialize, Deserialize)]
struct Current {
    game: Option<String>,
}

fn kind<'a>(games: &'a [GameKind], name: &str) -> Result<&'a GameKind> {
    games.iter().find(|kind| kind.name == name).with_context(|| format!("there is no game called `{name}`"))
}

fn fold(games: &[GameKind], path: &Path, contents: Contents, log: Option<Log>) -> Result<Box<dyn Play>> {
    let folder = path.parent().unwrap_or(Path::new(".")).into();
    let open = kind(games, &contents.header.game).and_then(|kind| (kind.open)(Saved { folder, contents, log }));
    open.with_context(|| path.display().to_string())
}

fn read(games: &[GameKind], path: &Path) -> Result<Box<dyn Play>> {
    fold(games, path, log::read(path)?, None)
}

/// Judges a recorded game again. `path` is its log, or the folder that holds it.
pub fn judge_again(games: &[GameKind], path: &Path) -> Result<Report> {
    let path = if path.is_dir() { path.join(log::FILE_NAME) } else { path.into() };
    let play = read(games, &path)?;
    let is_filmed = !play.journal().footage.is_empty();
    ensure!(is_filmed, "{}: this game has no video. Play with --record to get one", path.display());
    play.judge_again()
}

/// The game that a video was recorded in, if its log lies beside it.
pub fn read_beside(games: &[GameKind], video: &Path) -> Option<Box<dyn Play>> {
    let play = read(games, &video.with_file_name(log::FILE_NAME)).ok()?;
    let is_its_own = play.journal().footage.paths().any(|path| is_same_file(path, video));
    is_its_own.then_some(play)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Such as `2026-03-14-193005`, so that folders sort by date.
fn utc_stamp(second: u64) -> String {
    let text = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(second)).to_string();
    text.replace('T', "-").replace([':', 'Z'], "")
}

/// A table's saved games.
pub struct Archive<'a>(pub &'a Table);

impl Archive<'_> {
    /// The folder of the game of this id.
    pub fn folder(&self, id: &str) -> Result<PathBuf> {
        let folder =
            Some(self.0.home.games().join(id)).filter(|it| is_plain_name(id) && it.join(log::FILE_NAME).is_file());
        Ok(folder.ok_or(Objection::NoSuchGame)?)
    }

    /// The newest first.
    fn ids(&self) -> Vec<String> {
        let folders = fs::read_dir(self.0.home.games()).into_iter().flatten().flatten();
        let mut ids: Vec<_> = folders.filter_map(|it| it.file_name().into_string().ok()).collect();
        ids.retain(|id| self.folder(id).is_ok());
        ids.sort_by(|one, other| other.cmp(one));
        ids
    }

    fn open(&self, id: &str) -> Result<Box<dyn Play>> {
        let path = self.folder(id)?.join(log::FILE_NAME);
        let (log, contents) = Log::open(path.clone())?;
        fold(self.0.games, &path, contents, Some(log))
    }

    fn current(&self) -> Result<Option<String>> {
        self.0.ask(|play| play.journal().id())
    }

    fn put(&self, play: Option<Box<dyn Play>>) -> Result<()> {
        let game = play.as_ref().map(|play| play.journal().id());
        self.0.with(|desk| {
            desk.put(play);
            Ok(())
        })?;
        self.0.home.remember(CURRENT, &Current { game });
        self.0.wake_pages();
        Ok(())
    }

    /// The games that were begun, newest first. One that cannot be read is reported, and does not hide the others.
    pub fn summaries(&self) -> Vec<Summary> {
        let summary = |id: String| {
            let summary = self.inspect(&id, |play| (play.pace() != Pace::NotBegun).then(|| play.summary()));
            summary.inspect_err(|error| tracing::warn!("{error:#}")).ok()?
        };
        self.ids().into_iter().filter_map(summary).take(MAX_LISTED).collect()
    }

    /// Starts a game from the page's choices, in the place of the game `after`, which stays on the disk.
    pub fn start(&self, game: &str, choices: Value, after: Option<String>) -> Result<()> {
        let _held = lock(&self.0.archive);
        ensure!(self.current()? == after, Objection::OtherGame);
        let (kind, games) = (kind(self.0.games, game)?, self.0.home.games());
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let id_at = |second| format!("{}-{game}", utc_stamp(second));
        let is_free = |id: String| !games.join(&id).exists() && after != Some(id);
        let started = (now..).find(|&second| is_free(id_at(second))).unwrap_or(now);
        let header = Header::new(game, started, (kind.set_up)(choices, &self.0.home)?);
        let folder = games.join(id_at(started));
        let path = folder.join(log::FILE_NAME);
        let mut play = (kind.open)(Saved { folder, contents: Contents::new(header.clone()), log: None })?;
        play.journal_mut().log = Some(Log::create(path, &header));
        log::keep_reserve(&games);
        let source = self.0.camera().main.source.clone();
        if let Source::Video(path) = source {
            play.journal_mut().add_video(0.0, path);
        }
        self.put(Some(play))
    }

    /// Puts a saved game on the table, paused.
    pub fn resume(&self, id: &str) -> Result<()> {
        let _held = lock(&self.0.archive);
        if self.current()?.as_deref() == Some(id) {
            return Ok(());
        }
        ensure!(
            self.inspect(id, |play| play.journal().footage.clone()).map_or(true, |it| self.suits(id, it.paths())),
            Objection::OtherSource
        );
        let wanted = id.to_owned();
        let unsaved = self.0.with(move |desk| Ok(desk.take_unsaved(&wanted)))?;
        log::keep_reserve(&self.0.home.games());
        self.put(Some(unsaved.map_or_else(|| self.open(id), Ok)?))
    }

    /// Whether a game with these videos was played from the source in use: the same video file, or else a camera.
    fn suits<'a>(&self, id: &str, mut videos: impl Iterator<Item = &'a Path>) -> bool {
        let source = self.0.camera().main.source.clone();
        match source {
            Source::Video(path) => videos.next().is_some_and(|first| is_same_file(first, &path)),
            _ => videos.all(|path| path.starts_with(self.0.home.games().join(id))),
        }
    }

    /// Goes on with the game that was last on the table, if it is unfinished and suits the source. Gives its id.
    pub fn resume_latest(&self) -> Option<String> {
        let current = self.0.home.recall::<Current>(CURRENT);
        let id = current.map_or_else(|| self.ids().into_iter().next(), |current| current.game)?;
        let (pace, footage) = self.inspect(&id, |play| (play.pace(), play.journal().footage.clone())).ok()?;
        let resumed = (pace != Pace::Over && self.suits(&id, footage.paths())).then(|| self.resume(&id))?;
        resumed.inspect_err(|error| tracing::warn!("{error:#}")).ok().map(|()| id)
    }

    /// Asks something of a game, whether it is on the table or on the disk.
    pub fn inspect<T: Send + 'static>(
        &self,
        id: &str,
        question: impl Fn(&dyn Play) -> T + Copy + Send + 'static,
    ) -> Result<T> {
        let wanted = id.to_owned();
        match self.0.ask(move |play| (play.journal().id() == wanted).then(|| question(play)))?.flatten() {
            Some(answer) => Ok(answer),
            None => Ok(question(read(self.0.games, &self.folder(id)?.join(log::FILE_NAME))?.as_ref())),
        }
    }

    /// Presses a button of a game, whether it is on the table or on the disk.
    pub fn amend(&self, id: &str, action: Value, viewer: Viewer) -> Result<()> {
        let _held = lock(&self.0.archive);
        if self.current()?.as_deref() == Some(id) {
            return self.0.press(id.into(), action, viewer);
        }
        let mut play = self.open(id)?;
        play.press(action, viewer)?;
        ensure!(!play.journal().is_behind(), Objection::ChangeNotSaved);
        Ok(())
    }

    /// Deletes a game for good, with its pictures and videos.
    pub fn delete(&self, id: &str) -> Result<()> {
        let _held = lock(&self.0.archive);
        let folder = self.folder(id)?;
        if self.current()?.as_deref() == Some(id) {
            self.put(None)?;
        }
        let wanted = id.to_owned();
        self.0.with(move |desk| Ok(desk.take_unsaved(&wanted).map(drop)))?;
        drop(log::Lock::take(&folder.join(log::FILE_NAME))?);
        fs::remove_dir_all(&folder).with_context(|| format!("{}: cannot delete this folder", folder.display()))
    }
}
