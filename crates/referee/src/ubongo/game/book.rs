//! The fold over a game's events: rounds, rolls, seats and corrections.

use std::collections::BTreeMap;

use serde::Serialize;

use super::round::Terms;
use super::{Call, Correction, Event, MAX_PLAYERS, Reason, Round, Setup};
use crate::{Book, Entry, Spot, Step};

/// Seconds. A finish is reported a moment after it is first in view, so the round's end is called that much later.
const GRACE: f64 = 0.4;

/// Where a game stands at a moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "name", content = "count", rename_all = "kebab-case")]
pub enum Phase {
    /// Before the first round, or between two.
    Ready,
    /// Seconds to go.
    Countdown(u8),
    /// The sand runs.
    FirstTurn,
    /// It runs again, since nobody finished.
    SecondTurn,
    /// The sand has run out, but not for every player.
    ExtraTime,
    /// The last round has ended.
    Over,
}

impl Phase {
    /// Whether anyone can still finish.
    pub fn is_racing(self) -> bool {
        matches!(self, Self::FirstTurn | Self::SecondTurn | Self::ExtraTime)
    }
}

/// All that the log says of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorebook {
    terms: Terms,
    rounds_to_play: usize,
    /// The current one comes last.
    pub rounds: Vec<Round>,
    /// Each round's roll, where it is known.
    pub dice: BTreeMap<usize, u8>,
    /// Where each player sits, once that is known.
    pub seats: Vec<Option<Spot>>,
    /// Each player's latest, with its round set, and with the number of its entry.
    pub(super) corrections: BTreeMap<usize, (usize, Correction)>,
}

impl Scorebook {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            terms: Terms::of(setup),
            rounds_to_play: setup.rounds(),
            rounds: Vec::new(),
            dice: BTreeMap::new(),
            seats: vec![None; setup.players.len()],
            corrections: BTreeMap::new(),
        }
    }

    /// How many play.
    pub fn players(&self) -> usize {
        self.terms.players
    }

    /// Every finish in order of time, those that took nothing too.
    pub fn calls(&self) -> Vec<Call> {
        let mut calls: Vec<_> = self.rounds.iter().flat_map(Round::calls).collect();
        calls.sort_by(|one, other| one.time.total_cmp(&other.time));
        calls
    }

    /// Each player's gems.
    pub fn scores(&self) -> Vec<i32> {
        let mut scores = vec![0; self.players()];
        for award in self.rounds.iter().flat_map(Round::awards) {
            scores[award.player] += award.gems;
        }
        scores
    }

    /// The last round that had started by a time.
    pub fn round_at(&self, time: f64) -> Option<&Round> {
        self.rounds.iter().rfind(|round| round.started <= time)
    }

    /// Whether the last round has started.
    pub fn is_in_last_round(&self) -> bool {
        self.rounds.len() >= self.rounds_to_play
    }

    /// The round that is being played, or else the one to come.
    pub fn round_in_hand(&self, now: f64) -> usize {
        self.rounds.len() + usize::from(self.phase(now) == Phase::Ready)
    }

    /// Where the game stands.
    pub fn phase(&self, now: f64) -> Phase {
        let Some(round) = self.rounds.last() else { return Phase::Ready };
        // No verdict can be outstanding when the players end a turn, since they have seen the boards themselves.
        let settled = if self.terms.hourglass.is_some() { now - GRACE } else { now };
        match () {
            () if now < round.started => Phase::Countdown((round.started - now).ceil() as u8),
            () if round.is_over(settled) && self.is_in_last_round() => Phase::Over,
            () if round.is_over(settled) => Phase::Ready,
            () if settled > round.turn_end(settled) => Phase::ExtraTime,
            () if round.in_second_turn(settled) => Phase::SecondTurn,
            () => Phase::FirstTurn,
        }
    }

    fn change_round(&mut self, time: f64, change: impl FnOnce(&mut Round)) {
        if let Some(round) = self.rounds.iter_mut().rfind(|round| round.started <= time) {
            change(round);
        }
    }

    fn start_round(&mut self, time: f64) {
        if !self.is_in_last_round() {
            self.rounds.push(Round::new(self.rounds.len() + 1, time, self.terms));
            self.move_start(time);
        }
    }

    fn move_start(&mut self, time: f64) {
        let mut latest_first = self.rounds.iter_mut().rev();
        if let Some(round) = latest_first.next() {
            round.started = time;
        }
        if let Some(before) = latest_first.next() {
            before.closed = time;
        }
    }
}

impl Book for Scorebook {
    type Event = Event;

    fn enter(&mut self, &Entry { number, time, ref event }: &Entry<Event>) {
        let mut finish = |player, reason| self.change_round(time, |round| round.finish(number, player, time, reason));
        match *event {
            Event::Finished { player } => finish(player, Reason::Seen),
            Event::Claimed { player } => finish(player, Reason::Claimed),
            Event::Awarded { player } => finish(player, Reason::Awarded),
            Event::Struck { player } => self.change_round(time, |round| round.strike(player)),
            Event::SandRanOut => self.change_round(time, |round| round.end_turn(time)),
            Event::RoundStarted => self.start_round(time),
            Event::RoundMoved => self.move_start(time),
            Event::Joined { at } if self.players() < MAX_PLAYERS => {
                self.terms.players += 1;
                self.seats.push(Some(at));
                self.rounds.iter_mut().for_each(|round| round.terms = self.terms);
            }
            Event::Die { round, roll } => {
                self.dice.remove(&round);
                self.dice.extend(roll.filter(|roll| (1..=6).contains(roll)).map(|roll| (round, roll)));
            }
            Event::Seat { player, at } if player < self.players() => self.seats[player] = at,
            Event::SeatsChanged { ref seats } if seats.len() == self.players() => self.seats.clone_from(seats),
            Event::Corrected(ref correction) => {
                let round = correction.round.or_else(|| Some(self.round_in_hand(time)));
                self.corrections.insert(correction.player, (number, Correction { round, ..correction.clone() }));
            }
            Event::Joined { .. } | Event::Seat { .. } | Event::SeatsChanged { .. } => {}
        }
    }

    fn step(event: &Event) -> Step {
        match event {
            Event::Joined { .. } | Event::RoundMoved | Event::Seat { .. } => Step::Unseen,
            Event::Die { .. } | Event::SeatsChanged { .. } | Event::Corrected(_) => Step::Setting,
            _ => Step::Move,
        }
    }
}
