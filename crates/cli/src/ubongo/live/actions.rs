//! What the buttons of an Ubongo game do.

use anyhow::{Result, ensure};
use rand::Rng;
use serde::Deserialize;
use tableref_referee::ubongo::game::Event;
use tableref_vision::ubongo::BoardState;

use super::{Logged, Phase, Ubongo, seating};
use crate::live::{Journal, Spot, Tone};
use crate::ubongo::DIE_FACES;

const COUNTDOWN_SECONDS: f64 = 3.0;
/// Seconds after a claim by which the camera has seen the board as it was left.
const CLAIM_CHECKED_AFTER: f64 = 1.0;
/// Seconds that a claim waits for a hand to leave the board.
const CLAIM_LAPSES_AFTER: f64 = 6.0;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    StartRound,
    TimeUp,
    /// The players' own word that someone finished: now, or at an earlier time.
    Award {
        player: usize,
        time: Option<f64>,
    },
    Claim {
        player: usize,
    },
    Strike {
        player: usize,
        time: f64,
    },
    Undo,
    RollDie,
    SetDie {
        roll: Option<u8>,
    },
    Seat {
        player: usize,
        at: Spot,
    },
}

impl Ubongo {
    pub(super) fn perform(&mut self, action: Action, journal: &mut Journal) -> Result<()> {
        let now = journal.now();
        match action {
            Action::StartRound => {
                ensure!(Phase::of(self.game(), now) == Phase::Ready, "Finish this round first.");
                journal.go_on();
                self.start_round(journal, now + COUNTDOWN_SECONDS)
            }
            Action::TimeUp => {
                ensure!(Phase::of(self.game(), now).is_racing(), "The hourglass is not running.");
                journal.record(self, now, &Logged::SandRanOut, None)
            }
            Action::Award { player, time: None } => {
                ensure!(!matches!(Phase::of(self.game(), now), Phase::Countdown(_)), "Wait for the countdown.");
                let time = journal.next_moment();
                self.call(journal, time, player, &Logged::Awarded { player }, journal.keep_view())
            }
            Action::Award { player, time: Some(time) } => {
                ensure!(time <= now, "The game has not got that far.");
                journal.record(self, time, &Logged::Awarded { player }, None)
            }
            Action::Claim { player } => self.claim(journal, player),
            Action::Strike { player, time } => {
                journal.record(self, time, &Logged::Struck { player }, None)?;
                self.boards[player].doubt_finish();
                Ok(())
            }
            Action::Undo => {
                let undone = self.ledger.standing().next_back().map(|(event, _)| *event);
                journal.record(self, now, &Logged::Undo, None)?;
                if let Some(Event::Finished(player) | Event::Awarded(player)) = undone {
                    self.boards[player].doubt_finish();
                }
                Ok(())
            }
            Action::RollDie => self.set_die(journal, Some(rand::rng().random_range(1..=6))),
            Action::SetDie { roll } => self.set_die(journal, roll),
            Action::Seat { player, at } => self.seat(journal, player, at),
        }
    }

    pub(super) fn start_round(&mut self, journal: &mut Journal, time: f64) -> Result<()> {
        journal.record(self, time, &Logged::RoundStarted, None)?;
        for board in &mut self.boards {
            (board.new_since, board.claimed_at) = (None, None);
        }
        Ok(())
    }

    fn set_die(&mut self, journal: &mut Journal, roll: Option<u8>) -> Result<()> {
        let now = journal.now();
        let round = self.round_in_hand(now);
        journal.record(self, now, &Logged::Die { round, roll }, None)?;
        if let Some(roll) = roll {
            journal.announce(Tone::Plain, None, format!("The die shows the {}.", DIE_FACES[usize::from(roll) - 1]));
        }
        Ok(())
    }

    /// Whoever had the tapped seat gets this player's old one.
    fn seat(&mut self, journal: &mut Journal, player: usize, at: Spot) -> Result<()> {
        let tapped = seating::nearest(&self.seen.candidates(), at);
        let (ousted, old) = (tapped.and_then(|place| self.seating.player_at(place.id)), self.seating.spot(player));
        let at = Some(tapped.map_or(at, |place| place.spot));
        journal.record(self, journal.now(), &Logged::Seat { player, at }, None)?;
        if let Some(other) = ousted.filter(|&other| other != player) {
            journal.record(self, journal.now(), &Logged::Seat { player: other, at: old }, None)?;
        }
        self.seating.update(&self.seen.candidates());
        Ok(())
    }

    fn claim(&mut self, journal: &mut Journal, player: usize) -> Result<()> {
        self.check_player(player)?;
        let now = journal.next_moment();
        ensure!(Phase::of(self.game(), now).is_racing(), "The hourglass is not running.");
        if journal.sight.picture.is_none() {
            return self.call(journal, now, player, &Logged::Claimed { player }, None);
        }
        self.boards[player].claimed_at.get_or_insert(now);
        Ok(())
    }

    /// A claim counts from its key once the camera agrees, and lapses at no cost if it does not.
    pub(super) fn settle_claims(&mut self, journal: &mut Journal) {
        let started = self.game().rounds().last().map_or(f64::INFINITY, |round| round.started());
        for player in 0..self.boards.len() {
            let Some(claimed_at) = self.boards[player].claimed_at else { continue };
            let (waited, name) = (journal.now() - claimed_at, self.name(player));
            let is_unfinished = self.place_of(player).is_some_and(|place| {
                matches!(place.state, BoardState::Empty | BoardState::InProgress | BoardState::Rejected)
            });
            if self.boards[player].finished_at.is_some_and(|time| time >= started) && !is_unfinished {
                // The rules refuse a claim that came too late, or twice.
                self.call(journal, claimed_at, player, &Logged::Finished { player }, journal.keep_view()).ok();
            } else if is_unfinished && waited > CLAIM_CHECKED_AFTER {
                journal.announce(Tone::Warn, Some(player), format!("Not yet, {name}."));
            } else if waited > CLAIM_LAPSES_AFTER {
                journal.announce(Tone::Warn, Some(player), format!("I cannot see your board, {name}."));
            } else {
                continue;
            }
            self.boards[player].claimed_at = None;
        }
    }
}
