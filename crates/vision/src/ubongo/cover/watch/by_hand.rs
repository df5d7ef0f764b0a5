//! What the players can tell the watcher, and ask of it.

use std::sync::Arc;

use nalgebra::{Matrix3, Point2, Vector2};
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use super::tracked::Tracked;
use super::{Seen, Sighting, Spot, Watcher};
use crate::draw::GOOD;
use crate::ubongo::cover::judged::draw_cells;
use crate::ubongo::reading::lattice;
use crate::ubongo::{Board, find_boards};
use crate::{Homography, Image, Result, Stages};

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
        if std::mem::replace(&mut self.die, die) != die {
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
        let shift = Vector2::new(shift.0, shift.1).cast::<f64>();
        let old_from_new = Homography::scaling(1.0, shift);
        let mut board =
            Board { puzzle, pixel_from_cell: tracked.board.pixel_from_cell * old_from_new, ..tracked.board.clone() };
        board.pictured.iter_mut().flatten().for_each(|tile| tile.corner -= shift);
        let Ok(mut corrected) = Tracked::new(board, Arc::clone(&tracked.empty), tracked.arrived) else { return false };
        corrected.pixel_from_cell = tracked.pixel_from_cell * old_from_new;
        corrected.is_corrected = true;
        corrected.carry_on_from(tracked);
        *tracked = corrected;
        true
    }

    /// Follows an empty board that could not be read, given its puzzle at any quarter turn. Gives its place, or
    /// `None` if the pale area nearest to the pixel `near` does not have that shape.
    pub fn place_puzzle(&mut self, near: Point2<f64>, puzzle: Puzzle, image: &Image) -> Option<usize> {
        let unread = find_boards(image, &Stages::default()).ok()?.unread;
        let distance =
            |outline: &[Point2<f64>]| outline.iter().map(|at| (at - near).norm()).fold(f64::INFINITY, f64::min);
        let nearest = unread.iter().min_by(|a, b| distance(&a.outline).total_cmp(&distance(&b.outline)))?;
        let lattices = lattice::fit(&nearest.outline, image.size());
        let pixel_from_cell =
            lattices.iter().find_map(|seen| Some(seen.pixel_from_cell * turn_onto(&puzzle.area, &seen.shape)?))?;
        let board = Board { puzzle, pixel_from_cell, pale: [u8::MAX; 3], pictured: Vec::new() };
        self.follow(board, &Arc::new(image.clone())).ok()
    }

    /// Draws where one tile belongs. Says whether there was such a place, with a puzzle that can be solved.
    pub fn draw_hint(&self, place: usize, image: &mut Image) -> Result<bool> {
        let Some(Spot { tracked, .. }) = self.spot(place) else { return Ok(false) };
        let Ok(Some(hint)) = tracked.board.puzzle.hint(self.die) else { return Ok(false) };
        draw_cells(image, &tracked.pixel_from_cell, &hint.cells, [0.0; 2], GOOD).map(|()| true)
    }

    fn spot_mut(&mut self, id: usize) -> Option<&mut Spot> {
        self.spots.iter_mut().find(|spot| spot.id == id)
    }
}

/// The quarter turns that take the cells of `from` onto those of `to`.
fn turn_onto(from: &Shape, to: &Shape) -> Option<Homography> {
    let turned = |(shape, map): &(Shape, Matrix3<f64>)| {
        Some((shape.turned(), Matrix3::new(0.0, -1.0, shape.height().into(), 1.0, 0.0, 0.0, 0.0, 0.0, 1.0) * map))
    };
    let mut turns = std::iter::successors(Some((from.clone(), Matrix3::identity())), turned).take(4);
    turns.find(|(shape, _)| shape == to).map(|(_, map)| Homography::from_matrix(map))
}
