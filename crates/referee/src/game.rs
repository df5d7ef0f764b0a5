//! What every game is: one function that decides, and a state that only its effects change.

use crate::{Book, Change, History};

/// Seconds within which two moments are one. Work first seen in the same frame is finished together.
pub(crate) const SAME_MOMENT: f64 = 0.001;
/// The longest name of a player or a team.
pub const MAX_NAME_LETTERS: usize = 40;

/// A game in progress, with all that the referee knows of its table.
pub trait Game: Sized {
    /// What the log holds.
    type Event;
    /// The fold over those events.
    type Book: Book<Event = Self::Event>;
    /// What a button asks. It names what it is about, so one that comes late or twice does nothing.
    type Action;
    /// What vision reports.
    type Observation;
    /// Something to bear in mind that is not worth logging, such as where the boards lie just now.
    type Note;
    /// Something to tell the players.
    type Remark;
    /// Why an action or a set-up is not allowed.
    type Refusal;
    /// What vision should look at.
    type Request;

    /// The one place where anything is decided. Only an action can be refused.
    fn decide(&self, now: Now, input: Input<Self>) -> Result<Vec<Effect<Self>>, Self::Refusal>;
    /// Folds in a line of the log, new or old. It never refuses, so a stricter rule shuts out no old game.
    fn apply(&mut self, change: Change<Self::Event>);
    /// Bears a note in mind.
    fn note(&mut self, note: Self::Note);
    /// What vision should look at next.
    fn wants(&self, time: f64) -> Self::Request;

    /// The events so far.
    fn history(&self) -> &History<Self::Book>;
    /// What the game's clock should be doing.
    fn pace(&self, time: f64) -> Pace;
    /// Of each player or team.
    fn scores(&self) -> Vec<i32>;
    /// Whether the winners are known, if a recording stops here.
    fn is_decided(&self, time: f64) -> bool {
        self.pace(time) == Pace::Over
    }
    /// Who wins if the game ends as it stands.
    fn leaders(&self) -> Vec<usize>;
}

/// The circumstances of a decision.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// Seconds on the game's clock.
    pub time: f64,
    /// Whether the camera has a picture.
    pub has_picture: bool,
}

/// All that can reach a game.
pub enum Input<G: Game> {
    /// What vision saw, with the game time at which it was first in view.
    Seen(f64, G::Observation),
    /// A button was pressed.
    Action(G::Action),
    /// Time has passed, or something else has happened that may have consequences.
    Tick,
}

/// What comes of an input.
pub enum Effect<G: Game> {
    /// Log that this happened at this game time.
    Record(f64, G::Event),
    /// Bear this in mind.
    Note(G::Note),
    /// Tell the players, once all before it is in the log.
    Say(G::Remark),
}

/// What the game's clock should be doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Nobody has started yet.
    NotBegun,
    /// Players are racing, so the log keeps track of the time.
    Racing,
    /// Between rounds.
    Resting,
    /// The players are deciding something. A video that stands in for the camera waits for them.
    Deciding,
    /// The game has its winners.
    Over,
}

/// A name may hold anything that can be shown.
pub(crate) fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_LETTERS).contains(&name.trim().chars().count()) && !name.contains(char::is_control)
}

pub(crate) fn require<Refusal>(is_allowed: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(refusal) }
}

/// The indices of the highest scores.
pub(crate) fn leaders(scores: &[i32]) -> Vec<usize> {
    let best = scores.iter().max();
    (0..scores.len()).filter(|&index| Some(&scores[index]) == best).collect()
}

/// Plays inputs to a game as the engine does, for the tests of each game's rules.
#[cfg(test)]
pub(crate) struct Trial<G: Game> {
    pub game: G,
    pub now: Now,
    pub said: Vec<G::Remark>,
    pub log: Vec<Change<G::Event>>,
}

#[cfg(test)]
impl<G: Game<Event: Clone>> Trial<G> {
    pub fn new(game: G) -> Self {
        Self { game, now: Now { time: 0.0, has_picture: true }, said: Vec::new(), log: Vec::new() }
    }

    pub fn change(&mut self, change: Change<G::Event>) {
        self.log.push(change.clone());
        self.game.apply(change);
    }

    fn step(&mut self, input: Input<G>) -> Result<bool, G::Refusal> {
        let effects = self.game.decide(self.now, input)?;
        let has_effects = !effects.is_empty();
        for effect in effects {
            match effect {
                Effect::Record(time, event) => {
                    self.change(Change::Add(crate::Entry { number: self.game.history().next_number(), time, event }));
                }
                Effect::Note(note) => self.game.note(note),
                Effect::Say(remark) => self.said.push(remark),
            }
        }
        Ok(has_effects)
    }

    pub fn wait_until(&mut self, time: f64) {
        self.now.time = self.now.time.max(time);
        assert!((0..16).any(|_| self.step(Input::Tick).is_ok_and(|has_effects| !has_effects)), "ticks never settle");
    }

    pub fn press(&mut self, action: G::Action) -> Result<(), G::Refusal> {
        self.now.time += 2.0 * SAME_MOMENT;
        self.step(Input::Action(action))?;
        self.wait_until(self.now.time);
        Ok(())
    }

    pub fn see(&mut self, time: f64, observation: G::Observation) {
        self.now.time = self.now.time.max(time);
        assert!(self.step(Input::Seen(time, observation)).is_ok());
        self.wait_until(time);
    }
}
