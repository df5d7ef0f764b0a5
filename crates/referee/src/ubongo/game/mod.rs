//! A game of Ubongo: rounds, the hourglass and gems. Players are numbered in the order in which they sit, each to the
//! left of the one before.

mod round;
#[cfg(test)]
mod tests;

pub use round::{Award, Round};

use crate::history::{Refusal, Rules, leaders, require};

const MOST_PLAYERS: usize = 4;
const ROUNDS: usize = 7;
const MIXED_ROUNDS: usize = 6;

/// What is agreed before the first round.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// From 1, which is the solo game, to 4.
    pub players: usize,
    /// Seconds in one turn of the hourglass. `None` is the box's own hourglass, ended by [`Event::SandRanOut`].
    pub hourglass: Option<f64>,
    /// Adults play the original Ubongo beside the children, with a die roll in each of 6 rounds.
    pub mixed: bool,
    /// The first round's starting player.
    pub oldest: usize,
    /// For each player, the seconds that they may go on after the sand has run out.
    pub extra_time: [f64; MOST_PLAYERS],
}

impl Settings {
    /// The plain game.
    pub fn new(players: usize, hourglass: Option<f64>) -> Self {
        Self { players, hourglass, mixed: false, oldest: 0, extra_time: [0.0; MOST_PLAYERS] }
    }

    /// How many rounds a game has.
    pub fn rounds(&self) -> usize {
        if self.mixed { MIXED_ROUNDS } else { ROUNDS }
    }
}

/// What can happen. An event belongs to the last round that started by its time, so a verdict may come late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The hourglass is turned for a new round. That ends the round before.
    RoundStarted,
    /// This player's finished board was first in view, or they claimed it.
    Finished(usize),
    /// The players agree that this player finished, whatever the camera or the hourglass says.
    Awarded(usize),
    /// This player's finish is overruled. Those behind move up, and the player may finish again.
    Struck(usize),
    /// The current turn of the hourglass is over: the box's sand ran out, or the players cut it short.
    SandRanOut,
}

/// The state of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    settings: Settings,
    rounds: Vec<Round>,
}

impl Game {
    /// A game before its first round.
    pub fn new(settings: Settings) -> Result<Self, Refusal> {
        require((1..=MOST_PLAYERS).contains(&settings.players), "Ubongo is for 1 to 4 players")?;
        require(settings.oldest < settings.players, "the oldest player is not in the game")?;
        let sand_runs = settings.hourglass.is_none_or(|seconds| seconds.is_finite() && seconds > 0.0);
        require(sand_runs, "the hourglass must run for more than 0 seconds")?;
        let is_duration = |seconds: &f64| seconds.is_finite() && *seconds >= 0.0;
        require(settings.extra_time.iter().all(is_duration), "extra time must be 0 seconds or more")?;
        Ok(Self { settings, rounds: Vec::new() })
    }

    /// What was agreed.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The rounds so far, the current one last.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// Who turns the hourglass in a round, counted from 1.
    pub fn starting_player(&self, round: usize) -> usize {
        (self.settings.oldest + round.saturating_sub(1)) % self.settings.players
    }

    /// Every finish that took gems, in order of time.
    pub fn awards(&self) -> Vec<Award> {
        self.rounds.iter().flat_map(Round::awards).collect()
    }

    /// Each player's gems.
    pub fn scores(&self) -> Vec<u32> {
        let mut scores = vec![0; self.settings.players];
        for award in self.awards() {
            scores[award.player] += award.gems;
        }
        scores
    }

    /// The players with the most gems, who are the winners once the game is over.
    pub fn leaders(&self) -> Vec<usize> {
        leaders(&self.scores())
    }

    /// Whether the last round has ended by `now`.
    pub fn is_over(&self, now: f64) -> bool {
        self.rounds.len() == self.settings.rounds() && self.rounds.last().is_some_and(|round| round.is_over(now))
    }

    fn start_round(&mut self, time: f64) -> Result<(), Refusal> {
        require(self.rounds.len() < self.settings.rounds(), "the last round has been played")?;
        if let Some(last) = self.rounds.last_mut() {
            require(time > last.started(), "a round must start after the one before")?;
            last.close(time);
        }
        self.rounds.push(Round::new(self.rounds.len() + 1, time, self.settings.clone()));
        Ok(())
    }

    fn round_at(&mut self, time: f64) -> Result<&mut Round, Refusal> {
        self.rounds.iter_mut().rfind(|round| round.started() <= time).ok_or(Refusal::new("no round has started"))
    }
}

impl Rules for Game {
    type Event = Event;

    fn apply(&mut self, time: f64, event: &Event) -> Result<(), Refusal> {
        require(time.is_finite(), "the time is not a number")?;
        match *event {
            Event::RoundStarted => self.start_round(time),
            Event::Finished(player) => self.round_at(time)?.finish(player, time, false),
            Event::Awarded(player) => self.round_at(time)?.finish(player, time, true),
            Event::Struck(player) => self.round_at(time)?.strike(player),
            Event::SandRanOut => self.round_at(time)?.end_turn(time),
        }
    }
}
