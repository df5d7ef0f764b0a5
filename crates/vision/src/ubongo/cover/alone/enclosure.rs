//! The pieces that lines fence in on one lattice: tiles, pale patches, and pockets of print.

use tableref_referee::ubongo::{Cell, Shape};

use crate::numbers::ramp;
use crate::ubongo::cells::neighbours;

/// The clarity from which a line parts two cells.
pub const FENCE: f32 = 1.0;
const LARGEST_TILE: usize = 6;
const LARGEST_GAP: usize = 20;
/// Shares of a piece that are not of the print's colours: surely a pocket of print, and surely a tile. A stretch of
/// the pictured rows lies between them.
const FOREIGN: [f32; 2] = [0.1, 0.75];
/// How much less a piece counts for looking like the print, which a tile may do.
const PRINT_DISCOUNT: f32 = 0.62;
/// The support that a busy print gives to any line.
const CHANCE_SUPPORT: f32 = 0.2;
/// How much a single cell counts, or twice that if it is pale. A checked cloth gives those too.
const SINGLE_WEIGHT: f32 = 0.35;

/// A line along the side of a cell.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// Of the clearest line nearby.
    pub clarity: f32,
    /// What it says for the lattice, which falls as it lies further off.
    pub support: f32,
}

/// What is seen at one cell.
#[derive(Clone, Copy)]
pub struct Square {
    /// Its right and lower sides.
    pub sides: [Line; 2],
    pub is_pale: bool,
    /// The share that is not of the print's colours.
    pub foreign: f32,
}

#[derive(Clone)]
pub struct Fences {
    pub columns: usize,
    /// Row after row.
    pub squares: Vec<Square>,
}

#[derive(Clone)]
pub struct Piece {
    pub cells: Vec<Cell>,
    /// Near 1 for a tile with a crisp outline, and near 0 or below for anything else.
    pub quality: f32,
}

impl Piece {
    pub fn worth(&self) -> f32 {
        self.quality * self.cells.len() as f32
    }
}

/// `outline` and `inside` are the mean support of the lines around a piece, and of those across it.
fn quality(outline: f32, inside: f32, foreign: f32) -> f32 {
    (outline - inside - CHANCE_SUPPORT) / (1.0 - CHANCE_SUPPORT)
        * (1.0 - PRINT_DISCOUNT * ramp(foreign, FOREIGN[1], FOREIGN[0]))
}

/// Pieces that touch each other.
pub struct Enclosure {
    pub pieces: Vec<Piece>,
    /// Their cells, each counted by the square of its piece's quality.
    pub score: f32,
}

/// Sets of cells that are merged step by step.
struct Groups(Vec<usize>);

impl Groups {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    /// The lower index stays the root.
    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}

impl Fences {
    /// Pairs of neighbouring cells, and the line between them.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize, Line)> {
        let inner = self.squares.iter().enumerate().take(self.squares.len() - self.columns);
        inner.flat_map(|(index, square)| {
            [(index, index + 1, square.sides[0]), (index, index + self.columns, square.sides[1])]
        })
    }

    /// A tile as it lies, at every place on the lattice.
    pub fn placements<'a>(&'a self, tile: &'a Shape) -> impl Iterator<Item = Piece> + 'a {
        let (columns, rows) = (self.columns as i32, (self.squares.len() / self.columns) as i32);
        let corners = (1..rows - tile.height()).flat_map(move |y| (1..columns - tile.width()).map(move |x| (x, y)));
        corners.map(move |(left, top)| {
            let square = |(x, y): Cell| &self.squares[((top + y) * columns + left + x) as usize];
            // Sums and counts, of the outline and of the inside.
            let mut supports = [(0.0, 0.0_f32); 2];
            for (cell, next) in tile.cells().iter().flat_map(|cell| neighbours(*cell).map(|next| (*cell, next))) {
                let sum = &mut supports[usize::from(tile.contains(next))];
                *sum = (sum.0 + square(cell.min(next)).sides[usize::from(cell.0 == next.0)].support, sum.1 + 1.0);
            }
            let [outline, inside] = supports.map(|(sum, count)| sum / count.max(1.0));
            let foreign = tile.cells().iter().map(|cell| square(*cell).foreign).sum::<f32>() / tile.size() as f32;
            Piece {
                cells: tile.cells().iter().map(|(x, y)| (left + x, top + y)).collect(),
                quality: quality(outline, inside, foreign),
            }
        })
    }

    /// The best group of pieces that lines clearer than `fence` part from the rim.
    pub fn enclosure(&self, fence: f32) -> Enclosure {
        const RIM: usize = 0;
        let (count, columns) = (self.squares.len(), self.columns);
        let is_rim = |index: usize| index < columns || index + columns >= count || (index + 1) % columns < 2;
        let mut groups = Groups((0..count).map(|index| if is_rim(index) { RIM } else { index }).collect());
        self.pairs().filter(|pair| pair.2.clarity < fence).for_each(|(one, other, _)| groups.join(one, other));
        let piece_of: Vec<usize> = (0..count).map(|index| groups.root(index)).collect();
        let (mut sizes, mut pale, mut foreign) = (vec![0; count], vec![0; count], vec![0.0; count]);
        for (piece, square) in piece_of.iter().zip(&self.squares) {
            sizes[*piece] += 1;
            pale[*piece] += usize::from(square.is_pale);
            foreign[*piece] += square.foreign;
        }
        let is_gap = |piece: usize| 5 * pale[piece] > 4 * sizes[piece] && sizes[piece] <= LARGEST_GAP;
        let is_piece = |piece: usize| piece != RIM && (sizes[piece] <= LARGEST_TILE || is_gap(piece));
        let outlines = || {
            self.pairs().map(|(one, other, line)| ([piece_of[one], piece_of[other]], line)).filter(|([a, b], _)| a != b)
        };
        outlines()
            .filter(|(pieces, _)| pieces.iter().all(|piece| is_piece(*piece)))
            .for_each(|([a, b], _)| groups.join(a, b));
        let mut supports = vec![(0.0, 0.0); count];
        for (piece, line) in outlines().flat_map(|(pieces, line)| pieces.map(|piece| (piece, line))) {
            supports[piece] = (supports[piece].0 + line.support, supports[piece].1 + 1.0);
        }
        let quality = |piece: usize| {
            let single = if sizes[piece] > 1 { 1.0 } else { SINGLE_WEIGHT + SINGLE_WEIGHT * f32::from(is_gap(piece)) };
            single * quality(supports[piece].0 / supports[piece].1, 0.0, foreign[piece] / sizes[piece] as f32)
        };
        let mut scores = vec![0.0; count];
        for piece in (0..count).filter(|piece| sizes[*piece] > 0 && is_piece(*piece)) {
            scores[groups.root(piece)] += quality(piece).max(0.0).powi(2) * sizes[piece] as f32;
        }
        let best = (0..count).max_by(|a, b| scores[*a].total_cmp(&scores[*b])).unwrap_or(RIM);
        let piece = |piece: usize| {
            let members = (0..count).filter(|index| piece_of[*index] == piece);
            Piece {
                cells: members.map(|index| ((index % columns) as i32, (index / columns) as i32)).collect(),
                quality: quality(piece),
            }
        };
        let members = (0..count).filter(|piece| sizes[*piece] > 0 && is_piece(*piece) && groups.root(*piece) == best);
        Enclosure { pieces: members.map(piece).collect(), score: scores[best] }
    }
}
