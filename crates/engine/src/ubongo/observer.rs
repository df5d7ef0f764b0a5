//! Runs vision's watcher of boards, and passes on to it what the game knows.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use nalgebra::Point2;
use tableref_referee::Spot;
use tableref_referee::ubongo::game::{self, Boards, Observation, Progress, Sighted, Tapped, Ubongo};
use tableref_vision::Image;
use tableref_vision::ubongo::{self, BoardState, Place, UnreadBoard, Watcher};

use crate::session::{Frame, Observer, Seen, Wanted};
use crate::words::ubongo::{self as words, Lack};
use crate::words::{Text, Worded};

/// Seconds between searches for a board that was tapped in. Each costs as much as reading the whole table.
const SEARCH_EVERY: f64 = 1.5;
/// Searches after which the players are told that it is not found. A hand may have been in the way of the first.
const SEARCHES_BEFORE_TELLING: usize = 2;
const MAX_SEARCHES: usize = 20;

/// The table in the latest frame, as the page draws it.
#[derive(Default)]
pub struct Scenery {
    pub(super) size: [usize; 2],
    pub(super) places: Vec<Place>,
    pub(super) unread: Vec<UnreadBoard>,
}

/// How far a board that was tapped in has been passed on to the watcher.
#[derive(Default)]
struct Search {
    tries: usize,
    due: f64,
    is_done: bool,
}

/// Watches a table of Ubongo boards.
#[derive(Default)]
pub struct BoardObserver {
    watcher: Watcher,
    size: [usize; 2],
    /// By the number of the correction's entry.
    searches: HashMap<usize, Search>,
}

impl Observer<Ubongo> for BoardObserver {
    type Scenery = Scenery;

    fn observe(&mut self, frame: &Frame, Wanted { request, .. }: &Wanted<Ubongo>) -> Result<Vec<Seen<Ubongo>>> {
        self.size = frame.picture.size();
        self.watcher.set_die(request.die);
        request.seats.iter().for_each(|&place| self.watcher.claim_seat(place));
        let placed: Vec<_> = request.tapped.iter().filter_map(|tapped| self.pass_on(tapped, frame)).collect();
        let sightings = self.watcher.step(frame.time, frame.picture)?;

        let boards = self.boards();
        let has_changed = |place: &&game::Place| matches!(place.progress, Progress::Empty | Progress::Unfinished);
        let changed = boards.places.iter().filter(has_changed).map(|place| place.id);
        let changed: Vec<_> = changed.filter(|place| request.doubted.contains(place)).collect();
        changed.iter().for_each(|&place| self.watcher.look_again(place));

        let changed = changed.into_iter().map(|place| Observation::At(place, Sighted::Changed));
        let mut seen: Vec<_> =
            [Observation::Boards(boards)].into_iter().chain(placed).chain(changed).map(Seen::now).collect();
        let judged = LazyCell::new(|| Arc::new(frame.picture.clone()));
        for sighting in sightings {
            let (sighted, is_pictured) = match sighting.seen {
                ubongo::Seen::Seated => continue,
                ubongo::Seen::NewBoard => (Sighted::NewBoard, false),
                ubongo::Seen::Finished => (Sighted::Finished, true),
                ubongo::Seen::Rejected(_) => (Sighted::Rejected, true),
                ubongo::Seen::HandsOff => (Sighted::HandResting, false),
            };
            let picture = is_pictured.then(|| self.evidence(sighting.place, frame.picture));
            seen.push(Seen {
                since: Some(sighting.time),
                observation: Observation::At(sighting.place, sighted),
                frames: picture.iter().map(|_| Arc::clone(&judged)).collect(),
                picture,
            });
        }
        Ok(seen)
    }

    fn scenery(&self) -> Scenery {
        Scenery { size: self.size, places: self.watcher.places(), unread: self.watcher.troubles().to_vec() }
    }
}

impl BoardObserver {
    fn boards(&self) -> Boards {
        let place = |Place { id, is_seat, centre, puzzle, state, .. }| {
            let progress = match state {
                BoardState::Away => Progress::Away,
                BoardState::Empty => Progress::Empty,
                BoardState::InProgress | BoardState::Rejected => Progress::Unfinished,
                BoardState::Hidden => Progress::Hidden,
                BoardState::Finished => Progress::Finished,
            };
            game::Place { id, spot: Spot::of(centre, self.size), is_seat, progress, puzzle }
        };
        Boards {
            places: self.watcher.places().into_iter().map(place).collect(),
            unread: self.watcher.troubles().iter().map(|board| Spot::of(middle(&board.outline), self.size)).collect(),
            aspect: self.size[0] as f64 / self.size[1] as f64,
        }
    }

    fn place(&self, id: usize) -> Option<Place> {
        self.watcher.places().into_iter().find(|place| place.id == id)
    }

    /// Has the watcher follow a board as it was tapped in. After a restart, that is done again as the board is found.
    fn pass_on(&mut self, tapped: &Tapped, frame: &Frame) -> Option<Observation> {
        let search = self.searches.entry(tapped.number).or_default();
        if search.is_done || search.tries == MAX_SEARCHES {
            return None;
        }
        let (correction, puzzle) = (&tapped.correction, tapped.correction.puzzle().ok()?);
        let lying =
            self.watcher.places().into_iter().find(|it| Some(it.id) == tapped.place && it.state != BoardState::Away);
        if let Some((place, read)) = lying.and_then(|place| Some((place.id, place.puzzle?))) {
            let is_misread = correction.read_as.as_ref().is_none_or(|area| *area == read.area.rows());
            if let Some(shift) = correction.shift.filter(|_| is_misread) {
                search.is_done = self.watcher.correct_puzzle(place, puzzle, shift);
            }
            return None;
        }
        if frame.time < search.due {
            return None;
        }
        (search.tries, search.due) = (search.tries + 1, frame.time + SEARCH_EVERY);
        let only_unread = self.watcher.troubles().first().filter(|_| self.watcher.troubles().len() == 1);
        let near = tapped.near.map(|spot| spot.pixel(self.size)).or(only_unread.map(|board| middle(&board.outline)));
        let found = near.and_then(|near| self.watcher.place_puzzle(near, puzzle, frame.picture));
        search.is_done = found.is_some();
        let is_news = search.is_done || search.tries == SEARCHES_BEFORE_TELLING;
        let at = found.and_then(|id| self.place(id)).map(|place| Spot::of(place.centre, self.size));
        is_news.then_some(Observation::Placed(correction.player, at))
    }

    /// The frame with a place's reading drawn on it.
    fn evidence(&self, place: usize, picture: &Image) -> Image {
        let mut drawn = picture.clone();
        if let Some(Err(error)) = self.watcher.judged(place).map(|judged| judged.draw(&mut drawn)) {
            tracing::warn!("a call's picture was left plain: {error}");
        }
        drawn
    }

    fn close_up(&self, place: usize, picture: &Image) -> Result<Image> {
        Ok(picture.around(&self.place(place).context(Lack::NotInView.words())?.outline)?)
    }

    /// What is wrong with the board at a place, or why that is not known.
    pub fn findings(&self, place: usize) -> Result<Vec<Text>> {
        Ok(words::findings(self.watcher.judged(place).context(Lack::NoTilesYet.words())?))
    }

    /// That board in a frame, with its flaws marked.
    pub fn picture_of_flaws(&self, place: usize, frame: &Image) -> Result<Image> {
        self.close_up(place, &self.evidence(place, frame))
    }

    /// That board in a frame, with the place of one tile outlined.
    pub fn picture_of_hint(&self, place: usize, frame: &Image) -> Result<Image> {
        let mut drawn = frame.clone();
        ensure!(self.watcher.draw_hint(place, &mut drawn)?, Lack::NotInView.words());
        self.close_up(place, &drawn)
    }
}

fn middle(corners: &[Point2<f64>]) -> Point2<f64> {
    corners.iter().fold(Point2::origin(), |sum, corner| sum + corner.coords / corners.len() as f64)
}
