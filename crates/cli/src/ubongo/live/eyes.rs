//! From the watcher's sightings to calls.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tableref_vision::Image;
use tableref_vision::ubongo::{self, BoardState, Place, Sighting, UnreadBoard, Watcher};

use super::seating::Candidate;
use super::{Logged, Phase, Ubongo};
use crate::live::{Eyes, Journal, Spot, Table, Tone};

/// Seconds before one player is told "hands off" again.
const HANDS_OFF_EVERY: f64 = 4.0;
/// Seconds within which a fresh watcher has found the boards that already lie on the table.
const RESUMED_BOARDS_SEEN_WITHIN: f64 = 2.0;

/// Hints and corrections reach the watcher from the server. Whoever needs both locks takes this one first.
pub type SharedWatcher = Arc<Mutex<Watcher>>;

pub fn lock(watcher: &SharedWatcher) -> MutexGuard<'_, Watcher> {
    watcher.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The table in the latest frame.
#[derive(Default)]
pub struct Seen {
    pub size: [usize; 2],
    pub places: Vec<Place>,
    pub unread: Vec<UnreadBoard>,
}

impl Seen {
    pub fn of(watcher: &Watcher, picture: &Image) -> Self {
        Self { size: picture.size(), places: watcher.places(), unread: watcher.troubles().to_vec() }
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        let candidate = |place: &Place| Candidate {
            id: place.id,
            spot: Spot::of(place.centre, self.size),
            is_seat: place.is_seat,
            in_view: place.state != BoardState::Away,
        };
        self.places.iter().map(candidate).collect()
    }
}

/// What is known of one player's present board. Times are game times.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// When it was turned up, if no round has started on it.
    pub new_since: Option<f64>,
    pub finished_at: Option<f64>,
    pub claimed_at: Option<f64>,
    warned_at: Option<f64>,
    /// The players overruled its finish, so the camera gets another say only once the tiles have changed.
    is_doubted: bool,
}

impl Board {
    pub fn doubt_finish(&mut self) {
        (self.finished_at, self.is_doubted) = (None, true);
    }
}

pub struct UbongoEyes {
    watcher: SharedWatcher,
}

impl UbongoEyes {
    pub fn new(watcher: SharedWatcher) -> Self {
        Self { watcher }
    }
}

impl Eyes for UbongoEyes {
    fn look(&mut self, time: f64, picture: &Image, table: &Table) -> Result<()> {
        let mut watcher = lock(&self.watcher);
        let sightings = watcher.step(time, picture)?;
        table.with_play(|game: &mut Ubongo, journal| {
            // Another game may have started while this frame was being looked at.
            if !Arc::ptr_eq(&game.watcher, &self.watcher) || journal.has_ended() {
                return Ok(());
            }
            game.seen = Seen::of(&watcher, picture);
            game.update_seats(journal)?;
            for sighting in &sightings {
                game.take(sighting, journal, || evidence(&watcher, sighting.place, picture));
            }
            game.instruct(&mut watcher, journal.now());
            Ok(())
        })
    }
}

/// The frame with a place's reading drawn on it.
pub fn evidence(watcher: &Watcher, place: usize, picture: &Image) -> Image {
    let mut drawn = picture.clone();
    if let Some(Err(error)) = watcher.judged(place).map(|judged| judged.draw(&mut drawn)) {
        tracing::warn!("a call's picture was left plain: {error}");
    }
    drawn
}

impl Ubongo {
    pub(super) fn place_of(&self, player: usize) -> Option<&Place> {
        self.seen.places.iter().find(|place| Some(place.id) == self.seating.place(player))
    }

    fn update_seats(&mut self, journal: &mut Journal) -> Result<()> {
        let candidates = self.seen.candidates();
        for (player, spot) in self.seating.update(&candidates) {
            journal.record(self, journal.now(), &Logged::Seat { player, at: Some(spot) }, None)?;
            self.seating.update(&candidates);
        }
        Ok(())
    }

    fn take(&mut self, sighting: &Sighting, journal: &mut Journal, evidence: impl FnOnce() -> Image) {
        let Some(player) = self.seating.player_at(sighting.place) else { return };
        let time = journal.game_time(sighting.time);
        match sighting.seen {
            ubongo::Seen::NewBoard => {
                self.boards[player] = Board { new_since: Some(time), ..Board::default() };
                if self.boards.iter().all(|board| board.new_since.is_some()) {
                    self.start_by_itself(journal);
                }
            }
            ubongo::Seen::Finished if !self.boards[player].is_doubted => {
                // Someone's board went unseen, and the others have plainly begun.
                if self.boards[player].new_since.is_some() && Phase::of(self.game(), time) == Phase::Ready {
                    self.start_by_itself(journal);
                }
                self.boards[player].finished_at = Some(time);
                if !self.setup.claim_by_key && self.may_finish(player, time) {
                    let picture = journal.keep(&evidence());
                    self.call(journal, time, player, &Logged::Finished { player }, picture).ok();
                }
            }
            ubongo::Seen::HandsOff if self.may_finish(player, time) => {
                let (board, now) = (&mut self.boards[player], journal.now());
                let is_waited_for = !self.setup.claim_by_key || board.claimed_at.is_some();
                if is_waited_for && board.warned_at.is_none_or(|warned| now > warned + HANDS_OFF_EVERY) {
                    board.warned_at = Some(now);
                    journal.announce(Tone::Warn, Some(player), format!("Hands off, {}!", self.name(player)));
                }
            }
            _ => {}
        }
    }

    fn may_finish(&self, player: usize, time: f64) -> bool {
        let round = self.game().rounds().iter().rfind(|round| round.started() <= time);
        round.is_some_and(|round| !round.has_finished(player) && time <= round.deadline(player))
    }

    fn start_by_itself(&mut self, journal: &mut Journal) {
        let start = self.boards.iter().filter_map(|board| board.new_since).fold(0.0, f64::max);
        // The watcher of a resumed game takes the boards of the running round for new ones.
        let is_the_same_round = self.game().rounds().last().is_some_and(|round| !round.is_over(start))
            && start < journal.opened_at() + RESUMED_BOARDS_SEEN_WITHIN;
        if is_the_same_round {
            self.boards.iter_mut().for_each(|board| board.new_since = None);
        } else if self.setup.automatic && self.start_round(journal, start).is_ok() {
            journal.announce(Tone::Plain, None, format!("Round {}", self.game().rounds().len()));
        }
    }

    fn instruct(&mut self, watcher: &mut Watcher, now: f64) {
        watcher.set_die(self.die(now));
        for player in 0..self.boards.len() {
            let Some(&Place { id, state, .. }) = self.place_of(player) else { continue };
            if self.seating.spot(player).is_some() {
                watcher.claim_seat(id);
            }
            let has_changed = matches!(state, BoardState::Empty | BoardState::InProgress | BoardState::Rejected);
            if has_changed && std::mem::take(&mut self.boards[player].is_doubted) {
                watcher.look_again(id);
            }
        }
    }
}
