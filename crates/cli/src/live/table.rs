//! What the camera's thread and the server share: the camera's state and the game in progress.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tableref_vision::{Camera, Image};
use tokio::sync::watch;

use super::clock::TableClock;
use super::session::Session;
use super::source::Source;
use super::{Home, Journal, Play, Tone, Viewer, game_kind};

pub type SharedTable = Arc<Table>;

/// What the camera has to offer just now.
#[derive(Clone, Default)]
pub struct Sight {
    /// The latest frame. `None` while the camera is away.
    pub picture: Option<Arc<Image>>,
    pub calibration: Option<Camera>,
    /// A video file stands in for the camera.
    pub is_video: bool,
    pub video_ended: bool,
}

impl Sight {
    /// The calibration, scaled to a picture from this camera.
    pub fn camera_for(&self, picture: &Image) -> Option<Camera> {
        self.calibration?.scaled_to(picture.size())
    }
}

#[derive(Default)]
pub struct Shared {
    pub clock: TableClock,
    pub source: Source,
    pub mirrored: bool,
    pub sight: Sight,
    /// Why there is no picture.
    pub trouble: Option<String>,
    pub too_dark: bool,
    pub recording_trouble: Option<String>,
    pub session: Option<Session>,
    /// The game and number of the last announcement that was passed on.
    passed_on: (String, u64),
}

pub struct Table {
    pub home: Home,
    shared: Mutex<Shared>,
    changed: watch::Sender<()>,
    say: fn(&str),
}

impl Table {
    pub fn new(home: Home, say: fn(&str)) -> Self {
        Self { home, shared: Mutex::default(), changed: watch::Sender::new(()), say }
    }

    /// Prints a line in the terminal.
    pub fn say(&self, line: &str) {
        (self.say)(line);
    }

    /// Holds the table for a moment, with the game brought up to the present before and after.
    pub fn with<T>(&self, work: impl FnOnce(&mut Shared) -> T) -> T {
        // Events are applied whole or not at all, so a game is sound even after a panic elsewhere.
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        self.tick(&mut shared);
        let result = work(&mut shared);
        self.tick(&mut shared);
        result
    }

    /// Holds the game in progress, which must be of this type.
    pub fn with_play<Game: Play, T>(&self, work: impl FnOnce(&mut Game, &mut Journal) -> Result<T>) -> Result<T> {
        self.with(|shared| {
            let playing = shared.session.as_mut().and_then(Session::typed);
            let (play, journal) = playing.context("This game is not being played.")?;
            work(play, journal)
        })
    }

    /// Holds the game of this name, whether it is in progress or on the disk.
    pub fn with_game<T>(&self, id: &str, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        ensure!(is_plain_name(id), "There is no such game.");
        self.with(|shared| match shared.session.as_mut().filter(|session| session.id == id) {
            Some(session) => work(session),
            None => work(&mut Session::open(&self.home.games(), id)?),
        })
    }

    pub fn sight(&self) -> Sight {
        self.with(|shared| shared.sight.clone())
    }

    /// The camera's latest frame.
    pub fn picture(&self) -> Result<Arc<Image>> {
        self.sight().picture.context("The camera has no picture. Mend that, or use a photo.")
    }

    /// Starts a game from the page's choices. The game before stays on the disk.
    pub fn start(&self, game: &str, choices: Value) -> Result<()> {
        let setup = (game_kind(game)?.set_up)(choices, &self.home)?;
        let mut session = Session::start(&self.home.games(), game, setup)?;
        self.with(|shared| {
            if let Source::Video(path) = &shared.source {
                session.add_video(0.0, path.clone());
            }
            shared.session = Some(session);
        });
        Ok(())
    }

    pub fn resume(&self, id: &str) -> Result<()> {
        ensure!(is_plain_name(id), "There is no such game.");
        self.with(|shared| {
            if shared.session.as_ref().is_none_or(|session| session.id != id) {
                shared.session = Some(Session::open(&self.home.games(), id)?);
            }
            Ok(())
        })
    }

    /// Wakes every page at once. They also look by themselves a few times a second.
    pub fn wake_pages(&self) {
        self.changed.send_replace(());
    }

    /// Held by each page that is open.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn open_pages(&self) -> usize {
        self.changed.receiver_count()
    }

    /// What a viewer's page shows, and the game's time. The first changes only when something has happened.
    pub fn view(&self, viewer: Viewer) -> (Value, f64) {
        self.with(|shared| {
            let camera = json!({
                "source": shared.source.label(),
                "video": shared.sight.is_video,
                "ended": shared.sight.video_ended,
                "size": shared.sight.picture.as_ref().map(|picture| picture.size()),
                "trouble": shared.trouble,
                "dark": shared.too_dark,
                "mirrored": shared.mirrored,
                "calibrated": shared.sight.calibration.is_some(),
                "recording_trouble": shared.recording_trouble,
            });
            let session = shared.session.as_ref();
            let view = json!({ "viewer": viewer, "camera": camera, "game": session.map(|it| it.view(viewer)) });
            (view, session.map_or(0.0, |session| session.journal.now()))
        })
    }

    fn tick(&self, shared: &mut Shared) {
        let Some(session) = &mut shared.session else { return };
        session.tick(shared.clock.read(), &shared.sight);
        if shared.passed_on.0 != session.id {
            shared.passed_on = (session.id.clone(), 0);
        }
        for announcement in &session.journal.announcements {
            if announcement.number > shared.passed_on.1 {
                shared.passed_on.1 = announcement.number;
                self.wake_pages();
                if announcement.tone != Tone::Count {
                    let seconds = session.journal.now() as u64;
                    self.say(&format!("{:2}:{:02}  {}", seconds / 60, seconds % 60, announcement.text));
                }
            }
        }
    }
}

/// Whether a name from a request can only mean something directly inside one of our folders.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
}
