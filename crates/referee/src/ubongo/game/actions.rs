//! What the buttons of an Ubongo game do.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::{Call, Correction, Effects, Event, Phase, Reason, Refusal, Remark, Round, Ubongo};
use crate::Effect::{Record, Say};
use crate::game::require;
use crate::{Now, Spot};

const COUNTDOWN_SECONDS: f64 = 3.0;
/// Seconds. A press of "time's up" this soon after a turn began was meant for what came before it.
const MIN_TURN_SECONDS: f64 = 1.0;

/// What a button asks. Rounds count from 1, and a call is named by its number.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Action {
    /// Counts down to this round.
    StartRound { round: usize },
    /// Ends the first or the second turn of the hourglass.
    TimeUp { round: usize, second_turn: bool },
    /// A player's buzzer, which counts only during the race.
    Award { player: usize, round: usize },
    /// A player's key, which counts from now once the camera agrees.
    Claim { player: usize, round: usize },
    /// The players' word that someone finished a round that is over.
    AwardLate { player: usize, round: usize },
    /// A review adds a finish that was never called.
    AddCall { player: usize, time: f64 },
    /// Takes a finish's gems away.
    Strike { call: usize },
    /// Lets a finish count after all.
    Restore { call: usize },
    /// The referee rolls.
    RollDie { round: usize },
    /// The players say what they rolled.
    SetDie { round: usize, roll: Option<u8> },
    /// A player sits here. Whoever did gets that player's old seat.
    Seat { player: usize, at: Spot },
    /// A board as it really is.
    Correct(Correction),
}

impl Ubongo {
    /// Whether "time's up" would end a turn of the hourglass now.
    pub fn may_end_turn(&self, now: f64) -> bool {
        let is_in_a_turn = matches!(self.book().phase(now), Phase::FirstTurn | Phase::SecondTurn);
        let runs = |round: &Round| (round.turn_start(now) + MIN_TURN_SECONDS..round.turn_end(now)).contains(&now);
        is_in_a_turn && self.book().rounds.last().is_some_and(runs)
    }

    pub(super) fn on_action(&self, Now { time: now, has_picture }: Now, action: Action) -> Result<Effects, Refusal> {
        match action {
            Action::StartRound { round } if round == self.book().rounds.len() => Ok(Vec::new()),
            Action::StartRound { round } => {
                require(self.phase(now) != Phase::Over && round == self.book().rounds.len() + 1, Refusal::Late)?;
                require(self.phase(now) == Phase::Ready, Refusal::RoundUnderWay)?;
                Ok(self.start_round(now + COUNTDOWN_SECONDS, true))
            }
            Action::TimeUp { round, second_turn } => {
                require(self.current(round)?.in_second_turn(now) == second_turn, Refusal::Late)?;
                require(self.book().phase(now).is_racing(), Refusal::NotRacing)?;
                require(self.may_end_turn(now), Refusal::TurnJustBegun)?;
                Ok(vec![Record(now, Event::SandRanOut)])
            }
            Action::Award { player, round } => self.buzz(now, player, round, |_| {
                vec![Record(now, Event::Awarded { player }), Say(Remark::Finished { player })]
            }),
            Action::Claim { player, round } => self.buzz(now, player, round, |round| match has_picture {
                _ if now > round.deadline(player) => Vec::new(),
                true => vec![self.revise(player, |attempt| _ = attempt.claimed_at.get_or_insert(now))],
                false => vec![Record(now, Event::Claimed { player }), Say(Remark::Finished { player })],
            }),
            Action::AwardLate { player, round } => {
                self.check_player(player)?;
                require(self.current(round)?.started <= now, Refusal::NotRacing)?;
                let effects = vec![Record(now, Event::Awarded { player }), Say(Remark::Finished { player })];
                Ok(if self.current(round)?.has_finished(player) { Vec::new() } else { effects })
            }
            Action::AddCall { player, time } => {
                require(time <= now, Refusal::NoRoundThen)?;
                self.add_call(player, time)
            }
            Action::Strike { call } => Ok(match self.call(call)? {
                Call { reason: Reason::Struck, .. } => Vec::new(),
                Call { player, time, .. } => vec![Record(time, Event::Struck { player })],
            }),
            Action::Restore { call } => match self.call(call)? {
                Call { gems: 0, player, time, .. } => self.add_call(player, time),
                _ => Ok(Vec::new()),
            },
            Action::RollDie { round } if self.book().dice.contains_key(&round) => Ok(Vec::new()),
            Action::RollDie { round } => {
                let seed = (u64::from(self.setup.seed) << 32).wrapping_add(self.history.next_number() as u64);
                self.set_die(now, round, Some(ChaCha8Rng::seed_from_u64(seed).random_range(1..=6)))
            }
            Action::SetDie { round, roll } => self.set_die(now, round, roll),
            Action::Seat { player, at } => self.move_player(now, player, at),
            Action::Correct(correction) => self.correct(now, correction),
        }
    }

    fn check_player(&self, player: usize) -> Result<(), Refusal> {
        require(self.players().contains(&player), Refusal::NoSuchPlayer)
    }

    fn current(&self, round: usize) -> Result<&Round, Refusal> {
        self.book().rounds.last().filter(|current| current.number == round).ok_or(Refusal::Late)
    }

    fn call(&self, number: usize) -> Result<Call, Refusal> {
        self.book().calls().into_iter().find(|call| call.number == number).ok_or(Refusal::NoSuchCall)
    }

    /// A press by a player who has finished already, perhaps by the camera's call a moment before, does nothing.
    fn buzz(
        &self,
        now: f64,
        player: usize,
        round: usize,
        effects: impl FnOnce(&Round) -> Effects,
    ) -> Result<Effects, Refusal> {
        self.check_player(player)?;
        let round = self.current(round)?;
        if round.has_finished(player) {
            return Ok(Vec::new());
        }
        let has_time = self.book().phase(now) != Phase::ExtraTime || now <= round.deadline(player);
        require(self.book().phase(now).is_racing() && has_time, Refusal::NotRacing)?;
        Ok(effects(round))
    }

    fn add_call(&self, player: usize, time: f64) -> Result<Effects, Refusal> {
        self.check_player(player)?;
        let round = self.book().round_at(time).ok_or(Refusal::NoRoundThen)?;
        match round.awards().find(|award| award.player == player) {
            Some(award) if award.time == time => Ok(Vec::new()),
            Some(_) => Err(Refusal::AlreadyFinished),
            None => Ok(vec![Record(time, Event::Awarded { player })]),
        }
    }

    fn set_die(&self, now: f64, round: usize, roll: Option<u8>) -> Result<Effects, Refusal> {
        require(round == self.round_in_hand(now), Refusal::Late)?;
        require(roll.is_none_or(|roll| (1..=6).contains(&roll)), Refusal::BadRoll)?;
        let effects = [Record(now, Event::Die { round, roll })].into_iter().chain(roll.map(Remark::Die).map(Say));
        Ok(effects.filter(|_| roll != self.die(now)).collect())
    }

    fn move_player(&self, now: f64, player: usize, at: Spot) -> Result<Effects, Refusal> {
        self.check_player(player)?;
        let at = self.boards.tapped(at).map_or(at, |seat| seat.spot);
        let mut seats = self.book().seats.clone();
        let spot_of = |player: usize| self.seat(player).map(|seat| seat.spot).or(self.book().seats[player]);
        if let Some(ousted) = self.players().find(|&other| other != player && spot_of(other) == Some(at)) {
            // A seat that was only guessed stays a guess.
            seats[ousted] = seats[player].and(spot_of(player));
        }
        seats[player] = Some(at);
        Ok(if seats == self.book().seats { Vec::new() } else { vec![Record(now, Event::SeatsChanged { seats })] })
    }

    fn correct(&self, now: f64, correction: Correction) -> Result<Effects, Refusal> {
        let player = correction.player;
        self.check_player(player)?;
        if self.correction(player, now).is_some_and(|(_, made)| *made == correction) {
            return Ok(Vec::new());
        }
        require(correction.round == Some(self.round_in_hand(now)), Refusal::Late)?;
        let lying = self.place_of(player).and_then(|place| place.puzzle.as_ref()).map(|puzzle| puzzle.area.rows());
        require(correction.read_as.is_none() || correction.read_as == lying, Refusal::OtherBoard)?;
        correction.puzzle()?;
        Ok(vec![Record(now, Event::Corrected(correction))])
    }
}
