//! Judges boards from one photo, with tiles already on them.
//!
//! `edges` give each board's `plane`. On it, `lattices` are tried until lines fence tiles in (`enclosure`). The
//! `search` makes one `guess` at the area after another. Its `trial` asks that the pictured tiles cover it, and
//! that no `paper` shows beside it.

mod edges;
mod enclosure;
mod guess;
mod lattices;
mod outcome;
mod palest;
mod paper;
mod plane;
mod search;
mod spread;
mod trial;

use nalgebra::Point2;
use tableref_referee::Verdict;

use self::guess::Guess;
use self::paper::Paper;
use self::trial::{Photo, by_gaps};
use super::JudgedBoard;
use crate::boxes::holds;
use crate::ubongo::{Board, find_boards};
use crate::{Homography, Image, Result, Stages};

/// Planes that are looked for in one thing: boards may touch, or lie on a sheet.
const PLANES_PER_THING: usize = 3;
/// A lattice with a lower score encloses no tile.
const LEAST_SCORE: f32 = 0.25;
/// A plane with less than this share of the score of one within it is the cloth, or that board seen askew.
const OUTSHONE: f32 = 0.45;

/// The boards with tiles on them, between the least and the greatest pixel of `region`.
pub fn judge_covered(
    image: &Image,
    region: [Point2<f64>; 2],
    die: Option<u8>,
    stages: &Stages,
) -> Result<Vec<JudgedBoard>> {
    let (photo, mut judged) = (Photo { image, die, stages }, Vec::<JudgedBoard>::new());
    let pixel_from_picture = Homography::scaling(edges::longer_side(image), edges::middle_of(image).coords);
    let mut searched: Vec<(Point2<f64>, f32)> = Vec::new();
    for mut edges in edges::by_thing(image, region)? {
        for plane in std::iter::from_fn(|| plane::take_plane(&mut edges)).take(PLANES_PER_THING) {
            let (pixel_from_plane, bounds) = (pixel_from_picture * plane.picture_from_plane, plane.bounds);
            let is_on_it = |pixel| holds(&bounds, pixel_from_plane.inverse().apply(pixel), 0.0);
            if judged.iter().any(|board| is_on_it(board.centre())) {
                continue;
            }
            let mut candidates = lattices::candidates(image, &pixel_from_plane, bounds)?;
            candidates.retain(|candidate| candidate.score >= LEAST_SCORE);
            if let Some(best) = candidates.first()
                && !searched.iter().any(|(middle, score)| is_on_it(*middle) && best.score < OUTSHONE * score)
            {
                searched.push((pixel_from_plane.apply(nalgebra::center(&bounds[0], &bounds[1])), best.score));
                let board = search::judge_plane(&photo, &candidates)?;
                judged.extend(board.filter(|board| !judged.iter().any(|other| other.is_near(board.centre()))));
            }
        }
    }
    Ok(judged)
}

/// Every board, the empty ones too.
pub fn judge(image: &Image, die: Option<u8>, stages: &Stages) -> Result<Vec<JudgedBoard>> {
    let mut judged = Vec::new();
    for Board { puzzle, pixel_from_cell, .. } in find_boards(image, stages)?.read {
        let empty = Guess::empty(pixel_from_cell, puzzle.area.clone());
        judged.extend(by_gaps(&empty, &Paper::of(image, &empty, &[])?, &[]).map(|board| board.with_puzzle(puzzle)));
    }
    let mut covered = judge_covered(image, [Point2::origin(), Point2::from(image.size()).cast()], die, stages)?;
    covered.retain(|board| !judged.iter().any(|empty| empty.is_near(board.centre())));
    judged.extend(covered);
    // Beside boards that were made out, something in which no tiles were is more likely clutter.
    let is_telling = |board: &JudgedBoard| board.ruling.verdict != Verdict::Unsure || board.tiles() > 1;
    if judged.iter().any(is_telling) {
        judged.retain(is_telling);
    }
    Ok(judged)
}
