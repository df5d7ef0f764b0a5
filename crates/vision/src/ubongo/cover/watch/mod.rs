//! Watches a table frame by frame. It keeps one picture for each board, and never looks ahead.

mod by_hand;
mod glance;
mod missed;
mod survey;
mod tracked;

use std::sync::Arc;

use nalgebra::Point2;
use opencv::core::{Point, Scalar, Vector};
use opencv::imgproc;
use tableref_referee::ubongo::{CoverFlaw, Puzzle};

use self::missed::Missed;
use self::survey::{Claim, Survey};
use self::tracked::Tracked;
use super::JudgedBoard;
use crate::boxes::{bounds, holds};
use crate::ubongo::reading::find_boards_in;
use crate::ubongo::{Board, UnreadBoard};
use crate::{Image, Result, Stages};

/// In board widths. Two boards cannot lie this close, so a board this near to a place is at that place.
const SAME_PLACE: f64 = 0.8;
/// In board widths: how far from their last board a player may put the next.
const SAME_PLAYER: f64 = 3.0;
/// Four players, two stacks, and some piles of used boards.
const MOST_PLACES: usize = 12;

/// Something that happened at a seat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// Another puzzle lies there, empty.
    NewBoard,
    /// The board is covered rightly. This comes once for a board.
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
#[non_exhaustive]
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
    missed: Missed,
}

impl Spot {
    fn distance_to(&self, board: &Tracked) -> f64 {
        board.distance_to(self.home).min(board.distance_to(self.tracked.centre()))
    }

    /// Whether a puzzle is that of the last board that was seen here.
    fn has_had(&self, puzzle: &Puzzle) -> bool {
        let missed = self.missed.finished.as_ref().and_then(|board| board.puzzle.as_ref());
        missed.into_iter().chain([&self.tracked.board.puzzle]).any(|had| had.canonical() == puzzle.canonical())
    }

    /// Follows `tracked` from now on, and reports it if a player has begun another puzzle.
    fn take(&mut self, mut tracked: Tracked) -> Option<Sighting> {
        let is_new = !self.has_had(&tracked.board.puzzle);
        if is_new {
            (self.home, self.missed) = (tracked.centre(), Missed::default());
        } else {
            tracked.carry_on_from(&mut self.tracked);
        }
        self.tracked = tracked;
        (is_new && self.is_seat).then(|| Sighting::new(self.tracked.arrived, self.id, Seen::NewBoard))
    }
}

/// Turns the frames of an Ubongo game into sightings.
#[derive(Default)]
pub struct Watcher {
    spots: Vec<Spot>,
    next_id: usize,
    survey: Survey,
    /// Memory for the picture in which boards are looked for.
    searched: Image,
    troubles: Vec<UnreadBoard>,
    die: Option<u8>,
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
        let mut news = Vec::new();
        for spot in &mut self.spots {
            let seen = spot.tracked.step(time, image, self.die)?;
            news.extend(seen.map(|(time, seen)| Sighting::new(time, spot.id, seen)));
        }
        while let Some(index) = self.spots.iter().position(|spot| spot.tracked.is_played && !spot.is_seat) {
            let (id, seat) = (self.spots[index].id, self.seat_player(index));
            news.iter_mut().filter(|sighting| sighting.place == id).for_each(|sighting| sighting.place = seat);
        }
        news.retain(|sighting| self.spot(sighting.place).is_some_and(|spot| spot.is_seat));
        self.sightings.extend(news);
        self.look_for_boards(image)?;
        self.judge_missed_boards(image)?;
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
        let Spot { tracked, missed, .. } = self.spot(place)?;
        missed.finished.as_ref().filter(|_| tracked.state == BoardState::Away).or(tracked.judged.as_ref())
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

    fn hand_over(&mut self, id: usize, tracked: Tracked) {
        let spot = self.spots.iter_mut().find(|spot| spot.id == id);
        self.sightings.extend(spot.and_then(|spot| spot.take(tracked)));
    }

    fn look_for_boards(&mut self, image: &Image) -> Result<()> {
        let claims: Vec<_> = self.spots.iter().map(|spot| spot.tracked.claim()).collect();
        let known = |pixel| claims.iter().find_map(|claim| claim(pixel));
        let seats = || self.spots.iter().filter(|spot| spot.is_seat);
        let is_awaited =
            !seats().any(|spot| spot.tracked.is_played) || seats().any(|spot| spot.tracked.state == BoardState::Away);
        let unread: Vec<_> = self.troubles.iter().map(surroundings).collect();
        let unknown =
            |pixel| if unread.iter().any(|around| holds(around, pixel, 0.0)) { Claim::Unread } else { Claim::Free };
        let Some(region) =
            self.survey.region(self.time, image, is_awaited, |pixel| known(pixel).unwrap_or_else(|| unknown(pixel)))
        else {
            return Ok(());
        };
        // Tiles on a known board make many shapes that cost time to read, and now and then pass for a board.
        self.searched.clone_from(image);
        for spot in self.spots.iter().filter(|spot| spot.tracked.is_claiming()) {
            blank(&mut self.searched, &spot.tracked.outline())?;
        }
        let mut found = find_boards_in(&self.searched, region, &Stages::default())?;
        found.read.retain(|board| !self.spots.iter().any(|spot| spot.tracked.is_misread_as(board)));
        let middle = |board: &UnreadBoard| {
            surroundings(board).iter().fold(Point2::origin(), |sum, corner| sum + corner.coords / 2.0)
        };
        self.troubles.retain(|board| !holds(&region, middle(board), 0.0));
        self.troubles.extend(
            found
                .unread
                .into_iter()
                .filter(|board| holds(&region, middle(board), 0.0) && known(middle(board)).is_none()),
        );
        if !found.read.is_empty() {
            let empty = Arc::new(image.clone());
            for board in found.read {
                self.survey.learn_pale(board.pale);
                self.follow(board, &empty)?;
            }
        }
        Ok(())
    }

    /// Gives the id of the board's place.
    fn follow(&mut self, board: Board, empty: &Arc<Image>) -> Result<usize> {
        let tracked = Tracked::new(board, Arc::clone(empty), self.time)?;
        if let Some(id) = nearest(self.spots.iter(), &tracked, SAME_PLACE) {
            self.hand_over(id, tracked);
            return Ok(id);
        }
        if self.spots.len() >= MOST_PLACES {
            let stalest = |spot: &Spot| (spot.is_seat, spot.tracked.last_seen as i64);
            let oldest = self.spots.iter().min_by_key(|spot| stalest(spot)).map(|spot| spot.id);
            self.spots.retain(|spot| Some(spot.id) != oldest);
        }
        self.spots.push(Spot {
            id: self.next_id,
            is_seat: false,
            home: tracked.centre(),
            tracked,
            missed: Missed::default(),
        });
        self.next_id += 1;
        Ok(self.next_id - 1)
    }
}

fn blank(image: &mut Image, outline: &[Point2<f64>]) -> Result<()> {
    let corners: Vector<Point> = outline.iter().map(|corner| Point::new(corner.x as i32, corner.y as i32)).collect();
    Ok(imgproc::fill_convex_poly_def(&mut image.mat_mut()?, &corners, Scalar::default())?)
}

/// The id of the spot nearest to a board, if it is within `limit` board widths.
fn nearest<'a>(spots: impl Iterator<Item = &'a Spot>, board: &Tracked, limit: f64) -> Option<usize> {
    let distances = spots.map(|spot| (spot.distance_to(board), spot.id)).filter(|(distance, _)| *distance < limit);
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The corners of a box that holds an unread area and, most likely, its pictures.
fn surroundings(board: &UnreadBoard) -> [Point2<f64>; 2] {
    let [low, high] = bounds(board.outline.iter().copied());
    [low - (high - low) * 0.75, high + (high - low) * 0.75]
}
