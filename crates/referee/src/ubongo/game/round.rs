//! One round. It stores only who finished when; the hourglass's turns and the gems follow from that, so they stay
//! right when a verdict comes late or is overruled.

use super::Settings;
use crate::history::{Refusal, SAME_MOMENT, require};

/// A finish that took gems.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Award {
    /// Counted from 1.
    pub round: usize,
    /// Who finished.
    pub player: usize,
    /// When, on the game's clock.
    pub time: f64,
    /// How many gems they take.
    pub gems: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Finish {
    player: usize,
    time: f64,
    /// The players ruled that it counts.
    ruled: bool,
}

/// One round of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    number: usize,
    started: f64,
    settings: Settings,
    /// In order of time.
    finishes: Vec<Finish>,
    /// When a player ended the first and the second turn of the hourglass.
    called_ends: [Option<f64>; 2],
    /// When the next round started.
    closed: f64,
}

impl Round {
    pub(super) fn new(number: usize, started: f64, settings: Settings) -> Self {
        Self { number, started, settings, finishes: Vec::new(), called_ends: [None; 2], closed: f64::INFINITY }
    }

    /// Counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// When the hourglass was first turned.
    pub fn started(&self) -> f64 {
        self.started
    }

    /// Whether the hourglass has been turned again by `now`, because nobody finished in its first turn.
    pub fn in_second_turn(&self, now: f64) -> bool {
        now > self.first_turn_end() && self.has_second_turn()
    }

    /// When the turn that runs at `now` ends, or the last turn ended. Infinite while the box's hourglass runs.
    pub fn turn_end(&self, now: f64) -> f64 {
        if self.in_second_turn(now) { self.sand_end() } else { self.first_turn_end() }
    }

    /// The last moment at which a player can finish, as things stand.
    pub fn deadline(&self, player: usize) -> f64 {
        (self.sand_end() + self.settings.extra_time.get(player).unwrap_or(&0.0)).min(self.closed)
    }

    /// Whether a player has taken gems in this round.
    pub fn has_finished(&self, player: usize) -> bool {
        self.counted().any(|finish| finish.player == player)
    }

    /// Whether everyone has finished or run out of time by `now`.
    pub fn is_over(&self, now: f64) -> bool {
        (0..self.settings.players).all(|player| self.has_finished(player) || now >= self.deadline(player))
    }

    /// The finishes that took gems, in order of time. Those who finish together take the same, and skip a place.
    pub fn awards(&self) -> Vec<Award> {
        let award = |finish: &Finish| {
            let ahead = self.counted().filter(|other| other.time < finish.time - SAME_MOMENT).count();
            let gems = (self.settings.players - ahead) as u32;
            Award { round: self.number, player: finish.player, time: finish.time, gems }
        };
        self.counted().map(award).collect()
    }

    pub(super) fn close(&mut self, time: f64) {
        self.closed = time;
    }

    pub(super) fn finish(&mut self, player: usize, time: f64, ruled: bool) -> Result<(), Refusal> {
        require(player < self.settings.players, "there is no such player")?;
        require(!self.has_finished(player), "this player has already finished the round")?;
        require(ruled || time <= self.deadline(player), "the sand has run out")?;
        self.finishes.retain(|finish| finish.player != player);
        let place = self.finishes.partition_point(|finish| finish.time <= time);
        self.finishes.insert(place, Finish { player, time, ruled });
        Ok(())
    }

    pub(super) fn strike(&mut self, player: usize) -> Result<(), Refusal> {
        require(self.has_finished(player), "this player has not finished the round")?;
        self.finishes.retain(|finish| finish.player != player);
        Ok(())
    }

    pub(super) fn end_turn(&mut self, time: f64) -> Result<(), Refusal> {
        require(time < self.sand_end() && !self.is_over(time), "the sand has already run out")?;
        let turn = usize::from(time >= self.first_turn_end());
        self.called_ends[turn] = Some(time);
        Ok(())
    }

    fn counted(&self) -> impl Iterator<Item = &Finish> {
        self.finishes.iter().filter(|finish| finish.ruled || finish.time <= self.deadline(finish.player))
    }

    fn has_second_turn(&self) -> bool {
        self.settings.players > 1 && self.finishes.first().is_none_or(|first| first.time > self.first_turn_end())
    }

    fn first_turn_end(&self) -> f64 {
        self.end_of_turn(0, self.started)
    }

    fn sand_end(&self) -> f64 {
        if self.has_second_turn() { self.end_of_turn(1, self.first_turn_end()) } else { self.first_turn_end() }
    }

    fn end_of_turn(&self, turn: usize, from: f64) -> f64 {
        self.called_ends[turn].unwrap_or(from + self.settings.hourglass.unwrap_or(f64::INFINITY))
    }
}
