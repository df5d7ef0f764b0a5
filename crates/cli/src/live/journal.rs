//! What every game writes with: the clock, the log, the pictures of calls, and the voice.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tableref_vision::Image;

use super::clock::Clock;
use super::log::{Line, Log};
use super::{Play, Sight};
use crate::save;

/// Enough for a page that was busy for a moment to catch up.
const KEPT_ANNOUNCEMENTS: usize = 8;
/// Pixels. A call's picture need only settle an argument.
const PICTURE_WIDTH: usize = 1280;

/// The log's events that belong to no one game.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum CommonEvent {
    /// The clock got this far.
    Clock,
    /// This video, named from the log's folder, starts at the line's time.
    Video {
        file: std::path::PathBuf,
    },
    /// The players stopped before the rules' end.
    Ended,
    Reopened,
}

/// How the page shows and sounds an announcement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Count,
    Plain,
    Cheer,
    Warn,
}

#[derive(Clone, Debug, Serialize)]
pub struct Announcement {
    pub number: u64,
    pub tone: Tone,
    pub player: Option<usize>,
    pub text: String,
}

pub struct Journal {
    pub(super) log: Log,
    pub(super) clock: Clock,
    pub(super) table_time: f64,
    pub(super) announcements: VecDeque<Announcement>,
    opened_at: f64,
    /// The game time of the latest `clock` line.
    pub(super) written_at: f64,
    pub(super) paused: bool,
    /// The players chose to go on without the camera.
    pub(super) blind: bool,
    pub(super) ended: bool,
    pub sight: Sight,
}

impl Journal {
    pub(super) fn new(log: Log, now: f64) -> Self {
        Self {
            log,
            clock: Clock::stopped_at(now),
            table_time: 0.0,
            announcements: VecDeque::new(),
            opened_at: now,
            written_at: now,
            paused: false,
            blind: false,
            ended: false,
            sight: Sight::default(),
        }
    }

    /// Seconds on the game's clock.
    pub fn now(&self) -> f64 {
        self.game_time(self.table_time)
    }

    /// A time later than any before it. Buttons count in the order in which they are pressed, even during a pause.
    pub fn next_moment(&mut self) -> f64 {
        self.clock.nudge();
        self.now()
    }

    pub fn game_time(&self, table_time: f64) -> f64 {
        self.clock.at(table_time)
    }

    /// The game time at which the game was started or resumed.
    pub fn opened_at(&self) -> f64 {
        self.opened_at
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn folder(&self) -> &Path {
        self.log.path().parent().unwrap_or(Path::new("."))
    }

    /// Applies an event and, if the rules allow it, puts it on the disk. Announce it only after this.
    pub fn record(
        &mut self,
        play: &mut dyn Play,
        time: f64,
        event: &impl Serialize,
        picture: Option<String>,
    ) -> Result<()> {
        let before = play.scores();
        let mut line = Line { picture, ..Line::new(time, event) };
        play.read(&line)?;
        line.scores = Some(play.scores()).filter(|after| *after != before);
        self.log.append(&line);
        Ok(())
    }

    pub(super) fn note(&mut self, time: f64, event: &CommonEvent) {
        self.log.append(&Line::new(time, event));
        self.written_at = self.written_at.max(time);
    }

    /// Saves a picture beside the log and gives its name. A call stands even if its picture does not fit on the disk.
    pub fn keep(&self, picture: &Image) -> Option<String> {
        let name =
            (1..).map(|number| format!("call-{number:03}.jpg")).find(|name| !self.folder().join(name).exists())?;
        let saved = picture.no_wider_than(PICTURE_WIDTH).map_err(Into::into);
        let saved = saved.and_then(|small| save::picture(&self.folder().join(&name), &small));
        saved.inspect_err(|error| tracing::warn!("{error:#}")).ok().map(|()| name)
    }

    /// Keeps what the camera sees now, if it sees.
    pub fn keep_view(&self) -> Option<String> {
        self.keep(self.sight.picture.as_ref()?)
    }

    pub fn announce(&mut self, tone: Tone, player: Option<usize>, text: impl Into<String>) {
        let number = self.announcements.back().map_or(1, |last| last.number + 1);
        if self.announcements.len() == KEPT_ANNOUNCEMENTS {
            self.announcements.pop_front();
        }
        self.announcements.push_back(Announcement { number, tone, player, text: text.into() });
    }

    /// Starting a round or drawing a card also means "go on", with or without the camera.
    pub fn go_on(&mut self) {
        self.paused = false;
        self.blind = true;
    }

    /// Ends the game before the rules do.
    pub fn end(&mut self) {
        if !self.ended {
            self.ended = true;
            self.note(self.now(), &CommonEvent::Ended);
        }
    }
}
