//! What follows from the passing of time, and from what was last seen or pressed.

use super::{Effects, Event, MAX_PLAYERS, Note, Phase, Progress, Remark, Ubongo};
use crate::Effect::{self, Record, Say};
use crate::Now;

/// Shares of the picture. A seat that has moved this far is logged again, so that a resumed game finds it.
const MOVED: f64 = 0.05;
/// Seconds after a claim by which the camera has seen the board as it was left.
const CLAIM_CHECKED_AFTER: f64 = 1.0;
/// Seconds that a claim waits for a hand to leave the board.
const CLAIM_LAPSES_AFTER: f64 = 6.0;

impl Ubongo {
    /// The first thing that is due. The next tick brings the next.
    pub(super) fn on_tick(&self, now: Now) -> Effects {
        let due = self.log_seat(now.time).or_else(|| self.join(now.time)).or_else(|| self.start_if_all_are_ready());
        let due = due.or_else(|| self.players().find_map(|player| self.settle_claim(now, player)));
        due.or_else(|| self.announce_phase(now.time)).unwrap_or_default()
    }

    /// A guessed seat is logged only once a tile lies there.
    fn log_seat(&self, now: f64) -> Option<Effects> {
        self.players().find_map(|player| {
            let place = self.place_of(player).filter(|place| place.is_seat)?;
            let is_news = self.book().seats[player].is_none_or(|spot| spot.distance(place.spot) > MOVED);
            is_news.then(|| vec![Record(now, Event::Seat { player, at: Some(place.spot) })])
        })
    }

    fn join(&self, now: f64) -> Option<Effects> {
        let player = self.book().players();
        let is_open = self.setup.players.is_empty() && player < MAX_PLAYERS;
        let place = self.boards.places.iter().find(|it| is_open && it.is_seat && self.player_at(it.id).is_none())?;
        Some(vec![Record(now, Event::Joined { at: place.spot }), Say(Remark::Joined { player })])
    }

    /// A claim counts from its key once the camera agrees, and lapses at no cost if it does not.
    fn settle_claim(&self, now: Now, player: usize) -> Option<Effects> {
        let attempt = self.attempts[player];
        let claimed_at = attempt.claimed_at?;
        let round = self.book().rounds.last().filter(|round| !round.has_finished(player));
        let progress = self.place_of(player).map(|place| place.progress);
        let is_unfinished = matches!(progress, Some(Progress::Empty | Progress::Unfinished));
        let waited = now.time - claimed_at;
        let call = |event| vec![Record(claimed_at, event), Say(Remark::Finished { player })];
        let mut effects = match round {
            None => Vec::new(),
            Some(round) if attempt.finished_at >= Some(round.started) && !is_unfinished => {
                call(Event::Finished { player })
            }
            Some(_) if !now.has_picture => call(Event::Claimed { player }),
            Some(_) if is_unfinished && waited > CLAIM_CHECKED_AFTER => vec![Say(Remark::NotYet { player })],
            Some(_) if waited > CLAIM_LAPSES_AFTER => vec![Say(Remark::BoardUnseen { player })],
            Some(_) => return None,
        };
        effects.insert(0, self.revise(player, |attempt| attempt.claimed_at = None));
        Some(effects)
    }

    fn announce_phase(&self, now: f64) -> Option<Effects> {
        let phase = Some(self.phase(now)).filter(|phase| self.phase != Some(*phase))?;
        let all_finished = self.book().rounds.last().is_some_and(|it| it.awards().count() == self.book().players());
        let remark = self.phase.and_then(|before| match (before, phase) {
            (_, Phase::Countdown(seconds)) => Some(Remark::Countdown(seconds)),
            (Phase::Countdown(_), Phase::FirstTurn) => Some(Remark::Go),
            (Phase::FirstTurn, Phase::SecondTurn) => Some(Remark::SecondTurn),
            (Phase::FirstTurn | Phase::SecondTurn, Phase::ExtraTime) => Some(Remark::ExtraTime),
            (_, Phase::Ready) if before.is_racing() && !all_finished => Some(Remark::TimeIsUp),
            _ => None,
        });
        Some([Effect::Note(Note::Phase(phase))].into_iter().chain(remark.map(Say)).collect())
    }
}
