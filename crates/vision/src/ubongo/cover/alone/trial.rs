//! The verdict on one guess at an area, as far as the guess can be trusted.

use tableref_referee::Verdict;
use tableref_referee::ubongo::{Cell, CoverDoubt, CoverFlawKind, CoverReading, CoverSight, Puzzle, SeenTile, Shape};

use super::guess::Guess;
use super::paper::{Paper, is_shaped_as};
use crate::ubongo::PicturedTile;
use crate::ubongo::cover::JudgedBoard;
use crate::ubongo::cover::judged::{View, draw_cells};
use crate::ubongo::reading::{Rows, read_pictures};
use crate::{Image, Result, Stages, draw};

/// In cells. The lattice is fitted to the tiles and follows a slid one, so less passes than on a known outline.
const FINE_OFFSET: f64 = 0.34;
/// The quality that a guess with a doubtful piece needs before it accuses a player.
const ACCUSING_QUALITY: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Photo<'a> {
    pub image: &'a Image,
    pub die: Option<u8>,
    pub stages: &'a Stages,
}

impl Photo<'_> {
    /// Judges a guess if the pictured tiles cover it. `offered` is a reading of them that is known to.
    pub fn try_guess(&self, guess: &Guess, offered: Option<&Rows>) -> Result<Option<JudgedBoard>> {
        let (Self { image, die, stages }, Guess { pixel_from_cell, area, .. }) = (*self, guess);
        if guess.pieces.len() < 2 || !area.is_connected() {
            return Ok(None);
        }
        let confirmed = read_pictures(image, pixel_from_cell, area, stages)?.map(|board| board.pictured);
        let Some(rows) = confirmed.as_ref().or(offered.filter(|rows| guess.surely_bears(rows))) else {
            return Ok(None);
        };
        self.show(guess);
        let puzzle = Puzzle::new(area.clone(), shapes(rows));
        let paper = Paper::of(image, guess, &confirmed.as_deref().unwrap_or_default().concat())?;
        let unsure = |doubt| JudgedBoard::unsure(doubt, *pixel_from_cell, &puzzle);
        // The pictured tiles would also cover a guess in which one lies over the outline, but then paper shows.
        if paper.shows {
            paper.scene.show(stages);
            let with_gaps = by_gaps(guess, &paper, &rows.concat()).filter(|_| guess.is_plain());
            return Ok(Some(with_gaps.unwrap_or_else(|| unsure(CoverDoubt::Loose))));
        }
        let judged = JudgedBoard::of(&paper.scene, View::new(image, *pixel_from_cell), &puzzle, die, stages);
        let is_far_off = judged.best_tiles().iter().flat_map(|tile| tile.offset).any(|by| by.abs() > FINE_OFFSET);
        let is_sound = |rows: &Rows| {
            guess.bears(rows)
                && !may_hold_print(guess, rows, &paper)
                && is_sound_accusation(&judged, guess, rows, offered)
        };
        Ok(Some(match judged.ruling.verdict {
            Verdict::Valid if is_far_off => unsure(CoverDoubt::Loose),
            Verdict::Invalid if !confirmed.as_ref().is_some_and(is_sound) => unsure(CoverDoubt::Unclear),
            // With nothing to vouch for the guess, its tiles may be the stripes of a loose one.
            Verdict::Unsure if confirmed.is_none() => unsure(judged.ruling.doubt.unwrap_or(CoverDoubt::Unclear)),
            _ => judged,
        }))
    }

    pub fn show(&self, guess: &Guess) {
        self.stages.show("enclosed-tiles", || {
            let mut picture = self.image.clone();
            let outline =
                |piece: &Vec<_>| draw_cells(&mut picture, &guess.pixel_from_cell, piece, [0.0; 2], draw::GOOD);
            guess.pieces.iter().try_for_each(outline).map(|()| picture)
        });
    }
}

/// Whether a pocket of the print may stand in for a tile that was overlooked, most easily one of the print's colour.
fn may_hold_print(guess: &Guess, rows: &Rows, paper: &Paper) -> bool {
    let crisp = guess.pieces.iter().filter(|piece| !guess.doubtful.contains(&piece[0])).count();
    let mut unseen =
        rows.iter().flatten().filter(|tile| !guess.pieces.iter().any(|piece| is_shaped_as(piece, &[tile])));
    !guess.doubtful.is_empty()
        && (crisp < 2
            || guess.quality < ACCUSING_QUALITY
            || unseen.any(|tile| paper.has_colour_of(&guess.doubtful, tile)))
}

/// Tiles that are not the pictured ones are also what a wrong guess, or a misread picture, looks like.
fn is_sound_accusation(judged: &JudgedBoard, guess: &Guess, rows: &Rows, offered: Option<&Rows>) -> bool {
    let (tiles, flaws) = (judged.best_tiles(), &judged.ruling.flaws);
    if matches!(&flaws[..], [only] if only.kind == CoverFlawKind::WrongTile) && tiles.len() == rows[0].len() {
        return true;
    }
    let is_piece = |cells: &[Cell]| guess.pieces.iter().any(|piece| sorted(piece.iter()) == sorted(cells.iter()));
    // Two small pictures are easily misread to fit, unless they read the same with no area to fit.
    let pictured = || rows.iter().flatten().map(|tile| &tile.shape);
    let is_read_twice = offered.is_some_and(|offered| {
        offered.iter().flatten().all(|tile| pictured().any(|shape| shape.is_same_tile(&tile.shape)))
    });
    let sizes_agree = sorted(tiles.iter().map(|tile| tile.cells.len())) == sorted(pictured().map(Shape::size));
    let may_be_misread = tiles.len() <= 2 && flaws.len() >= tiles.len() && !(is_read_twice && sizes_agree);
    !may_be_misread && guess.is_plain() && tiles.iter().all(|tile| is_piece(&tile.cells))
}

fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values
}

pub fn shapes(rows: &Rows) -> Vec<Vec<Shape>> {
    rows.iter().map(|row| row.iter().map(|tile| tile.shape.clone()).collect()).collect()
}

/// A ruling by the gaps alone, unless they may be a white tile.
pub fn by_gaps(guess: &Guess, paper: &Paper, pictured: &[PicturedTile]) -> Option<JudgedBoard> {
    let mut white_tiles = pictured.iter().filter(|tile| paper.is_like(tile)).map(|tile| tile.shape.size());
    if paper.gaps.is_empty() || white_tiles.any(|cells| (cells - 1..2 * cells).contains(&paper.gaps.len())) {
        return None;
    }
    let tiles = guess.pieces.iter().filter(|piece| !piece.iter().all(|cell| paper.gaps.contains(cell)));
    let mut sight = CoverSight::default();
    sight.readings = vec![CoverReading::new(tiles.map(|cells| SeenTile::new(cells.clone(), [0.0; 2])).collect(), 0.0)];
    sight.bare.clone_from(&paper.gaps);
    Some(JudgedBoard::from_sight(sight, guess.pixel_from_cell, &Puzzle::new(guess.area.clone(), Vec::new()), None))
}
