//! Judges boards from one photo, with tiles already on them.
//!
//! `edges` give each board's `plane`. On it, `lattices` are tried until lines fence tiles in (`enclosure`). A
//! `guess` at the area stands only if the pictured tiles cover it, and no `paper` shows beside it.

mod edges;
mod enclosure;
mod guess;
mod lattices;
mod paper;
mod plane;
mod spread;

use nalgebra::Point2;
use tableref_referee::Verdict;
use tableref_referee::ubongo::{CoverDoubt, CoverReading, CoverSight, Puzzle, SeenTile, Shape};

use self::guess::Guess;
use self::lattices::Candidate;
use self::paper::Paper;
use super::JudgedBoard;
use super::judged::{View, draw_cells};
use crate::boxes::holds;
use crate::ubongo::reading::{pictured_rows, read_pictures};
use crate::ubongo::{Board, PicturedTile, find_boards};
use crate::{Homography, Image, Result, Stages, draw};

/// Planes that are looked for in one thing: boards may touch, or lie on a sheet.
const PLANES_PER_THING: usize = 3;
/// A lattice with a lower score encloses no tile.
const LEAST_SCORE: f32 = 0.25;
/// Lattices of one plane on which an area is looked for, and from which pictures and gaps are.
const LATTICES_FOR_AREA: usize = 6;
const LATTICES_FOR_PICTURES: usize = 2;
/// Rival readings of the pictures that are tried.
const MOST_READINGS: usize = 3;
/// Cells of tiles that make a board, even if its pictures cannot be read.
const TELLING_CELLS: usize = 8;

type Rows = Vec<Vec<PicturedTile>>;

/// The boards with tiles on them, between the least and the greatest pixel of `region`.
pub fn judge_covered(
    image: &Image,
    region: [Point2<f64>; 2],
    die: Option<u8>,
    stages: &Stages,
) -> Result<Vec<JudgedBoard>> {
    let (photo, mut judged) = (Photo { image, die, stages }, Vec::<JudgedBoard>::new());
    let pixel_from_picture = Homography::scaling(edges::longer_side(image), edges::middle_of(image).coords);
    for mut edges in edges::by_thing(image, region)? {
        for plane in std::iter::from_fn(|| plane::take_plane(&mut edges)).take(PLANES_PER_THING) {
            let (pixel_from_plane, bounds) = (pixel_from_picture * plane.picture_from_plane, plane.bounds);
            if !judged.iter().any(|board| holds(&bounds, pixel_from_plane.inverse().apply(board.centre()), 0.0)) {
                let mut candidates = lattices::candidates(image, &pixel_from_plane, bounds)?;
                candidates.retain(|candidate| candidate.score >= LEAST_SCORE);
                let board = photo.judge_plane(&candidates)?;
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
        judged.extend(by_gaps(&empty, &Paper::of(image, &empty)?, &[]).map(|board| board.with_puzzle(puzzle)));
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

struct Photo<'a> {
    image: &'a Image,
    die: Option<u8>,
    stages: &'a Stages,
}

impl Photo<'_> {
    fn judge_plane(&self, candidates: &[Candidate]) -> Result<Option<JudgedBoard>> {
        let candidates = &candidates[..candidates.len().min(LATTICES_FOR_AREA)];
        let (mut best, mut unexplained) = (None, Vec::new());
        for candidate in candidates.iter().take(LATTICES_FOR_PICTURES) {
            let Some(likely) = Guess::likely(candidate, Guess::LIKELY) else { continue };
            self.show(&likely);
            let wider = Guess::likely(candidate, Guess::CONCEIVABLE).filter(|wider| wider.area != likely.area);
            for guess in wider.iter().chain([&likely]) {
                if settles(&mut best, self.judge_area(guess, None)?) {
                    return Ok(best);
                }
            }
            let readings = pictured_rows(self.image, &likely.pixel_from_cell, &likely.area, self.stages)?;
            if let Some((guess, rows)) = best_area(candidates, &readings)
                && settles(&mut best, self.judge_area(&guess, Some(rows))?)
            {
                return Ok(best);
            }
            let pictured = readings.into_iter().find(|rows| likely.bears(rows)).map(|rows| rows.concat());
            unexplained.push((likely, pictured));
        }
        // A gap beside tiles on a board is a flaw whatever the area.
        for (likely, pictured) in unexplained {
            let is_telling = pictured.is_some() || likely.area.size() >= TELLING_CELLS && likely.pieces.len() > 1;
            let is_board = is_telling && likely.is_plain();
            if is_board
                && let Some(judged) = by_gaps(&likely, &Paper::of(self.image, &likely)?, &pictured.unwrap_or_default())
            {
                return Ok(Some(judged));
            }
        }
        Ok(best)
    }

    /// Judges a guess if the pictured tiles cover it. `offered` is a reading of them that is known to.
    fn judge_area(&self, guess: &Guess, offered: Option<&Rows>) -> Result<Option<JudgedBoard>> {
        if guess.pieces.len() < 2 || !guess.area.is_connected() {
            return Ok(None);
        }
        let confirmed =
            read_pictures(self.image, &guess.pixel_from_cell, &guess.area, self.stages)?.map(|board| board.pictured);
        let Some(rows) = confirmed.as_ref().or(offered.filter(|rows| guess.bears(rows))) else { return Ok(None) };
        self.show(guess);
        let (puzzle, paper) = (Puzzle::new(guess.area.clone(), shapes(rows)), Paper::of(self.image, guess)?);
        let unclear = JudgedBoard::unsure(CoverDoubt::Unclear, guess.pixel_from_cell, &puzzle);
        // The pictured tiles would also cover a guess in which one lies over the outline, but then paper shows.
        if paper.shows {
            paper.scene.show(self.stages);
            return Ok(by_gaps(guess, &paper, &rows.concat()).filter(|_| guess.is_plain()).or(Some(unclear)));
        }
        let judged =
            JudgedBoard::of(&paper.scene, View::new(self.image, guess.pixel_from_cell), &puzzle, self.die, self.stages);
        // Tiles that are not the pictured ones are also what a wrong guess looks like.
        let mut tiles = judged.sight.readings.iter().take(1).flat_map(|best| &best.tiles);
        let is_as_guessed = tiles.all(|tile| {
            guess
                .pieces
                .iter()
                .any(|piece| piece.len() == tile.cells.len() && tile.cells.iter().all(|cell| piece.contains(cell)))
        });
        // So are two tiles of which neither is pictured: two small pictures are easily misread to fit.
        let may_be_misread = judged.tiles() <= 2 && judged.ruling.flaws.len() >= judged.tiles();
        let is_sound =
            !may_be_misread && is_as_guessed && guess.is_plain() && confirmed.is_some_and(|rows| guess.bears(&rows));
        Ok(Some(if is_sound || judged.ruling.verdict != Verdict::Invalid { judged } else { unclear }))
    }

    fn show(&self, guess: &Guess) {
        self.stages.show("enclosed-tiles", || {
            let mut picture = self.image.clone();
            let outline =
                |piece: &Vec<_>| draw_cells(&mut picture, &guess.pixel_from_cell, piece, [0.0; 2], draw::GOOD);
            guess.pieces.iter().try_for_each(outline).map(|()| picture)
        });
    }
}

/// Keeps the judgement that explains the most tiles, and says whether the search may end. A wrong tile does not end
/// it, since a guess that has left out a tile reads the same.
fn settles(best: &mut Option<JudgedBoard>, next: Option<JudgedBoard>) -> bool {
    let Some(next) = next else { return false };
    let is_decided = |board: &JudgedBoard| board.ruling.verdict != Verdict::Unsure;
    let is_outweighed = best.as_ref().is_some_and(|best| is_decided(best) && best.cells() >= next.cells());
    let is_settled =
        is_decided(&next) && (!next.sight.bare.is_empty() || next.ruling.verdict == Verdict::Valid && !is_outweighed);
    let rank = |board: &JudgedBoard| (board.tiles(), is_decided(board));
    if is_settled || !is_outweighed && best.as_ref().is_none_or(|best| rank(&next) > rank(best)) {
        *best = Some(next);
    }
    is_settled
}

/// The best area that any of the first readings of the pictures covers. A reading that has missed a tile could
/// cover an area that has missed one too, so none with fewer tiles than the first is tried.
fn best_area<'a>(candidates: &[Candidate], readings: &'a [Rows]) -> Option<(Guess, &'a Rows)> {
    let tiles = |rows: &Rows| rows.iter().map(Vec::len).sum::<usize>();
    let fullest = readings.iter().filter(|rows| tiles(rows) >= tiles(&readings[0])).take(MOST_READINGS);
    let guesses = fullest.flat_map(|rows| {
        candidates.iter().filter_map(move |lattice| Some((Guess::covered_by(lattice, &shapes(rows))?, rows)))
    });
    guesses.reduce(|best, next| if next.0.worth() > best.0.worth() { next } else { best })
}

fn shapes(rows: &Rows) -> Vec<Vec<Shape>> {
    rows.iter().map(|row| row.iter().map(|tile| tile.shape.clone()).collect()).collect()
}

/// A ruling by the gaps alone, unless they may be a white tile.
fn by_gaps(guess: &Guess, paper: &Paper, pictured: &[PicturedTile]) -> Option<JudgedBoard> {
    let mut white_tiles = pictured.iter().filter(|tile| paper.is_like(tile.colour)).map(|tile| tile.shape.size());
    if paper.gaps.is_empty() || white_tiles.any(|cells| (cells - 1..2 * cells).contains(&paper.gaps.len())) {
        return None;
    }
    let tiles = guess.pieces.iter().filter(|piece| !piece.iter().all(|cell| paper.gaps.contains(cell)));
    let mut sight = CoverSight::default();
    sight.readings = vec![CoverReading::new(tiles.map(|cells| SeenTile::new(cells.clone(), [0.0; 2])).collect(), 0.0)];
    sight.bare.clone_from(&paper.gaps);
    Some(JudgedBoard::from_sight(sight, guess.pixel_from_cell, &Puzzle::new(guess.area.clone(), Vec::new()), None))
}
