//! Reads a board whose area may hold tiles. The area is then taken to be all that is paper or tile.

use super::{Board, Overview, Trouble};
use crate::ubongo::cells::corner;
use crate::ubongo::sites::Site;
use crate::{Homography, Image, Result, Stages};

/// The shares of a cell from which it is taken to be part of the area. The first leaves out the cells that a slid
/// tile reaches into, and the others take in those of a tile that is hard to see.
const FILLED: [f32; 3] = [0.72, 0.4, 0.2];
/// Two tiles, of two cells and of three.
const MIN_CELLS: usize = 5;

/// The board, and if its pictures are only guessed, why. `None` if there is no board.
pub(in crate::ubongo) fn read_site(
    image: &Image,
    site: &Site,
    stages: &Stages,
) -> Result<Option<(Board, Option<Trouble>)>> {
    let mut unread: Option<(Board, Option<Trouble>)> = None;
    for grid in site.grids(image, stages)? {
        let grid = grid?;
        let mut areas: Vec<_> = FILLED.iter().filter_map(|share| grid.area(*share)).collect();
        areas.retain(|(area, _)| area.size() >= MIN_CELLS);
        areas.dedup();
        let Some(&(ref first, mut origin)) = areas.first() else { continue };
        let pixel_from_cell = grid.pixel_from_cell * Homography::scaling(1.0, corner(origin).coords);
        let mut overview = Overview::of(image, pixel_from_cell, first, stages)?;
        // Another lattice would show no pictures either.
        let Some(mut pictures) = overview.pictures(image, stages)? else { break };
        let mut read = Vec::new();
        for (area, corner) in &areas {
            let step = (corner.0 - origin.0, corner.1 - origin.1);
            overview.move_origin(step);
            pictures.move_origin(step);
            origin = *corner;
            let board = overview.board(&pictures, area)?;
            if !board.is_guess(None) {
                read.push(board);
            } else if pictures.are_several() {
                // The tile of a picture that is left out may lie there unseen, with the area going on under it.
                let guess = if board.skips_picture { overview.unread(area) } else { board };
                if unread.as_ref().is_none_or(|(other, _)| guess.misfit < other.misfit) {
                    unread = Some((guess, Some(overview.trouble(area))));
                }
            }
        }
        if let Some(best) = read.into_iter().min_by(|a, b| a.misfit.total_cmp(&b.misfit)) {
            return Ok(Some((best, None)));
        }
    }
    Ok(unread)
}
