//! A game's state is a fold over an append-only list of entries, in which an undo is one more entry.

/// Seconds within which two moments are one. Work first seen in the same frame is finished together.
pub(crate) const SAME_MOMENT: f64 = 0.001;

/// Why the rules do not allow an event or a setting, in words for the players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(&'static str);

impl Refusal {
    pub(crate) fn new(reason: &'static str) -> Self {
        Self(reason)
    }
}

/// Refuses for `reason` unless `allowed`.
pub(crate) fn require(allowed: bool, reason: &'static str) -> Result<(), Refusal> {
    if allowed { Ok(()) } else { Err(Refusal(reason)) }
}

/// The state of a game, which only events change.
pub trait Rules: Clone {
    /// What can happen in the game.
    type Event;

    /// Applies what happened at `time`, in seconds on the game's clock. A refused event changes nothing.
    fn apply(&mut self, time: f64, event: &Self::Event) -> Result<(), Refusal>;
}

/// One line of a game's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry<Event> {
    /// Something happened at this second of the game's clock.
    Event(f64, Event),
    /// Takes back the latest event that still stands.
    Undo,
}

/// A game that can take events back.
#[derive(Clone, Debug)]
pub struct History<Game: Rules> {
    start: Game,
    standing: Vec<(f64, Game::Event)>,
    game: Game,
}

impl<Game: Rules> History<Game> {
    /// An empty history.
    pub fn new(start: Game) -> Self {
        Self { game: start.clone(), start, standing: Vec::new() }
    }

    /// The state after every event that stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The events that have not been taken back, with their times, oldest first.
    pub fn standing(&self) -> &[(f64, Game::Event)] {
        &self.standing
    }

    /// Folds in one more entry. A refused entry changes nothing.
    pub fn add(&mut self, entry: Entry<Game::Event>) -> Result<(), Refusal> {
        match entry {
            Entry::Event(time, event) => {
                self.game.apply(time, &event)?;
                self.standing.push((time, event));
            }
            Entry::Undo => {
                require(self.standing.pop().is_some(), "there is nothing to undo")?;
                self.game = self.start.clone();
                for (time, event) in &self.standing {
                    self.game.apply(*time, event).expect("the same events were allowed in the same order");
                }
            }
        }
        Ok(())
    }
}

/// The indices of the highest scores.
pub(crate) fn leaders<Score: Ord>(scores: &[Score]) -> Vec<usize> {
    let best = scores.iter().max();
    (0..scores.len()).filter(|&index| Some(&scores[index]) == best).collect()
}
