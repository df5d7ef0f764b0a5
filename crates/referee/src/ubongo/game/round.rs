//! One round. It stores only who finished when; the hourglass's turns and the gems follow from that, so they stay
//! right when a verdict comes late or is overruled.

use super::{MAX_PLAYERS, Setup};
use crate::game::SAME_MOMENT;

/// What a round's timing and gems depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Terms {
    pub players: usize,
    pub hourglass: Option<f64>,
    extra_time: [f64; MAX_PLAYERS],
}

impl Terms {
    pub fn of(setup: &Setup) -> Self {
        let extra_time = std::array::from_fn(|player| setup.players.get(player).map_or(0.0, |it| it.extra_time));
        Self { players: setup.players.len(), hourglass: setup.hourglass, extra_time }
    }
}

/// Why a finish does or does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The camera saw it.
    Seen,
    /// The player pressed their key, with no camera to check.
    Claimed,
    /// The players awarded it, or restored it.
    Awarded,
    /// The players struck it.
    Struck,
    /// A later correction has left it after the sand ran out.
    OutOfTime,
}

/// A finish, whether or not it took gems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    /// The entry that first made it.
    pub number: usize,
    /// Counted from 1.
    pub round: usize,
    /// Who finished.
    pub player: usize,
    /// When, on the game's clock.
    pub time: f64,
    /// How many gems they take.
    pub gems: i32,
    /// Why.
    pub reason: Reason,
}

/// One round of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    /// Counted from 1.
    pub number: usize,
    /// When the hourglass was first turned.
    pub started: f64,
    pub(super) terms: Terms,
    /// When the next round started.
    pub(super) closed: f64,
    /// In order of time, and at most one for each player. Their gems are worked out when asked for.
    finishes: Vec<Call>,
    struck: Vec<Call>,
    /// When a player ended the first and the second turn of the hourglass.
    called_ends: [Option<f64>; 2],
}

impl Round {
    pub(super) fn new(number: usize, started: f64, terms: Terms) -> Self {
        let (finishes, struck, called_ends) = Default::default();
        Self { number, started, terms, closed: f64::INFINITY, finishes, struck, called_ends }
    }

    /// Whether the hourglass has been turned again by `now`, because nobody finished in its first turn.
    pub fn in_second_turn(&self, now: f64) -> bool {
        now > self.first_turn_end() && self.has_second_turn()
    }

    /// When the turn that runs at `now` began.
    pub fn turn_start(&self, now: f64) -> f64 {
        if self.in_second_turn(now) { self.first_turn_end() } else { self.started }
    }

    /// When the turn that runs at `now` ends, or the last turn ended. Infinite while the box's hourglass runs.
    pub fn turn_end(&self, now: f64) -> f64 {
        if self.in_second_turn(now) { self.sand_end() } else { self.first_turn_end() }
    }

    /// The last moment at which a player can finish, as things stand.
    pub fn deadline(&self, player: usize) -> f64 {
        (self.sand_end() + self.terms.extra_time.get(player).unwrap_or(&0.0)).min(self.closed)
    }

    /// Whether a player has taken gems in this round.
    pub fn has_finished(&self, player: usize) -> bool {
        self.counted().any(|finish| finish.player == player)
    }

    /// Whether everyone has finished or run out of time by `now`.
    pub fn is_over(&self, now: f64) -> bool {
        (0..self.terms.players).all(|player| self.has_finished(player) || now >= self.deadline(player))
    }

    /// The finishes that took gems, in order of time. Those who finish together take the same, and skip a place.
    pub fn awards(&self) -> impl Iterator<Item = Call> {
        self.counted().map(|finish| {
            let ahead = self.counted().filter(|other| other.time < finish.time - SAME_MOMENT).count();
            Call { gems: (self.terms.players - ahead) as i32, ..*finish }
        })
    }

    /// The awards, and then the finishes that took nothing.
    pub(super) fn calls(&self) -> impl Iterator<Item = Call> {
        let late = self.finishes.iter().filter(|finish| !self.counts(finish));
        let late = late.map(|finish| Call { reason: Reason::OutOfTime, ..*finish });
        self.awards().chain(late).chain(self.struck.iter().copied())
    }

    /// A finish at the very time of one that was struck or out of time is that one, restored.
    pub(super) fn finish(&mut self, number: usize, player: usize, time: f64, reason: Reason) {
        if player >= self.terms.players || self.has_finished(player) {
            return;
        }
        let is_same = |call: &Call| call.player == player && call.time == time;
        let struck = self.struck.iter().rposition(is_same).map(|index| self.struck.remove(index));
        let earlier = struck.or(self.finishes.iter().copied().find(is_same));
        let number = earlier.map_or(number, |call| call.number);
        self.finishes.retain(|finish| finish.player != player);
        let place = self.finishes.partition_point(|finish| finish.time <= time);
        self.finishes.insert(place, Call { number, round: self.number, player, time, gems: 0, reason });
    }

    pub(super) fn strike(&mut self, player: usize) {
        let struck = self.finishes.extract_if(.., |finish| finish.player == player);
        self.struck.extend(struck.map(|finish| Call { reason: Reason::Struck, ..finish }));
    }

    pub(super) fn end_turn(&mut self, time: f64) {
        let turn = usize::from(time >= self.first_turn_end());
        self.called_ends[turn] = Some(time);
    }

    fn counts(&self, finish: &Call) -> bool {
        finish.reason == Reason::Awarded || finish.time <= self.deadline(finish.player)
    }

    fn counted(&self) -> impl Iterator<Item = &Call> {
        self.finishes.iter().filter(|finish| self.counts(finish))
    }

    fn has_second_turn(&self) -> bool {
        self.terms.players > 1 && self.finishes.first().is_none_or(|first| first.time > self.first_turn_end())
    }

    fn first_turn_end(&self) -> f64 {
        self.end_of_turn(0, self.started)
    }

    fn sand_end(&self) -> f64 {
        if self.has_second_turn() { self.end_of_turn(1, self.first_turn_end()) } else { self.first_turn_end() }
    }

    fn end_of_turn(&self, turn: usize, from: f64) -> f64 {
        self.called_ends[turn].unwrap_or(from + self.terms.hourglass.unwrap_or(f64::INFINITY))
    }
}
