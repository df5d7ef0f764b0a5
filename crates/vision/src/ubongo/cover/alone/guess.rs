//! Which pieces on a lattice make up the area.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use super::enclosure::{FENCE, Piece};
use super::lattices::Candidate;
use crate::Homography;
use crate::boxes::holds;
use crate::ubongo::PicturedTile;
use crate::ubongo::cells::{extent, neighbours, size_of};

/// Besides [`FENCE`], these are tried: a tile may have the print's colour, and the print may have lines.
const OTHER_FENCES: [f32; 3] = [0.7, 1.5, 2.2];
/// Qualities of a piece that may be a tile, and of one that cannot be anything else.
const POSSIBLE: f32 = 0.15;
const PLAIN: f32 = 0.85;
/// A pocket of the print has a quality below this.
const POCKET: f32 = 0.32;
/// The quality at which a cell speaks neither for a guess nor against it.
const EVEN: f32 = 0.65;
/// What a piece gains by having the shape of a pictured tile.
const PICTURED_BONUS: f32 = 0.1;
/// These bound the search: pieces to choose from, and pieces in an area.
const MOST_PIECES: usize = 24;
const MOST_CHOSEN: usize = 6;

/// Tiles and pale patches on a lattice, which may be an area.
pub struct Guess {
    pub pixel_from_cell: Homography,
    pub area: Shape,
    /// Opposite corners of the board, in cells.
    pub board: [Point2<f64>; 2],
    pub pieces: Vec<Vec<Cell>>,
    /// The mean quality of its cells' pieces, and the quality of the worst piece.
    pub quality: f32,
    pub weakest: f32,
}

impl Guess {
    /// Shares for [`Self::likely`]: without the pieces that look like the print, and with the crisp ones among them.
    pub const LIKELY: f32 = 0.6;
    pub const CONCEIVABLE: f32 = 0.27;

    fn new(Candidate { pixel_from_cell, board, .. }: &Candidate, chosen: &[&Piece]) -> Option<Self> {
        let cells = || chosen.iter().flat_map(|piece| piece.cells.iter().copied());
        let area = Shape::new(cells()).ok()?;
        let (left, top) = cells().fold((i32::MAX, i32::MAX), |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
        Some(Self {
            pixel_from_cell: *pixel_from_cell * Homography::scaling(1.0, Vector2::new(left, top).cast()),
            board: board.map(|corner| corner - Vector2::new(left, top).cast()),
            pieces: chosen.iter().map(|piece| piece.cells.iter().map(|(x, y)| (x - left, y - top)).collect()).collect(),
            quality: chosen.iter().map(|piece| piece.worth()).sum::<f32>() / area.size() as f32,
            weakest: chosen.iter().map(|piece| piece.quality).fold(1.0, f32::min),
            area,
        })
    }

    /// An area that was read with nothing on it.
    pub fn empty(pixel_from_cell: Homography, area: Shape) -> Self {
        let board = extent(&area);
        Self { pixel_from_cell, area, board, pieces: Vec::new(), quality: 1.0, weakest: 1.0 }
    }

    pub fn worth(&self) -> f32 {
        (self.quality - EVEN) * self.area.size() as f32
    }

    /// The pieces with at least `share` of the best one's quality, for when nothing is known of the puzzle.
    pub fn likely(candidate: &Candidate, share: f32) -> Option<Self> {
        let pieces = candidate.fences.enclosure(FENCE).pieces;
        let best = pieces.iter().map(|piece| piece.quality).fold(0.0, f32::max);
        Self::new(candidate, &pieces.iter().filter(|piece| piece.quality > best * share).collect::<Vec<_>>())
    }

    /// The best pieces whose cells every row can cover, unless they leave out a plain tile.
    pub fn covered_by(candidate: &Candidate, rows: &[Vec<Shape>]) -> Option<Self> {
        let mut pool: Vec<Piece> = [FENCE]
            .into_iter()
            .chain(OTHER_FENCES)
            .flat_map(|fence| candidate.fences.enclosure(fence).pieces)
            .collect();
        let mut shapes: Vec<Shape> = rows.iter().flatten().flat_map(Shape::orientations).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let pictured = shapes.iter().flat_map(|shape| candidate.fences.placements(shape));
        pool.extend(pictured.map(|piece| Piece { quality: piece.quality + PICTURED_BONUS, ..piece }));
        pool.retain(|piece| piece.quality > POSSIBLE);
        pool.sort_by(|a, b| a.cells.cmp(&b.cells).then(b.quality.total_cmp(&a.quality)));
        pool.dedup_by(|later, first| later.cells == first.cells);
        pool.sort_by(|a, b| b.quality.total_cmp(&a.quality));
        let sure: Vec<Cell> =
            pool.iter().filter(|piece| piece.quality > PLAIN).flat_map(|piece| piece.cells.clone()).collect();
        pool.retain(|piece| piece.quality > EVEN || !piece.cells.iter().any(|cell| sure.contains(cell)));
        pool.truncate(MOST_PIECES);

        let mut choices = Vec::new();
        choose(&pool, rows.first()?.iter().map(Shape::size).sum(), &mut Vec::new(), &mut choices);
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        choices.iter().find_map(|(_, chosen)| {
            let takes = |cell: &Cell| chosen.iter().any(|piece| piece.cells.contains(cell));
            let is_left_out = |piece: &Piece| {
                !piece.cells.iter().any(takes)
                    && piece.cells.iter().flat_map(|cell| neighbours(*cell)).any(|cell| takes(&cell))
            };
            let leaves_a_tile = pool.iter().any(|piece| piece.quality > PLAIN && is_left_out(piece));
            let guess = Self::new(candidate, chosen).filter(|guess| !leaves_a_tile && guess.area.is_connected())?;
            Puzzle::new(guess.area.clone(), rows.to_vec()).is_solvable().then_some(guess)
        })
    }

    /// Whether these pictures are printed on this board, and not on a cloth or a neighbour.
    pub fn bears(&self, rows: &[Vec<PicturedTile>]) -> bool {
        // Six rows that all cover an area are no accident.
        rows.len() > 1
            || rows
                .iter()
                .flatten()
                .all(|tile| holds(&self.board, tile.corner + size_of(&tile.shape) * tile.cell / 2.0, 0.0))
    }

    /// Whether none of its pieces can be a pocket of the print.
    pub fn is_plain(&self) -> bool {
        self.weakest > POCKET
    }
}

/// Adds each way to make up `cells` more cells from `pool`, with its worth.
fn choose<'a>(pool: &'a [Piece], cells: usize, chosen: &mut Vec<&'a Piece>, choices: &mut Vec<(f32, Vec<&'a Piece>)>) {
    if cells == 0 {
        return choices.push((chosen.iter().map(|piece| piece.worth()).sum(), chosen.clone()));
    }
    for (index, piece) in pool.iter().enumerate() {
        let is_free = chosen.iter().all(|other| other.cells.iter().all(|cell| !piece.cells.contains(cell)));
        if chosen.len() < MOST_CHOSEN && piece.cells.len() <= cells && is_free {
            chosen.push(piece);
            choose(&pool[index + 1..], cells - piece.cells.len(), chosen, choices);
            chosen.pop();
        }
    }
}
