//! Watches a table frame by frame. It keeps one picture for each board, and never looks ahead.

mod arrivals;
mod by_hand;
mod glance;
mod survey;
mod tracked;

use nalgebra::Point2;
use tableref_referee::ubongo::{CoverFlaw, Puzzle};

use self::survey::Survey;
use self::tracked::{Evening, Tracked};
use super::JudgedBoard;
use crate::ubongo::UnreadBoard;
use crate::{Image, Result};

/// In board widths. Two boards cannot lie this close, so a board this near to a place is at that place.
const SAME_PLACE: f64 = 0.8;
/// In board widths: how far from their last board a player may put the next.
const SAME_PLAYER: f64 = 3.0;
/// Boards that are remembered as used: more than one game takes.
const MAX_USED: usize = 32;

/// Something that happened at a seat.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// When it was first in view, which is before it is reported.
    pub time: f64,
    /// The seat's [`Place::id`].
    pub place: usize,
    /// What happened.
    pub seen: Seen,
}

impl Sighting {
    /// That `seen` was first in view at `time`.
    pub fn new(time: f64, place: usize, seen: Seen) -> Self {
        Self { time, place, seen }
    }
}

/// What the watcher reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// Somebody plays at this place. Their first [`Seen::NewBoard`] follows.
    Seated,
    /// Another puzzle lies there.
    NewBoard,
    /// The board is covered rightly. This comes once, until all its tiles have been taken off.
    Finished,
    /// All tiles are on the board, wrongly.
    Rejected(Vec<CoverFlaw>),
    /// A hand rests on an area of which all that shows is covered.
    HandsOff,
}

/// How a board stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardState {
    /// It is not in view.
    Away,
    /// No tile lies on it.
    Empty,
    /// Some tiles lie on it.
    InProgress,
    /// A hand is over its area.
    Hidden,
    /// All tiles are on it, wrongly.
    Rejected,
    /// It is covered rightly.
    Finished,
}

/// A spot where a board was seen: a seat, the draw stack, or a used board.
#[derive(Clone, Debug)]
pub struct Place {
    /// Never given to another place.
    pub id: usize,
    /// Whether a tile has been laid there, or [`Watcher::claim_seat`] was called.
    pub is_seat: bool,
    /// The pixel in the middle of its latest board.
    pub centre: Point2<f64>,
    /// That board's corners, in pixels.
    pub outline: Vec<Point2<f64>>,
    /// That board's puzzle.
    pub puzzle: Option<Puzzle>,
    /// Red, green and blue for each tile of the puzzle's `choices`. Empty for a puzzle entered by hand.
    pub colours: Vec<Vec<[u8; 3]>>,
    /// How that board stands.
    pub state: BoardState,
}

struct Spot {
    id: usize,
    is_seat: bool,
    /// Where its board was put down. A used board may be pushed away from there.
    home: Point2<f64>,
    tracked: Tracked,
}

impl Spot {
    fn distance_to(&self, board: &Tracked) -> f64 {
        board.distance_to(self.home).min(board.distance_to(self.tracked.centre()))
    }

    /// Whether a puzzle is that of the last board that was seen here.
    fn has(&self, puzzle: &Puzzle) -> bool {
        self.tracked.board.puzzle.canonical() == puzzle.canonical()
    }
}

/// Turns the frames of an Ubongo game into sightings.
#[derive(Default)]
pub struct Watcher {
    spots: Vec<Spot>,
    next_id: usize,
    survey: Survey,
    troubles: Vec<UnreadBoard>,
    evening: Evening,
    /// The puzzles that players have had and put away, in their canonical form.
    used: Vec<Puzzle>,
    started_at: Option<f64>,
    time: f64,
    /// Waiting to be handed out by [`Self::step`].
    sightings: Vec<Sighting>,
}

impl Watcher {
    /// A watcher that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in a frame, and gives what is new in order of time. It needs at least five frames a second.
    pub fn step(&mut self, time: f64, image: &Image) -> Result<Vec<Sighting>> {
        self.time = time;
        self.started_at.get_or_insert(time);
        let mut news = Vec::new();
        for spot in &mut self.spots {
            let seen = spot.tracked.step(time, image, &mut self.evening)?;
            news.extend(seen.map(|(time, seen)| Sighting::new(time, spot.id, seen)));
        }
        while let Some(index) = self.spots.iter().position(|spot| spot.tracked.is_played && !spot.is_seat) {
            let (id, seat) = (self.spots[index].id, self.seat_player(index));
            news.iter_mut().filter(|sighting| sighting.place == id).for_each(|sighting| sighting.place = seat);
        }
        news.retain(|sighting| self.spot(sighting.place).is_some_and(|spot| spot.is_seat));
        let has_finish = news.iter().any(|sighting| sighting.seen == Seen::Finished);
        self.sightings.extend(news);
        // A search takes as long as several frames, so it must not hold up a call.
        if !has_finish && !self.spots.iter().any(|spot| spot.tracked.is_about_to_be_called(time)) {
            self.look_for_boards(image)?;
        }
        let is_known = |pixel| {
            let mut here = self.spots.iter().map(|spot| &spot.tracked).filter(|board| board.state != BoardState::Away);
            here.any(|board| board.bears(pixel))
        };
        self.troubles.retain(|board| !is_known(board.centre()));
        self.sightings.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(std::mem::take(&mut self.sightings))
    }

    /// Every spot where a board was seen.
    pub fn places(&self) -> Vec<Place> {
        let place = |Spot { id, is_seat, tracked, .. }: &Spot| Place {
            id: *id,
            is_seat: *is_seat,
            centre: tracked.centre(),
            outline: tracked.outline(),
            puzzle: Some(tracked.board.puzzle.clone()),
            colours: tracked
                .board
                .pictured
                .iter()
                .filter(|_| !tracked.is_corrected)
                .map(|row| row.iter().map(|tile| tile.colour).collect())
                .collect(),
            state: tracked.state,
        };
        self.spots.iter().map(place).collect()
    }

    /// Boards that are in view and could not be read.
    pub fn troubles(&self) -> &[UnreadBoard] {
        &self.troubles
    }

    /// The latest ruling at a place.
    pub fn judged(&self, place: usize) -> Option<&JudgedBoard> {
        self.spot(place)?.tracked.judged.as_ref()
    }

    fn spot(&self, id: usize) -> Option<&Spot> {
        self.spots.iter().find(|spot| spot.id == id)
    }

    /// Someone lays tiles at a place that is no seat. It is the player whose last board went before this one came,
    /// or else a new player. Gives the seat's id.
    fn seat_player(&mut self, index: usize) -> usize {
        let tracked = &self.spots[index].tracked;
        let left = self.spots.iter().filter(|spot| spot.is_seat && spot.tracked.last_seen < tracked.arrived);
        let Some(seat) = nearest(left, tracked, SAME_PLAYER) else {
            self.claim_seat(self.spots[index].id);
            return self.spots[index].id;
        };
        let moved = self.spots.remove(index).tracked;
        self.hand_over(seat, moved);
        seat
    }

    /// Follows `tracked` at a place from now on, and reports it if a player has begun another puzzle.
    fn hand_over(&mut self, id: usize, mut tracked: Tracked) {
        let Some(spot) = self.spots.iter_mut().find(|spot| spot.id == id) else { return };
        if spot.has(&tracked.board.puzzle) || spot.tracked.is_incomplete() {
            tracked.carry_on_from(&mut spot.tracked);
        } else {
            spot.home = tracked.centre();
            if spot.is_seat {
                self.sightings.push(Sighting::new(tracked.arrived, id, Seen::NewBoard));
                self.used.insert(0, spot.tracked.board.puzzle.canonical());
                self.used.truncate(MAX_USED);
            }
        }
        spot.tracked = tracked;
    }
}

/// The id of the spot nearest to a board, if it is within `limit` board widths.
fn nearest<'a>(spots: impl Iterator<Item = &'a Spot>, board: &Tracked, limit: f64) -> Option<usize> {
    let distances = spots.map(|spot| (spot.distance_to(board), spot.id)).filter(|(distance, _)| *distance < limit);
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}
