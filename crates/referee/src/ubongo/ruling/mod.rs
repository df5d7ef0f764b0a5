//! The verdict on a cover. The camera offers rival readings, and a verdict is given only where they agree.

mod flaws;
#[cfg(test)]
mod tests;

pub use flaws::{CoverFlaw, CoverFlawKind, FLAWED_OFFSET};

use super::{Cell, Puzzle};
use crate::Verdict;

/// A reading counts unless the best is likelier by this much, in natural log odds: about 20 to 1.
pub const PLAUSIBLE_MARGIN: f64 = 3.0;
/// In cells. The rules pass a quarter, and a tile's own thickness seen at a slant adds a tenth.
const FINE_OFFSET: f64 = 0.38;

/// The visible part of one tile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenTile {
    /// The nearest cells of the area's lattice. Some may be outside the area.
    pub cells: Vec<Cell>,
    /// How far right and down of those cells it lies, in cells.
    pub offset: [f64; 2],
}

impl SeenTile {
    /// A tile lying `offset` away from `cells`.
    pub fn new(cells: Vec<Cell>, offset: [f64; 2]) -> Self {
        Self { cells, offset }
    }
}

/// One way to explain what lies on the area.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverReading {
    /// No two share a cell.
    pub tiles: Vec<SeenTile>,
    /// How much likelier the best reading is, in natural log odds.
    pub margin: f64,
}

impl CoverReading {
    /// A reading that is `margin` behind the best.
    pub fn new(tiles: Vec<SeenTile>, margin: f64) -> Self {
        Self { tiles, margin }
    }
}

/// What the camera saw of one area.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CoverSight {
    /// Best first. Empty if no set of tiles explains the picture.
    pub readings: Vec<CoverReading>,
    /// Cells where a patch of the pale area, wider than loose tiles leave, is plainly in view.
    pub bare: Vec<Cell>,
    /// Cells under a hand or out of the picture.
    pub hidden: Vec<Cell>,
}

/// Why there is no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverDoubt {
    /// Part of the area cannot be seen.
    Hidden,
    /// A tile lies between what the rules pass and what they fail.
    Loose,
    /// The tiles cannot be told apart, or from the board.
    Unclear,
    /// The board is not the one that was seen empty.
    OtherBoard,
    /// The pictured tiles could not be read.
    PuzzleUnknown,
}

impl CoverDoubt {
    /// What is wrong, and what would settle it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Hidden => "Part of the area is hidden. Take hands off it, and keep the whole board in the picture.",
            Self::Loose => "A tile is well off its place. Push the tiles together inside the outline.",
            Self::Unclear => "The tiles cannot be told apart. Come closer, or add light without glare.",
            Self::OtherBoard => "The empty board was not found again. Show the same board, with hands off it.",
            Self::PuzzleUnknown => {
                "The pictured tiles cannot be read. Uncover them, or add a photo of the empty board."
            }
        }
    }
}

/// The referee's answer about one area.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverRuling {
    /// The verdict.
    pub verdict: Verdict,
    /// Empty unless the verdict is invalid.
    pub flaws: Vec<CoverFlaw>,
    /// Present exactly when the verdict is unsure.
    pub doubt: Option<CoverDoubt>,
}

impl CoverRuling {
    /// No verdict, for this reason.
    pub fn unsure(doubt: CoverDoubt) -> Self {
        Self { verdict: Verdict::Unsure, flaws: Vec::new(), doubt: Some(doubt) }
    }

    fn with(flaws: Vec<CoverFlaw>) -> Self {
        Self { verdict: if flaws.is_empty() { Verdict::Valid } else { Verdict::Invalid }, flaws, doubt: None }
    }

    /// A bare patch is a flaw whatever else lies there. Without one, `doubt` stands.
    fn by_gaps(sight: &CoverSight, doubt: CoverDoubt) -> Self {
        if sight.bare.is_empty() { Self::unsure(doubt) } else { Self::with(flaws::gaps(sight.bare.clone())) }
    }
}

/// Judges what was seen on a board. With no `die`, any one printed row counts.
pub fn judge_cover(puzzle: Option<&Puzzle>, die: Option<u8>, sight: &CoverSight) -> CoverRuling {
    if !sight.hidden.is_empty() {
        return CoverRuling::by_gaps(sight, CoverDoubt::Hidden);
    }
    let Some(puzzle) = puzzle.filter(|puzzle| !puzzle.rows_for(die).is_empty()) else {
        return CoverRuling::by_gaps(sight, CoverDoubt::PuzzleUnknown);
    };
    let plausible = || sight.readings.iter().filter(|reading| reading.margin < PLAUSIBLE_MARGIN);
    let found: Vec<_> =
        plausible().map(|reading| flaws::find(&puzzle.area, puzzle.rows_for(die), &reading.tiles)).collect();
    let Some(best) = found.first() else { return CoverRuling::by_gaps(sight, CoverDoubt::Unclear) };
    if found.iter().any(|flaws| flaws.is_empty() != best.is_empty()) {
        return CoverRuling::unsure(CoverDoubt::Unclear);
    }
    let mut offsets = plausible().take(1).flat_map(|reading| &reading.tiles).flat_map(|tile| tile.offset);
    if best.is_empty() && (!sight.bare.is_empty() || offsets.any(|offset| offset.abs() > FINE_OFFSET)) {
        return CoverRuling::unsure(CoverDoubt::Loose);
    }
    CoverRuling::with(best.clone())
}
