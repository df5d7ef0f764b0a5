//! A game of Ubongo: seats, rounds, the hourglass and gems. Players are numbered in the order in which they sit, each
//! to the left of the one before.

mod actions;
mod book;
mod event;
mod round;
mod seating;
mod setup;
mod sightings;
#[cfg(test)]
mod tests;
mod tick;

pub use actions::Action;
pub use book::{Phase, Scorebook};
pub use event::{Correction, Event, Refusal, Remark};
pub use round::{Call, Reason, Round};
pub use seating::{Boards, Place, Progress, Seat};
pub use setup::{MAX_PLAYERS, Player, Setup, USUAL_HOURGLASS};
pub use sightings::{Observation, Request, Sighted, Tapped};

use crate::game::leaders;
use crate::{Change, Effect, Game, History, Input, Now, Pace};

/// Seconds. A recording may be stopped as the real sand runs out, a moment before the referee's does.
const SAND_SLACK: f64 = 1.5;

type Effects = Vec<Effect<Ubongo>>;

/// A game of Ubongo, with what the referee knows of its table.
#[derive(Clone)]
pub struct Ubongo {
    setup: Setup,
    history: History<Scorebook>,
    /// The rest is not in the log.
    boards: Boards,
    seating: Vec<Option<Seat>>,
    attempts: [Attempt; MAX_PLAYERS],
    /// As last announced.
    phase: Option<Phase>,
}

/// What is known of one player's present board. Times are game times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attempt {
    /// Whether any board of theirs has been seen since the game was opened.
    is_known: bool,
    /// When it was turned up, if no round has started on it.
    new_since: Option<f64>,
    /// The round that was started before their board for it showed.
    owed_for: Option<usize>,
    finished_at: Option<f64>,
    claimed_at: Option<f64>,
    warned_at: Option<f64>,
    /// The players overruled its finish, so the camera gets another say only once the tiles have changed.
    is_doubted: bool,
}

/// What the referee bears in mind.
pub enum Note {
    /// The boards in the latest frame.
    Boards(Boards),
    /// This player's board, as it now stands.
    Attempt(usize, Attempt),
    /// The phase that has been announced.
    Phase(Phase),
}

impl Ubongo {
    /// A game before its first round.
    pub fn new(setup: Setup) -> Result<Self, Refusal> {
        setup.check()?;
        Ok(Self {
            history: History::new(Scorebook::new(&setup)),
            boards: Boards::default(),
            seating: vec![None; setup.players.len()],
            attempts: Default::default(),
            phase: None,
            setup,
        })
    }

    /// What was agreed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// All that the log says.
    pub fn book(&self) -> &Scorebook {
        self.history.book()
    }

    /// Where the game stands. A round is not over while a key that was pressed in it waits for the camera.
    pub fn phase(&self, now: f64) -> Phase {
        match self.book().phase(now) {
            Phase::Ready | Phase::Over if self.players().any(|player| self.is_claiming(player)) => {
                self.phase.filter(|phase| phase.is_racing()).unwrap_or(Phase::FirstTurn)
            }
            phase => phase,
        }
    }

    /// The round that is being played, or else the one to come.
    pub fn round_in_hand(&self, now: f64) -> usize {
        self.book().rounds.len() + usize::from(self.phase(now) == Phase::Ready)
    }

    /// Who turns the hourglass in a round, counted from 1.
    pub fn starting_player(&self, round: usize) -> usize {
        (self.setup.oldest + round.saturating_sub(1)) % self.book().players().max(1)
    }

    /// The roll for the round in hand.
    pub fn die(&self, now: f64) -> Option<u8> {
        self.book().dice.get(&self.round_in_hand(now)).copied()
    }

    /// The board that a player has, read or not.
    pub fn seat(&self, player: usize) -> Option<Seat> {
        *self.seating.get(player)?
    }

    /// The place at which a player's board is watched.
    pub fn place_of(&self, player: usize) -> Option<&Place> {
        self.boards.place(self.seat(player)?.place?)
    }

    /// Whose place this is.
    pub fn player_at(&self, place: usize) -> Option<usize> {
        self.seating.iter().position(|seat| seat.is_some_and(|seat| seat.place == Some(place)))
    }

    /// Whether a player's key waits for the camera.
    pub fn is_claiming(&self, player: usize) -> bool {
        self.attempts[player].claimed_at.is_some()
    }

    /// A player's board for the round in hand, if it was tapped in, with the number of that entry.
    pub fn correction(&self, player: usize, now: f64) -> Option<&(usize, Correction)> {
        self.book().corrections.get(&player).filter(|(_, it)| it.round == Some(self.round_in_hand(now)))
    }

    fn players(&self) -> std::ops::Range<usize> {
        0..self.book().players()
    }

    /// The note that changes what is known of a player's board.
    fn revise(&self, player: usize, change: impl FnOnce(&mut Attempt)) -> Effect<Self> {
        let mut attempt = self.attempts[player];
        change(&mut attempt);
        Effect::Note(Note::Attempt(player, attempt))
    }

    /// Gives every player their board afresh. What is known of a board goes with it.
    fn change_seats(&mut self) {
        let seating = self.boards.seat(&self.book().seats, &[]);
        let before = self.attempts;
        for (player, seat) in seating.iter().enumerate() {
            let owner = seat.and_then(|seat| self.player_at(seat.place?));
            self.attempts[player] = Attempt { claimed_at: None, ..owner.map(|it| before[it]).unwrap_or_default() };
        }
        self.seating = seating;
    }

    /// The player whose finish in the current round an event makes or strikes.
    fn finisher(&self, event: &Event, time: f64) -> Option<usize> {
        let (Event::Finished { player } | Event::Awarded { player } | Event::Struck { player }) = *event else {
            return None;
        };
        (player < self.book().players() && self.book().rounds.last()?.started <= time).then_some(player)
    }
}

impl Game for Ubongo {
    type Event = Event;
    type Book = Scorebook;
    type Action = Action;
    type Observation = Observation;
    type Note = Note;
    type Remark = Remark;
    type Refusal = Refusal;
    type Request = Request;

    fn decide(&self, now: Now, input: Input<Self>) -> Result<Effects, Refusal> {
        match input {
            Input::Action(action) => self.on_action(now, action),
            Input::Seen(time, observation) => Ok(self.on_observation(now, time, observation)),
            Input::Tick => Ok(self.on_tick(now)),
        }
    }

    fn apply(&mut self, change: Change<Event>) {
        let entry = match &change {
            Change::Add(entry) => Some(entry),
            Change::Undo(_) => self.history.to_undo(),
            Change::Redo(_) => self.history.to_redo(),
        };
        let finisher = entry.and_then(|entry| self.finisher(&entry.event, entry.time));
        let changes_seats = entry.is_some_and(|entry| matches!(entry.event, Event::SeatsChanged { .. }));
        let rounds = self.book().rounds.len();
        self.history.apply(change);
        if let (Some(player), Some(round)) = (finisher, self.history.book().rounds.last())
            && !round.has_finished(player)
        {
            self.attempts[player] = Attempt { finished_at: None, is_doubted: true, ..self.attempts[player] };
        }
        if self.book().rounds.len() != rounds {
            self.attempts.iter_mut().for_each(|attempt| attempt.claimed_at = None);
        }
        if changes_seats {
            self.change_seats();
        } else {
            self.seating = self.boards.seat(&self.book().seats, &self.seating);
        }
    }

    fn note(&mut self, note: Note) {
        match note {
            Note::Boards(boards) => {
                self.seating = boards.seat(&self.book().seats, &self.seating);
                self.boards = boards;
            }
            Note::Attempt(player, attempt) => self.attempts[player] = attempt,
            Note::Phase(phase) => self.phase = Some(phase),
        }
    }

    fn wants(&self, time: f64) -> Request {
        self.request(time)
    }

    fn history(&self) -> &History<Scorebook> {
        &self.history
    }

    fn pace(&self, time: f64) -> Pace {
        match self.phase(time) {
            Phase::Ready if self.book().rounds.is_empty() && !self.setup.automatic => Pace::NotBegun,
            Phase::Ready => Pace::Resting,
            Phase::Over => Pace::Over,
            _ => Pace::Racing,
        }
    }

    fn scores(&self) -> Vec<i32> {
        self.book().scores()
    }

    fn is_decided(&self, time: f64) -> bool {
        let Some(round) = self.book().rounds.last().filter(|_| self.book().is_in_last_round()) else { return false };
        let (scores, leaders) = (self.scores(), self.leaders());
        let at_stake = (self.book().players() - round.awards().count()) as i32;
        let could_matter = |player: usize| {
            !round.has_finished(player) && leaders != [player] && scores[player] + at_stake >= scores[leaders[0]]
        };
        round.is_over(time + SAND_SLACK) || !self.players().any(could_matter)
    }

    fn leaders(&self) -> Vec<usize> {
        leaders(&self.scores())
    }
}
