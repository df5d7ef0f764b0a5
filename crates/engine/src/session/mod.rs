//! One game with its journal. Whatever reaches the game, in whichever mode, goes through [`Session::step`].

mod clock;
mod footage;
mod frames;
mod journal;
mod pairing;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
pub use clock::Stretch;
pub use footage::Footage;
pub use frames::{Owner, Referee, follow, follow_ahead, look};
pub use journal::{EarlyEnd, Journal, Sight};
pub use pairing::{Frame, Observer, Pairing, SecondFrame, Seen, Wanted};
use tableref_referee::{Change, Effect, Entry, Input, Now, Pace};
use tableref_vision::Image;
use tracing::debug_span;

use self::clock::Clock;
use crate::log::{Contents, Line, Log, Marker, Said};
use crate::words::{Objection, Worded};

/// Seconds of a race that a crash can take back.
const CLOCK_LINE_EVERY: f64 = 3.0;
/// One input leads to a few others at the most: a seat for each player, a round, a phase.
const MAX_CONSEQUENCES: usize = 16;

/// Something to tell the players.
pub struct Remarked<G: Pairing> {
    /// The game time of what it is about.
    pub time: f64,
    /// What it is.
    pub remark: G::Remark,
    /// What the camera made of it.
    pub picture: Option<Arc<Image>>,
}

/// A log as it lies in its folder.
pub struct Saved {
    pub folder: PathBuf,
    pub contents: Contents,
    /// `None` for a game that is only to be looked at.
    pub log: Option<Log>,
}

/// A game in progress.
pub struct Session<G: Pairing> {
    game: G,
    /// Its clock, its log and its pictures.
    pub journal: Journal,
    /// What the observer last saw.
    pub scenery: <G::Observer as Observer<G>>::Scenery,
    remarks: Vec<Remarked<G>>,
    /// As of the last tick.
    pace: Pace,
}

impl<G: Pairing> Session<G> {
    fn new(game: G, journal: Journal) -> Self {
        Self { pace: game.pace(0.0), game, journal, scenery: Default::default(), remarks: Vec::new() }
    }

    fn unlogged(game: G) -> Self {
        Self::new(game, Journal::new(PathBuf::new(), 0))
    }

    /// Opens a game where its log stops. Nothing is judged again, and a race waits until the players are back.
    pub(crate) fn open(Saved { folder, contents, log }: Saved) -> Result<Self> {
        let game = G::from_setup(contents.header.setup.clone()).context("line 1")?;
        let mut session = Self::new(game, Journal { log, ..Journal::new(folder, contents.header.started) });
        for line in contents.lines() {
            match line {
                Ok(line) => session.read(line),
                Err(number) => session.journal.damaged.push(number),
            }
        }
        session.journal.clock = Clock::stopped_at(session.journal.written_at);
        session.journal.sight = Some(Sight::default());
        session.pace = session.pace();
        session.journal.paused =
            session.journal.written_at > 0.0 && ![Pace::NotBegun, Pace::Over].contains(&session.pace);
        Ok(session)
    }

    fn read(&mut self, Line { time, number, event, picture, .. }: Line<Said<G::Event>>) {
        let journal = &mut self.journal;
        journal.written_at = journal.written_at.max(time);
        match event {
            Said::Event(event) => {
                let number = number.unwrap_or(self.game.history().next_number());
                journal.pictures.extend(picture.map(|name| (number, name)));
                self.game.apply(Change::Add(Entry { number, time, event }));
            }
            Said::Marker(Marker::Undo { of }) => self.game.apply(Change::Undo(of)),
            Said::Marker(Marker::Redo { of }) => self.game.apply(Change::Redo(of)),
            Said::Marker(Marker::Video { file }) => journal.footage.add(time, journal.folder.join(file)),
            Said::Marker(Marker::SecondVideo { file }) => journal.second_footage.add(time, journal.folder.join(file)),
            Said::Marker(Marker::Ended { undecided }) => {
                journal.early_end = Some(if undecided { EarlyEnd::Undecided } else { EarlyEnd::Decided });
            }
            Said::Marker(Marker::Reopened) => journal.early_end = None,
            Said::Marker(Marker::Clock) => {}
        }
    }

    /// The game as it stands.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// What the game's clock should be doing.
    pub fn pace(&self) -> Pace {
        if self.journal.early_end.is_some() { Pace::Over } else { self.game.pace(self.journal.now()) }
    }

    /// `None` until the game is over.
    pub fn winners(&self) -> Option<Vec<usize>> {
        let is_undecided = self.journal.early_end == Some(EarlyEnd::Undecided);
        (self.pace() == Pace::Over).then(|| if is_undecided { Vec::new() } else { self.game.leaders() })
    }

    /// What there has been to say since this was last asked.
    pub fn take_remarks(&mut self) -> Vec<Remarked<G>> {
        std::mem::take(&mut self.remarks)
    }

    /// Brings the game up to a table time.
    pub fn advance_to(&mut self, table_time: f64) {
        self.journal.table_time = self.journal.table_time.max(table_time);
        self.settle();
    }

    /// The same at a live table, where the clock waits for the players and for the camera.
    pub(crate) fn tick(&mut self, table_time: f64, sight: Sight) {
        let (is_video, sees) = (sight.is_video, sight.picture.is_some());
        self.journal.blind &= !sees;
        self.journal.sight = Some(sight);
        self.advance_to(table_time);
        let (pace, now) = (self.pace(), self.journal.now());
        if pace != self.pace || (pace == Pace::Racing && now >= self.journal.written_at + CLOCK_LINE_EVERY) {
            self.journal.mark_time();
        }
        self.pace = pace;
        let wants_time = matches!(pace, Pace::Racing | Pace::Resting) || (pace == Pace::Deciding && !is_video);
        self.journal.clock.set_running(wants_time && self.journal.hold().is_none(), table_time);
    }

    fn wants(&self, table_time: f64) -> Wanted<G> {
        Wanted { request: self.game.wants(self.journal.now()), game_time: self.journal.clock.at(table_time) }
    }

    /// Takes in an observation.
    pub fn see(&mut self, Seen { since, observation, picture, frames }: Seen<G>) {
        if self.journal.early_end.is_none() {
            let time = since.map(|since| self.journal.clock.time_of_sighting(since)).unwrap_or(self.journal.now());
            self.step(Input::Seen(time, observation), picture.map(Arc::new), &frames).ok();
            self.settle();
        }
    }

    /// Does what a button asks. Buttons count in the order in which they are pressed, even during a pause.
    pub fn press(&mut self, action: G::Action) -> Result<()> {
        ensure!(self.journal.early_end.is_none() || G::is_amendment(&action), Objection::Ended);
        if self.journal.sight.is_some() {
            self.journal.clock.step_on(self.journal.table_time);
        }
        self.step(Input::Action(action), None, &[]).map_err(|refusal| refusal.words())?;
        self.settle();
        Ok(())
    }

    /// Takes back the latest step, which must be the entry of this number.
    pub fn undo(&mut self, step: usize) -> Result<()> {
        ensure!(self.game.history().to_undo().is_some_and(|it| it.number == step), Objection::NotTheLatestStep);
        self.revise(Change::Undo(Some(step)), Marker::Undo { of: Some(step) });
        Ok(())
    }

    /// Puts back the step that was last taken back, which must be the entry of this number.
    pub fn redo(&mut self, step: usize) -> Result<()> {
        ensure!(self.game.history().to_redo().is_some_and(|it| it.number == step), Objection::NotTheLatestStep);
        self.revise(Change::Redo(step), Marker::Redo { of: step });
        Ok(())
    }

    /// Enters an event of another log as a fact, with no decision.
    pub(crate) fn recall(&mut self, time: f64, event: G::Event) {
        self.record(time, event, None);
    }

    /// Decides what comes of an input, and does it. Says whether anything did.
    fn step(
        &mut self,
        input: Input<G>,
        picture: Option<Arc<Image>>,
        frames: &[Arc<Image>],
    ) -> Result<bool, G::Refusal> {
        let now = Now { time: self.journal.now(), has_picture: self.journal.has_picture() };
        let is_press = matches!(input, Input::Action(_));
        let mut time = if let Input::Seen(time, _) = input { time } else { now.time };
        let effects = debug_span!("decide").in_scope(|| self.game.decide(now, input))?;
        let has_effects = !effects.is_empty();
        for effect in effects {
            match effect {
                Effect::Record(happened, event) => {
                    if is_press && G::goes_on(&event) {
                        self.journal.go_on();
                    }
                    // What the camera sees now says nothing about a call that a review adds.
                    let is_pictured = G::has_picture(&event) && (!is_press || happened == now.time);
                    let (number, is_framed) = (self.game.history().next_number(), is_pictured || G::sets_scene(&event));
                    self.record(happened, event, is_pictured.then_some(picture.as_deref()));
                    if is_framed {
                        self.journal.keep_frames(number, frames);
                    }
                    time = happened;
                }
                Effect::Note(note) => self.game.note(note),
                Effect::Say(remark) => self.remarks.push(Remarked { time, remark, picture: picture.clone() }),
            }
        }
        Ok(has_effects)
    }

    /// Lets the game draw the consequences of what has happened.
    fn settle(&mut self) {
        for _ in 0..MAX_CONSEQUENCES {
            if self.journal.early_end.is_some() || !self.step(Input::Tick, None, &[]).unwrap_or(false) {
                break;
            }
        }
    }

    /// With `Some(None)` for its picture, the entry gets what the camera sees.
    fn record(&mut self, time: f64, event: G::Event, picture: Option<Option<&Image>>) {
        let number = self.game.history().next_number();
        let _call = picture.map(|_| debug_span!("call", number).entered());
        let picture = picture.and_then(|picture| self.journal.keep_picture(number, picture));
        let scores = self.apply(Change::Add(Entry { number, time, event: event.clone() }));
        self.journal.append(&Line { time, number: Some(number), event, picture, scores });
    }

    fn revise(&mut self, change: Change<G::Event>, marker: Marker) {
        let scores = self.apply(change);
        self.journal.append(&Line { scores, ..Line::new(self.journal.now(), marker) });
        self.settle();
    }

    /// Gives the scores, if they have changed.
    fn apply(&mut self, change: Change<G::Event>) -> Option<Vec<i32>> {
        let before = self.game.scores();
        self.game.apply(change);
        Some(self.game.scores()).filter(|after| *after != before)
    }
}
