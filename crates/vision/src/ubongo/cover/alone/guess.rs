//! Which pieces on a lattice make up the area.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use super::enclosure::{FENCE, Piece};
use super::lattices::Candidate;
use crate::Homography;
use crate::boxes::holds;
use crate::ubongo::PicturedTile;
use crate::ubongo::cells::{extent, is_near, middle, neighbours, size_of};

/// Besides [`FENCE`], these are tried: a tile may have the print's colour, and the print may have lines.
const OTHER_FENCES: [f32; 3] = [0.7, 1.5, 2.2];
/// Qualities of a piece that may be a tile, and of one that cannot be anything else.
const POSSIBLE: f32 = 0.15;
const PLAIN: f32 = 0.85;
/// A pocket of the print has a quality below this.
const POCKET: f32 = 0.32;
/// Beside a tile of the print's colour, one can reach this.
const BEST_POCKET: f32 = 0.55;
/// The quality at which a cell speaks neither for a guess nor against it.
const EVEN: f32 = 0.65;
/// What a piece gains by having the shape of a pictured tile.
const PICTURED_BONUS: f32 = 0.1;
/// These bound the search: pieces to choose from, and pieces in an area.
const MOST_PIECES: usize = 24;
const MOST_CHOSEN: usize = 6;
/// Pieces that are tried as the one tile that a guess lacks. Each costs a reading of the pictures.
const MOST_COMPLETIONS: usize = 4;
/// Cells that pictures may lie beyond the board's edges as found, which can be those of their own panel.
const BEYOND_EDGES: f64 = 2.0;

/// Tiles and pale patches on a lattice, which may be an area.
pub struct Guess {
    pub pixel_from_cell: Homography,
    pub area: Shape,
    /// Opposite corners of the board, in cells.
    pub board: [Point2<f64>; 2],
    pub pieces: Vec<Vec<Cell>>,
    /// The mean quality of its cells' pieces, and the quality of the worst piece.
    pub quality: f32,
    weakest: f32,
    /// The cells of the pieces that may be print after all.
    pub doubtful: Vec<Cell>,
}

impl Guess {
    /// Shares for [`Self::likely`]: only crisp tiles, then all but the pieces that look like the print, then the
    /// best of those too.
    pub const CRISP: f32 = 0.8;
    pub const LIKELY: f32 = 0.6;
    pub const CONCEIVABLE: f32 = 0.27;

    fn new(Candidate { pixel_from_cell, board, .. }: &Candidate, chosen: &[&Piece]) -> Option<Self> {
        let cells = || chosen.iter().flat_map(|piece| piece.cells.iter().copied());
        let area = Shape::new(cells()).ok()?;
        let (left, top) = cells().fold((i32::MAX, i32::MAX), |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
        let moved = |piece: &&Piece| piece.cells.iter().map(|(x, y)| (x - left, y - top)).collect::<Vec<_>>();
        Some(Self {
            pixel_from_cell: *pixel_from_cell * Homography::scaling(1.0, Vector2::new(left, top).cast()),
            board: board.map(|corner| corner - Vector2::new(left, top).cast()),
            pieces: chosen.iter().map(moved).collect(),
            doubtful: chosen.iter().filter(|piece| piece.quality < BEST_POCKET).flat_map(moved).collect(),
            quality: chosen.iter().map(|piece| piece.worth()).sum::<f32>() / area.size() as f32,
            weakest: chosen.iter().map(|piece| piece.quality).fold(1.0, f32::min),
            area,
        })
    }

    /// An area that was read with nothing on it.
    pub fn empty(pixel_from_cell: Homography, area: Shape) -> Self {
        let board = extent(&area);
        Self { pixel_from_cell, area, board, pieces: Vec::new(), quality: 1.0, weakest: 1.0, doubtful: Vec::new() }
    }

    pub fn worth(&self) -> f32 {
        (self.quality - EVEN) * self.area.size() as f32
    }

    /// The pieces with at least `share` of the best one's quality, for when nothing is known of the puzzle.
    pub fn likely(candidate: &Candidate, share: f32) -> Option<Self> {
        Self::new(candidate, &best_pieces(candidate, share).iter().collect::<Vec<_>>())
    }

    /// The crisp tiles, each time with one of the best pieces beside them, which may be a tile of the print's colour.
    pub fn completions(candidate: &Candidate) -> Vec<Self> {
        let crisp = best_pieces(candidate, Self::CRISP);
        let takes = |cell: &Cell| crisp.iter().any(|piece| piece.cells.contains(cell));
        let mut extras = ranked(enclosed(candidate));
        extras.retain(|piece| piece.cells.len() > 1 && is_beside(piece, takes));
        let with = |extra| Self::new(candidate, &crisp.iter().chain([extra]).collect::<Vec<_>>());
        extras.iter().take(MOST_COMPLETIONS).filter_map(with).collect()
    }

    /// The best pieces whose cells every row can cover, unless they leave out a plain tile.
    pub fn covered_by(candidate: &Candidate, rows: &[Vec<Shape>]) -> Option<Self> {
        let mut shapes: Vec<Shape> = rows.iter().flatten().flat_map(Shape::orientations).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let pictured = shapes.iter().flat_map(|shape| candidate.fences.placements(shape));
        let pictured = pictured.map(|piece| Piece { quality: piece.quality + PICTURED_BONUS, ..piece });
        let mut pool = ranked(enclosed(candidate).chain(pictured));
        let sure: Vec<Cell> =
            pool.iter().filter(|piece| piece.quality > PLAIN).flat_map(|piece| piece.cells.clone()).collect();
        pool.retain(|piece| piece.quality > EVEN || !piece.cells.iter().any(|cell| sure.contains(cell)));
        pool.truncate(MOST_PIECES);

        let mut choices = Vec::new();
        choose(&pool, rows.first()?.iter().map(Shape::size).sum(), &mut Vec::new(), &mut choices);
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        choices.iter().find_map(|(_, chosen)| {
            let takes = |cell: &Cell| chosen.iter().any(|piece| piece.cells.contains(cell));
            let leaves_a_tile = pool.iter().any(|piece| piece.quality > PLAIN && is_beside(piece, takes));
            let guess = Self::new(candidate, chosen).filter(|guess| !leaves_a_tile && guess.area.is_connected())?;
            Puzzle::new(guess.area.clone(), rows.to_vec()).is_solvable().then_some(guess)
        })
    }

    /// Whether these pictures are printed on this board, and not on a cloth or a neighbour.
    pub fn bears(&self, rows: &[Vec<PicturedTile>]) -> bool {
        self.bears_within(rows, BEYOND_EDGES)
    }

    /// The same, with no allowance for an edge that was missed.
    pub fn surely_bears(&self, rows: &[Vec<PicturedTile>]) -> bool {
        self.bears_within(rows, 0.0)
    }

    fn bears_within(&self, rows: &[Vec<PicturedTile>], cells: f64) -> bool {
        // Six rows that all cover an area are no accident.
        rows.len() > 1
            || rows
                .iter()
                .flatten()
                .all(|tile| holds(&self.board, tile.corner + size_of(&tile.shape) * tile.cell / 2.0, cells))
    }

    /// The share of `other`'s cells that lie in its area.
    pub fn share_of(&self, other: &Self) -> f32 {
        let own_from_other = self.pixel_from_cell.inverse() * other.pixel_from_cell;
        let places = other.area.cells().iter().map(|cell| own_from_other.apply(middle(*cell)));
        places.filter(|at| is_near(&self.area, *at, 0.1)).count() as f32 / other.area.size() as f32
    }

    /// Whether none of its pieces can be a pocket of the print.
    pub fn is_plain(&self) -> bool {
        self.weakest > POCKET
    }
}

fn best_pieces(candidate: &Candidate, share: f32) -> Vec<Piece> {
    let mut pieces = candidate.fences.enclosure(FENCE).pieces;
    let best = pieces.iter().map(|piece| piece.quality).fold(0.0, f32::max);
    pieces.retain(|piece| piece.quality > best * share);
    pieces
}

/// What lines of any clarity fence in.
fn enclosed(candidate: &Candidate) -> impl Iterator<Item = Piece> {
    [FENCE].into_iter().chain(OTHER_FENCES).flat_map(|fence| candidate.fences.enclosure(fence).pieces)
}

/// Those that may be tiles, each once, best first.
fn ranked(pieces: impl Iterator<Item = Piece>) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = pieces.filter(|piece| piece.quality > POSSIBLE).collect();
    pieces.sort_by(|a, b| a.cells.cmp(&b.cells).then(b.quality.total_cmp(&a.quality)));
    pieces.dedup_by(|later, first| later.cells == first.cells);
    pieces.sort_by(|a, b| b.quality.total_cmp(&a.quality));
    pieces
}

fn is_beside(piece: &Piece, takes: impl Fn(&Cell) -> bool) -> bool {
    !piece.cells.iter().any(&takes) && piece.cells.iter().flat_map(|cell| neighbours(*cell)).any(|cell| takes(&cell))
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
