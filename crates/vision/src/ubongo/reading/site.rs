//! Reads a board whose area may hold tiles. The area is then taken to be all that is paper or tile.

use super::{Board, Overview, Trouble};
use crate::ubongo::sites::Site;
use crate::{Image, Result, Stages};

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
        areas.dedup_by(|a, b| a.0 == b.0);
        let mut read = Vec::new();
        for (area, pixel_from_cell) in areas.into_iter().filter(|(area, _)| area.size() >= MIN_CELLS) {
            let overview = Overview::of(image, pixel_from_cell, &area, stages)?;
            let Some(pictures) = overview.pictures(image, stages)? else { return Ok(unread) };
            let board = overview.board(&pictures, &area)?;
            if !board.is_guess {
                read.push(board);
            } else if !pictures.are_several() {
                break;
            } else if unread.is_none() {
                unread = Some((board, Some(overview.trouble(&area))));
            }
        }
        if let Some(best) = read.into_iter().min_by(|a, b| a.misfit.total_cmp(&b.misfit)) {
            return Ok(Some((best, None)));
        }
    }
    Ok(unread)
}
