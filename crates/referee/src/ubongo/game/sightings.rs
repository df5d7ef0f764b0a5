//! From what vision sees to calls, and to the start of a round.

use super::{Attempt, Boards, Correction, Effects, Event, Note, Progress, Remark, Ubongo};
use crate::Effect::{self, Record, Say};
use crate::{Now, Spot};

/// Seconds before one player is told "hands off" again.
const HANDS_OFF_EVERY: f64 = 4.0;

/// What vision reports.
#[derive(Clone, Debug)]
pub enum Observation {
    /// The boards in the latest frame. It comes before that frame's other observations.
    Boards(Boards),
    /// Something happened at the place of this id.
    At(usize, Sighted),
    /// This player's board, which was tapped in, lies here and is now watched, or it cannot be found.
    Placed(usize, Option<Spot>),
}

/// What can happen at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighted {
    /// Another puzzle lies there.
    NewBoard,
    /// The board is covered rightly.
    Finished,
    /// All tiles are on the board, wrongly.
    Rejected,
    /// A hand rests on an area of which all that shows is covered.
    HandResting,
    /// The tiles on a doubted board have changed.
    Changed,
}

/// What vision should look at.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Which printed row counts.
    pub die: Option<u8>,
    /// Places at which somebody is known to play, although no tile may lie there yet.
    pub seats: Vec<usize>,
    /// Places whose finish was overruled.
    pub doubted: Vec<usize>,
    /// This round's boards that were tapped in.
    pub tapped: Vec<Tapped>,
}

/// A board that was tapped in, and where to look for it.
#[derive(Clone, Debug)]
pub struct Tapped {
    /// Its entry.
    pub number: usize,
    /// What the players said.
    pub correction: Correction,
    /// Where its player's board is watched, if it is.
    pub place: Option<usize>,
    /// Where its player sits, if that is known.
    pub near: Option<Spot>,
}

impl Ubongo {
    pub(super) fn request(&self, now: f64) -> Request {
        let place = |player| self.place_of(player).map(|place| place.id);
        let tapped = |player| {
            let (number, correction) = self.correction(player, now)?.clone();
            let near = self.seat(player).map(|seat| seat.spot).or(self.book().seats[player]);
            Some(Tapped { number, correction, place: place(player), near })
        };
        Request {
            die: self.die(now),
            seats: self.players().filter(|&player| self.book().seats[player].is_some()).filter_map(place).collect(),
            doubted: self.players().filter(|&player| self.attempts[player].is_doubted).filter_map(place).collect(),
            tapped: self.players().filter_map(tapped).collect(),
        }
    }

    pub(super) fn on_observation(&self, now: Now, time: f64, observation: Observation) -> Effects {
        match observation {
            Observation::Boards(boards) if boards == self.boards => Vec::new(),
            Observation::Boards(boards) => vec![Effect::Note(Note::Boards(boards))],
            Observation::Placed(player, None) => vec![Say(Remark::CorrectionUnwatched { player })],
            Observation::Placed(player, at) => vec![Record(now.time, Event::Seat { player, at })],
            Observation::At(place, sighted) => {
                let Some(player) = self.player_at(place) else { return Vec::new() };
                match sighted {
                    Sighted::NewBoard => self.on_new_board(time, player),
                    Sighted::Finished => self.on_finish(time, player),
                    Sighted::Rejected => vec![Say(Remark::Rejected { player })],
                    Sighted::HandResting => self.on_resting_hand(now.time, time, player),
                    Sighted::Changed => vec![self.revise(player, |attempt| attempt.is_doubted = false)],
                }
            }
        }
    }

    fn on_new_board(&self, time: f64, player: usize) -> Effects {
        let before = self.attempts[player];
        let attempt = |new_since| {
            // The first board seen in a resumed game may be the very one whose finish was struck.
            let is_doubted = before.is_doubted && !before.is_known;
            Effect::Note(Note::Attempt(player, Attempt { is_known: true, new_since, is_doubted, ..Attempt::default() }))
        };
        let Some(round) = self.book().rounds.last() else { return vec![attempt(Some(time))] };
        if self.setup.players.is_empty() && !before.is_known {
            // A player who is found late had their board for this round, which began no sooner than it came.
            let is_underway = round.awards().any(|award| award.time < time) || time > round.turn_end(round.started);
            let moved = (time > round.started && !is_underway).then_some(Record(time, Event::RoundMoved));
            return [attempt(is_underway.then_some(time))].into_iter().chain(moved).collect();
        }
        let is_owed = before.owed_for == Some(round.number) && !round.has_finished(player);
        let is_this_rounds = (is_owed || !before.is_known) && !round.is_over(time);
        let is_empty = self.place_of(player).is_none_or(|place| place.progress == Progress::Empty);
        let is_left_over = !before.is_known && !is_empty;
        if is_this_rounds || is_left_over || time < round.started {
            return vec![attempt(None)];
        }
        let unseen_start =
            self.start_unseen(player, |since| since < time - self.setup.hourglass.unwrap_or(f64::MAX), time);
        unseen_start.into_iter().flatten().chain([attempt(Some(time))]).collect()
    }

    fn on_finish(&self, time: f64, player: usize) -> Effects {
        let attempt = self.attempts[player];
        if attempt.is_doubted {
            return Vec::new();
        }
        if let Some(start) = self.start_unseen(player, |_| attempt.new_since <= Some(time), time) {
            // The round's start is not folded in yet, so this is its first finish.
            let start_time = self.waiting().fold(0.0, f64::max);
            let turns = if self.book().players() > 1 { 2.0 } else { 1.0 };
            let seconds = time - start_time - turns * self.setup.hourglass.unwrap_or(f64::INFINITY);
            let late = Say(Remark::TooLate { player, round: self.book().rounds.len() + 1, seconds });
            let call = if seconds > 0.0 { vec![late] } else { self.call_finish(time.max(start_time), player) };
            let noted = self.revise(player, |it| (it.new_since, it.finished_at) = (None, Some(time)));
            return start.into_iter().chain([noted]).chain(call).collect();
        }
        let mut effects = vec![self.revise(player, |it| {
            it.finished_at = Some(time);
            it.new_since.take_if(|since| *since <= time);
        })];
        match self.book().round_at(time).filter(|round| !round.has_finished(player)) {
            Some(round) if time <= round.deadline(player) => effects.extend(self.call_finish(time, player)),
            Some(round) => {
                let seconds = time - round.deadline(player);
                effects.push(Say(Remark::TooLate { player, round: round.number, seconds }));
            }
            None => {}
        }
        effects
    }

    /// With keys, a finish waits for its player's.
    fn call_finish(&self, time: f64, player: usize) -> Effects {
        let call = [Record(time, Event::Finished { player }), Say(Remark::Finished { player })];
        call.into_iter().filter(|_| !self.setup.claim_by_key).collect()
    }

    fn on_resting_hand(&self, now: f64, time: f64, player: usize) -> Effects {
        let attempt = self.attempts[player];
        let round = self.book().round_at(time);
        let may_finish = round.is_some_and(|round| !round.has_finished(player) && time <= round.deadline(player));
        let is_waited_for = may_finish && (!self.setup.claim_by_key || attempt.claimed_at.is_some());
        if !is_waited_for || attempt.warned_at.is_some_and(|warned| now <= warned + HANDS_OFF_EVERY) {
            return Vec::new();
        }
        vec![self.revise(player, |it| it.warned_at = Some(now)), Say(Remark::HandsOff { player })]
    }

    /// When each board came on which no round has started.
    fn waiting(&self) -> impl Iterator<Item = f64> {
        self.players().filter_map(|player| self.attempts[player].new_since)
    }

    /// Starts a round that began although some player's board was never seen. The sign is that a player who is waiting
    /// finishes, or turns up yet another board an hourglass later.
    fn start_unseen(&self, player: usize, is_sign: impl Fn(f64) -> bool, time: f64) -> Option<Effects> {
        let most_are_waiting = 2 * self.waiting().count() > self.book().players();
        let is_between_rounds = self.book().rounds.last().is_none_or(|round| round.is_over(time));
        let has_begun = (is_between_rounds || most_are_waiting) && self.waiting().all(is_sign);
        self.attempts[player].new_since.filter(|_| has_begun).and_then(|_| self.start_by_itself())
    }

    /// Starts a round once every player's new board is in view.
    pub(super) fn start_if_all_are_ready(&self) -> Option<Effects> {
        (self.waiting().count() == self.book().players()).then(|| self.start_by_itself())?
    }

    fn start_by_itself(&self) -> Option<Effects> {
        let start = self.waiting().reduce(f64::max)?;
        let rounds = &self.book().rounds;
        let may_start = !self.book().is_in_last_round() && rounds.last().is_none_or(|round| start > round.started);
        (self.setup.automatic && may_start).then(|| {
            let mut effects = self.start_round(start, false);
            effects.push(Say(Remark::RoundStarted { round: rounds.len() + 1 }));
            effects
        })
    }

    /// If the players start it, a board that shows only afterwards is still this round's.
    pub(super) fn start_round(&self, time: f64, by_players: bool) -> Effects {
        let round = self.book().rounds.len() + 1;
        let used = self.players().map(|player| {
            self.revise(player, |it| it.owed_for = (it.new_since.take().is_none() && by_players).then_some(round))
        });
        used.chain([Record(time, Event::RoundStarted)]).collect()
    }
}
