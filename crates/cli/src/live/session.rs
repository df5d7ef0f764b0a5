//! One game with its log: starting it, opening it again, its clock, and what the page sees of it.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::journal::CommonEvent;
use super::log::{self, Contents, Header, Log};
use super::{Footage, Journal, Pace, Play, Sight, Tone, Viewer, game_kind};

/// Seconds of a race that a crash can take back.
const CLOCK_LINE_EVERY: f64 = 3.0;

/// The buttons that every game has.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum CommonAction {
    Pause,
    GoOn,
    End,
    Reopen,
}

/// A log, folded.
pub struct Folded {
    pub header: Header,
    pub play: Box<dyn Play>,
    pub footage: Footage,
    /// The latest time in the log.
    pub time: f64,
    pub ended: bool,
}

impl Folded {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(path, log::read(path)?)
    }

    fn new(path: &Path, Contents { header, lines, .. }: Contents) -> Result<Self> {
        let at_line = |number: usize| format!("{}: line {number}", path.display());
        let play = game_kind(&header.game).and_then(|kind| (kind.start)(header.setup.clone()));
        let play = play.with_context(|| at_line(1))?;
        let mut folded = Self { header, play, footage: Footage::default(), time: 0.0, ended: false };
        for (index, line) in lines.iter().enumerate() {
            match line.event() {
                Ok(CommonEvent::Clock) => {}
                Ok(CommonEvent::Video { file }) => folded.footage.add(line.time, path.with_file_name("").join(file)),
                Ok(CommonEvent::Ended) => folded.ended = true,
                Ok(CommonEvent::Reopened) => folded.ended = false,
                Err(_) => folded.play.read(line).with_context(|| at_line(index + 2))?,
            }
            folded.time = folded.time.max(line.time);
        }
        Ok(folded)
    }

    pub fn pace(&self) -> Pace {
        if self.ended { Pace::Over } else { self.play.pace(self.time) }
    }
}

pub struct Session {
    /// The name of the game's folder.
    pub id: String,
    pub header: Header,
    pub footage: Footage,
    pub journal: Journal,
    pub play: Box<dyn Play>,
    /// The pace at the last tick.
    pace: Pace,
}

impl Session {
    /// Starts a game in a new folder under `games`.
    pub fn start(games: &Path, game: &str, setup: Value) -> Result<Self> {
        let play = (game_kind(game)?.start)(setup.clone())?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let id_at = |second| format!("{}-{game}", utc_stamp(second));
        let started = (now..).find(|&second| !games.join(id_at(second)).exists()).unwrap_or(now);
        let header = Header::new(game, started, setup);
        let log = Log::create(games.join(id_at(started)).join(log::FILE_NAME), &header);
        let folded = Folded { header, play, footage: Footage::default(), time: 0.0, ended: false };
        Ok(Self::new(id_at(started), log, folded))
    }

    /// Opens a game where its log stops. A race waits until the players are back.
    pub fn open(games: &Path, id: &str) -> Result<Self> {
        let (log, contents) = Log::open(games.join(id).join(log::FILE_NAME))?;
        let folded = Folded::new(log.path(), contents)?;
        let mut session = Self::new(id.into(), log, folded);
        session.journal.paused = ![Pace::NotBegun, Pace::Over].contains(&session.pace);
        Ok(session)
    }

    fn new(id: String, log: Log, folded: Folded) -> Self {
        let pace = folded.pace();
        let mut journal = Journal::new(log, folded.time);
        journal.ended = folded.ended;
        Self { id, header: folded.header, footage: folded.footage, journal, play: folded.play, pace }
    }

    pub fn pace(&self) -> Pace {
        if self.journal.ended { Pace::Over } else { self.play.pace(self.journal.now()) }
    }

    pub fn is_running(&self) -> bool {
        self.journal.clock.is_running()
    }

    /// The game as its own type, with its journal.
    pub fn typed<Game: Play>(&mut self) -> Option<(&mut Game, &mut Journal)> {
        let play: &mut dyn Any = self.play.as_mut();
        Some((play.downcast_mut()?, &mut self.journal))
    }

    /// Notes that a video of the game starts at this game time.
    pub fn add_video(&mut self, time: f64, file: PathBuf) {
        self.footage.add(time, self.journal.folder().join(&file));
        self.journal.note(time, &CommonEvent::Video { file });
    }

    /// Brings the game up to the present.
    pub fn tick(&mut self, table_time: f64, sight: &Sight) {
        self.journal.table_time = table_time;
        self.journal.sight = sight.clone();
        self.journal.blind &= sight.picture.is_none();
        if !self.journal.ended {
            self.play.tick(&mut self.journal);
        }
        let (pace, now) = (self.pace(), self.journal.now());
        if pace != self.pace || (pace == Pace::Racing && now >= self.journal.written_at + CLOCK_LINE_EVERY) {
            self.journal.note(now, &CommonEvent::Clock);
        }
        if pace == Pace::Over && self.pace != Pace::Over {
            let text = self.winners_in_words();
            self.journal.announce(Tone::Cheer, None, text);
        }
        self.pace = pace;
        let wants_time = matches!(pace, Pace::Racing | Pace::Resting) || (pace == Pace::Deciding && !sight.is_video);
        self.journal.clock.set_running(wants_time && self.hold().is_none(), table_time);
    }

    /// What holds the clock, apart from the game itself.
    fn hold(&self) -> Option<&'static str> {
        let waits_for_camera = self.journal.sight.picture.is_none() && !self.journal.blind;
        self.journal.paused.then_some("paused").or(waits_for_camera.then_some("camera"))
    }

    pub fn act(&mut self, action: Value, viewer: Viewer) -> Result<()> {
        let Ok(common) = CommonAction::deserialize(&action) else {
            return self.play.act(action, viewer, &mut self.journal);
        };
        match common {
            _ if matches!(viewer, Viewer::Team(_)) => bail!("This link is only for your team's card."),
            CommonAction::Pause => {
                self.journal.paused = true;
                self.journal.note(self.journal.now(), &CommonEvent::Clock);
            }
            CommonAction::GoOn => self.journal.go_on(),
            CommonAction::End => self.journal.end(),
            CommonAction::Reopen => {
                self.journal.ended = false;
                self.journal.note(self.journal.now(), &CommonEvent::Reopened);
            }
        }
        Ok(())
    }

    pub fn winners_in_words(&self) -> String {
        let names = self.play.names();
        match &self.play.leaders().into_iter().map(|leader| names[leader].as_str()).collect::<Vec<_>>()[..] {
            [only] if names.len() == 1 => format!("Well played, {only}! Your score is {}.", self.play.scores()[0]),
            winners => format!("Victory for {}!", winners.join(" and ")),
        }
    }

    /// All that a viewer may know, but for the clock's reading.
    pub fn view(&self, viewer: Viewer) -> Value {
        let pace = self.pace();
        let is_own = |player: usize| viewer == Viewer::Team(player);
        let hidden = self.play.hides_scores() && pace != Pace::Over;
        let scores = self.play.scores().into_iter().enumerate();
        let scores: Vec<_> = scores.map(|(player, score)| (!hidden || is_own(player)).then_some(score)).collect();
        let mut calls = self.play.calls();
        if matches!(viewer, Viewer::Team(_)) {
            calls.retain(|call| is_own(call.player));
        } else if hidden {
            // Everyone saw the latest call, and must be able to overrule it.
            calls.drain(..calls.len().saturating_sub(1));
        }
        json!({
            "id": self.id,
            "game": self.header.game,
            "started": self.header.started,
            "names": self.play.names(),
            "scores": scores,
            "calls": calls,
            "begun": pace != Pace::NotBegun,
            "winners": (pace == Pace::Over).then(|| self.play.leaders()),
            "ended": self.journal.ended,
            "running": self.is_running(),
            "hold": self.hold(),
            "filmed": !self.footage.is_empty(),
            "trouble": self.journal.log.trouble(),
            "announcements": self.journal.announcements,
            "play": self.play.view(self.journal.now(), viewer),
        })
    }
}

/// Such as `2026-03-14-193005`, so that folders sort by date.
fn utc_stamp(second: u64) -> String {
    let text = humantime::format_rfc3339_seconds(UNIX_EPOCH + std::time::Duration::from_secs(second)).to_string();
    text.replace('T', "-").replace([':', 'Z'], "")
}
