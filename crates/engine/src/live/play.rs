//! A game of any kind, as the table and the server handle it.

use std::any::Any;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tableref_referee::{Entry, Pace};

use crate::case::{Draft, Retrial, frame_name};
use crate::home::{Given, Home, is_plain_name};
use crate::presentation::{Presented, Viewer};
use crate::report::Report;
use crate::session::{EarlyEnd, Frame, Journal, Observer, Owner, Pairing, Saved, Session, Sight, look};
use crate::words::{self, Announcement, Objection, Text};

/// A game that the page offers.
pub struct GameKind {
    /// Its name in logs, routes and commands.
    pub name: &'static str,
    /// Turns the page's choices into the set-up that the log holds, which depends on no other file.
    pub(crate) set_up: fn(choices: Value, &Home) -> Result<Value>,
    pub(crate) open: fn(Saved) -> Result<Box<dyn Play>>,
    /// Judges a reported call again.
    pub retry: Retrial,
    /// What `tableref demo` shows.
    pub demo: Demo,
}

/// A recorded game that is built into the program.
pub struct Demo {
    /// An MP4 file.
    pub video: &'static [u8],
    /// Writes any other files into a folder. Gives them, and the choices of the set-up.
    pub prepare: fn(&Path) -> Result<(Given, Value)>,
}

impl GameKind {
    pub(crate) const fn of<G: Presented>(
        set_up: fn(Value, &Home) -> Result<Value>,
        retry: Retrial,
        demo: Demo,
    ) -> Self {
        Self { name: G::NAME, set_up, open: |saved| Ok(Box::new(Session::<G>::open(saved)?)), retry, demo }
    }
}

/// The buttons that every game has.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum CommonAction {
    Pause,
    GoOn,
    End,
    Reopen,
    Undo { step: usize },
    Redo { step: usize },
}

/// What anyone may know of a game.
#[derive(Serialize)]
pub struct Summary {
    /// The name of its folder.
    pub id: String,
    /// Which game it is.
    pub game: &'static str,
    /// Seconds since 1970.
    pub started: u64,
    /// Of the players, or the teams.
    pub names: Vec<String>,
    /// `None` while they are hidden.
    pub scores: Option<Vec<i32>>,
    /// Whether it has ended.
    pub over: bool,
    /// Their names, once it has.
    pub winners: Vec<String>,
}

/// A [`Session`] of whichever game.
pub trait Play: Any + Send {
    /// Its clock, its log and its pictures.
    fn journal(&self) -> &Journal;
    /// The same, to change.
    fn journal_mut(&mut self) -> &mut Journal;
    /// What its clock should be doing.
    fn pace(&self) -> Pace;
    /// Brings it up to the present, and gives what there is to announce.
    fn tick(&mut self, table_time: f64, sight: Sight) -> Vec<Announcement>;
    /// What is announced when it is over.
    fn victory(&self) -> Announcement;
    /// Does what a button asks.
    fn press(&mut self, action: Value, viewer: Viewer) -> Result<()>;
    /// The member of a team who may know its secrets.
    fn secret_holder(&self, team: usize) -> usize;
    /// All that a viewer may know, but for the clock's reading.
    fn view(&self, viewer: Viewer) -> Value;
    /// What anyone may know.
    fn summary(&self) -> Summary;
    /// The summary, with the calls that are not secret.
    fn public_state(&self) -> Value;
    /// How well the camera sees the table, for whoever is placing it.
    fn framing(&self) -> Option<Text>;
    /// What a report of a call would hold.
    fn draft_report(&self, call: usize, viewer: Viewer) -> Result<Draft>;
    /// A fresh observer for it.
    fn watch(&self) -> Box<dyn Watch>;
    /// Judges its videos afresh, and reports where they differ from the log.
    fn judge_again(&self) -> Result<Report>;
}

impl<G: Presented> Play for Session<G> {
    fn journal(&self) -> &Journal {
        &self.journal
    }

    fn journal_mut(&mut self) -> &mut Journal {
        &mut self.journal
    }

    fn pace(&self) -> Pace {
        self.pace()
    }

    fn tick(&mut self, table_time: f64, sight: Sight) -> Vec<Announcement> {
        if sight.video_ended && self.game().is_automatic() && self.pace() != Pace::Over {
            let is_decided = self.game().is_decided(self.journal.now());
            self.journal.end(if is_decided { EarlyEnd::Decided } else { EarlyEnd::Undecided });
        }
        self.tick(table_time, sight);
        self.take_remarks().iter().filter_map(|remarked| self.game().announcement(&remarked.remark)).collect()
    }

    fn victory(&self) -> Announcement {
        words::victory(&self.game().names(), &self.game().scores(), &self.winners().unwrap_or_default())
    }

    fn press(&mut self, action: Value, viewer: Viewer) -> Result<()> {
        let Ok(common) = CommonAction::deserialize(&action) else {
            let action = serde_json::from_value(action)?;
            if let Viewer::Team { team, member } = viewer {
                ensure!(G::team_of(&action) == Some(team), Objection::NotForThisLink);
                ensure!(self.secret_holder(team) == member, Objection::Secret);
            }
            return self.press(action);
        };
        ensure!(viewer.team().is_none(), Objection::NotForThisLink);
        match common {
            CommonAction::Pause => self.journal.pause(),
            CommonAction::GoOn => self.journal.go_on(),
            CommonAction::End if self.pace() == Pace::Over => {}
            CommonAction::End => self.journal.end(EarlyEnd::Decided),
            CommonAction::Reopen => self.journal.reopen(),
            CommonAction::Undo { step } => self.undo(step)?,
            CommonAction::Redo { step } => self.redo(step)?,
        }
        Ok(())
    }

    fn secret_holder(&self, team: usize) -> usize {
        self.game().secret_holder(team)
    }

    fn view(&self, viewer: Viewer) -> Value {
        let (game, journal, pace) = (self.game(), &self.journal, self.pace());
        let is_hidden = game.hides_scores() && pace != Pace::Over;
        let scores = game.scores().into_iter().enumerate();
        let scores = scores.map(|(player, score)| (!is_hidden || viewer.team() == Some(player)).then_some(score));
        let mut calls = game.calls(viewer, pace == Pace::Over);
        if let Some(team) = viewer.team() {
            calls.retain(|call| call.player == team);
        } else if is_hidden {
            // Everyone saw the latest call, and must be able to overrule it.
            let latest = calls.iter().map(|call| call.number).max();
            calls.retain(|call| Some(call.number) == latest);
        }
        let calls = calls.iter().map(|call| {
            let mut listed = json!(call);
            listed["picture"] = json!(journal.pictures.get(&call.number).filter(|_| call.shows_picture));
            listed
        });
        let step = |entry: &Entry<G::Event>| json!({ "step": entry.number, "text": game.step_words(&entry.event) });
        json!({
            "id": journal.id(),
            "game": G::NAME,
            "started": journal.started,
            "names": game.names(),
            "scores": scores.collect::<Vec<_>>(),
            "calls": calls.collect::<Vec<_>>(),
            "begun": pace != Pace::NotBegun,
            "winners": self.winners(),
            "ended": journal.early_end.is_some(),
            "running": journal.stretch().runs,
            "hold": journal.hold(),
            "filmed": !journal.footage.is_empty(),
            "filmed_twice": !journal.second_footage.is_empty(),
            "trouble": journal.trouble(),
            "undo": game.history().to_undo().map(step),
            "redo": game.history().to_redo().map(step),
            "play": G::view(self, viewer),
        })
    }

    fn summary(&self) -> Summary {
        let (game, winners) = (self.game(), self.winners());
        let names = game.names();
        Summary {
            id: self.journal.id(),
            game: G::NAME,
            started: self.journal.started,
            scores: (winners.is_some() || !game.hides_scores()).then(|| game.scores()),
            over: winners.is_some(),
            winners: winners.into_iter().flatten().map(|winner| names[winner].clone()).collect(),
            names,
        }
    }

    fn public_state(&self) -> Value {
        let summary = self.summary();
        let mut state = json!(summary);
        state["calls"] = json!(summary.scores.map(|_| self.game().scored(summary.over)).unwrap_or_default());
        state
    }

    fn framing(&self) -> Option<Text> {
        G::framing(self)
    }

    fn draft_report(&self, number: usize, viewer: Viewer) -> Result<Draft> {
        let calls = self.game().calls(viewer, self.pace() == Pace::Over);
        let call = calls.into_iter().find(|call| call.number == number).ok_or(Objection::NothingToReport)?;
        ensure!(!call.is_face_down, Objection::FaceDown);
        let frames: Vec<_> = self.journal.frames_of(number).enumerate().map(|(at, it)| (frame_name(at), it)).collect();
        let mut exhibits =
            G::exhibits(self, number).filter(|_| !frames.is_empty()).ok_or(Objection::NothingToReport)?;
        let drawn = self.journal.pictures.get(&number).filter(|name| is_plain_name(name));
        let drawn = drawn.map(|name| ("call.jpg".into(), self.journal.folder.join(name)));
        exhibits.pictures.extend(frames.into_iter().chain(drawn));
        Ok(Draft { game: G::NAME, called: call.text.en, exhibits })
    }

    fn watch(&self) -> Box<dyn Watch> {
        Box::new(Watching::<G> { observer: self.game().observer(true), next_look: f64::MIN })
    }

    fn judge_again(&self) -> Result<Report> {
        G::judge_again(self)?.report(
            &self.game().names(),
            &self.game().scores(),
            self.journal.trouble().map(|it| it.en),
        )
    }
}

/// Work for the thread that owns a game.
pub type Errand = Box<dyn FnOnce(&mut dyn Play) -> Box<dyn Any + Send> + Send>;

/// Sends an errand to that thread, and waits for its result.
pub type Courier<'a> = &'a dyn Fn(Errand) -> Result<Box<dyn Any + Send>>;

/// The observer of whichever game.
pub trait Watch: Any + Send {
    /// Looks at a frame, if a look is due.
    fn look(&mut self, frame: &Frame, home: &Home, courier: Courier) -> Result<()>;
}

pub struct Watching<G: Pairing> {
    pub observer: G::Observer,
    next_look: f64,
}

impl<G: Pairing> Watch for Watching<G> {
    fn look(&mut self, frame: &Frame, home: &Home, mut courier: Courier) -> Result<()> {
        if frame.time < self.next_look {
            return Ok(());
        }
        self.next_look = frame.time + G::LIVE_LOOK_PERIOD;
        look::<G>(frame, &mut self.observer, &mut courier)?;
        self.observer.keep_lessons(home);
        Ok(())
    }
}

impl<G: Pairing> Owner<G> for Courier<'_> {
    fn with<T: Send + 'static>(&mut self, work: impl FnOnce(&mut Session<G>) -> T + Send + 'static) -> Result<T> {
        let result = self(Box::new(|play| Box::new((play as &mut dyn Any).downcast_mut().map(work))))?;
        Ok(result.downcast::<Option<T>>().ok().and_then(|result| *result).ok_or(Objection::OtherGame)?)
    }
}
