//! What the players can tell the watcher, and ask of it.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::{Cell, Puzzle};

use super::{Seen, Sighting, Spot, Watcher};
use crate::boxes::holds;
use crate::draw::GOOD;
use crate::ubongo::cover::judged::draw_cells;
use crate::ubongo::cover::photo::placings;
use crate::ubongo::cover::sight::Look;
use crate::ubongo::reading::{Overview, whole};
use crate::ubongo::{Board, sites};
use crate::{Image, Result, Stages};

impl Watcher {
    /// Says that somebody plays at a place, before they have laid a tile.
    pub fn claim_seat(&mut self, place: usize) {
        if let Some(spot) = self.spot_mut(place).filter(|spot| !spot.is_seat) {
            spot.is_seat = true;
            let arrived = spot.tracked.arrived;
            self.sightings.extend([Seen::Seated, Seen::NewBoard].map(|seen| Sighting::new(arrived, place, seen)));
        }
    }

    /// Says which printed row counts. With `None`, any one does.
    pub fn set_die(&mut self, die: Option<u8>) {
        if std::mem::replace(&mut self.evening.die, die) != die {
            self.spots.iter_mut().for_each(|spot| spot.tracked.look_again(false));
        }
    }

    /// Lets a board be reported as finished again, after its finish was struck.
    pub fn look_again(&mut self, place: usize) {
        if let Some(spot) = self.spot_mut(place) {
            spot.tracked.look_again(true);
        }
    }

    /// Replaces a misread puzzle. The new area's cell (0, 0) lies at the old area's cell `shift`. Says whether it
    /// was done.
    pub fn correct_puzzle(&mut self, place: usize, puzzle: Puzzle, shift: Cell) -> bool {
        let Some(Spot { tracked, .. }) = self.spot_mut(place) else { return false };
        let shift = Vector2::new(shift.0, shift.1).cast();
        tracked.correct(puzzle, shift).inspect_err(|error| tracing::warn!("{error}")).is_ok()
    }

    /// Follows a board that could not be read, given its puzzle at any quarter turn. Gives its place, or `None` if
    /// no area of that shape lies near the pixel `near`. Tiles may lie on it already.
    pub fn place_puzzle(&mut self, near: Point2<f64>, puzzle: Puzzle, image: &Image) -> Option<usize> {
        let place =
            find_area(image, near, puzzle).and_then(|found| found.map_or(Ok(None), |it| self.follow(it, image)));
        place.inspect_err(|error| tracing::warn!("{error}")).ok()?
    }

    /// Draws where one tile belongs. Says whether there was such a place, with a puzzle that can be solved.
    pub fn draw_hint(&self, place: usize, image: &mut Image) -> Result<bool> {
        let Some(Spot { tracked, .. }) = self.spot(place) else { return Ok(false) };
        let Ok(Some(hint)) = tracked.board.puzzle.hint(self.evening.die) else { return Ok(false) };
        draw_cells(image, &tracked.pixel_from_cell, &hint.cells, [0.0; 2], GOOD).map(|()| true)
    }

    fn spot_mut(&mut self, id: usize) -> Option<&mut Spot> {
        self.spots.iter_mut().find(|spot| spot.id == id)
    }
}

fn find_area(image: &Image, near: Point2<f64>, puzzle: Puzzle) -> Result<Option<Board>> {
    /// In the sizes of an area: about as far as its board reaches.
    const REACH: f64 = 1.5;
    let stages = Stages::default();
    let mut sites = sites::find(image, whole(image), &stages)?;
    sites.retain(|site| holds(&site.bounds, near, REACH * (site.bounds[1] - site.bounds[0]).max()));
    let Some(site) = sites.iter().min_by(|a, b| (a.centre() - near).norm().total_cmp(&(b.centre() - near).norm()))
    else {
        return Ok(None);
    };
    for grid in site.grids(image, &stages)? {
        for placing in placings(grid?, &puzzle.area) {
            if !Look::at(image, placing, &puzzle.area, None, &stages)?.has_other_outline() {
                return Ok(Some(Overview::of(image, placing, &puzzle.area, &stages)?.board_with(puzzle)));
            }
        }
    }
    Ok(None)
}
