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
use super::align::{holds, size_of};
use super::judged::{View, draw_cells};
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
    let mut judged = judge_covered(image, [Point2::origin(), Point2::from(image.size()).cast()], die, stages)?;
    for Board { puzzle, pixel_from_cell, .. } in find_boards(image, stages)?.read {
        let middle = pixel_from_cell.apply((size_of(&puzzle.area) / 2.0).into());
        let empty = Guess::empty(pixel_from_cell, puzzle.area.clone());
        if !judged.iter().any(|board| board.is_near(middle)) {
            judged.extend(by_gaps(&empty, &Paper::of(image, &empty)?, &[]).map(|board| board.with_puzzle(puzzle)));
        }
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
        dump!(
            "LATT {:?}",
            candidates
                .iter()
                .take(4)
                .map(|c| format!(
                    "{:.1}@{:.0}",
                    c.score,
                    super::flat::cell_pixels(&c.pixel_from_cell, nalgebra::Point2::new(4.0, 4.0))
                ))
                .collect::<Vec<_>>()
        );
        let candidates = &candidates[..candidates.len().min(LATTICES_FOR_AREA)];
        let (mut doubted, mut unexplained) = (None, Vec::new());
        for likely in candidates.iter().take(LATTICES_FOR_PICTURES).filter_map(Guess::likely) {
            self.show(&likely);
            let mut judged = self.judge_area(&likely, None)?;
            if judged.as_ref().is_none_or(is_unsure) {
                let mut readings = pictured_rows(self.image, &likely.pixel_from_cell, &likely.area, self.stages)?;
                readings.retain(|rows| likely.bears(rows));
                dump!(
                    "ROWS {:?} {:.2} {:?}",
                    likely.area,
                    likely.weakest,
                    readings.iter().take(3).map(|rows| shapes(rows)[0].clone()).collect::<Vec<_>>()
                );
                if let Some((guess, rows)) = best_area(candidates, &readings) {
                    judged = self.judge_area(&guess, Some(rows))?.or(judged);
                }
                unexplained.push((likely, readings.first().map(|rows| rows.concat())));
            }
            match judged {
                Some(judged) if !is_unsure(&judged) => return Ok(Some(judged)),
                unsure => doubted = doubted.or(unsure),
            }
        }
        // A gap beside tiles on a board is a flaw whatever the area.
        for (likely, pictured) in unexplained {
            let is_board = likely.is_plain() && (pictured.is_some() || likely.area.size() >= TELLING_CELLS);
            if is_board
                && let Some(judged) = by_gaps(&likely, &Paper::of(self.image, &likely)?, &pictured.unwrap_or_default())
            {
                return Ok(Some(judged));
            }
        }
        Ok(doubted)
    }

    /// Judges a guess if the pictured tiles cover it. `offered` is a reading of them that is known to.
    fn judge_area(&self, guess: &Guess, offered: Option<&Rows>) -> Result<Option<JudgedBoard>> {
        if guess.pieces.len() < 2 || !guess.area.is_connected() {
            return Ok(None);
        }
        let confirmed = read_pictures(self.image, &guess.pixel_from_cell, &guess.area, self.stages)?
            .map(|board| board.pictured)
            .filter(|rows| guess.bears(rows));
        dump!(
            "GUESS {:?} {:?} {:.2} {:.2} {}",
            guess.area,
            guess.pieces.iter().map(Vec::len).collect::<Vec<_>>(),
            guess.quality,
            guess.weakest,
            confirmed.is_some()
        );
        let Some(rows) = confirmed.as_ref().or(offered) else { return Ok(None) };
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
        let is_sound = is_as_guessed && confirmed.is_some() && guess.is_plain();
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

fn is_unsure(board: &JudgedBoard) -> bool {
    board.ruling.verdict == Verdict::Unsure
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
    dump!("PAPER {:.2?} {} {:?}", paper.colour, paper.shows, paper.gaps);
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
