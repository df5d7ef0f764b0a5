//! The verdict on a cover. The camera offers rival readings, and a verdict is given only where they agree.

mod flaws;
#[cfg(test)]
mod tests;

pub use flaws::{CoverFlaw, CoverFlawKind, FLAWED_OFFSET};

use super::{Cell, Puzzle};
use crate::Verdict;

/// A reading counts unless the best is likelier by this much, in natural log odds: about 12 to 1.
pub const PLAUSIBLE_MARGIN: f64 = 2.5;
/// The same where the picture is clipped to white, so that a pale tile and bare paper look alike.
const CLIPPED_MARGIN: f64 = 5.0;

/// The visible part of one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct SeenTile {
    /// The nearest cells of the area's lattice. Some may be outside the area.
    pub cells: Vec<Cell>,
    /// How far right and down of those cells it lies, in cells.
    pub offset: [f64; 2],
}

/// One way to explain what lies on the area.
#[derive(Clone, Debug, PartialEq)]
pub struct CoverReading {
    /// No two share a cell.
    pub tiles: Vec<SeenTile>,
    /// Cells of the area on which something else lies, or which cannot be seen. Any others without a tile are bare.
    pub unexplained: Vec<Cell>,
    /// How much likelier the best reading is, in natural log odds.
    pub margin: f64,
}

/// What the camera saw of one area.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoverSight {
    /// Best first. Empty if nothing explains the picture.
    pub readings: Vec<CoverReading>,
    /// Cells under a hand or out of the picture.
    pub hidden: Vec<Cell>,
    /// What is measurably in the way of a good look, if anything.
    pub hindrance: Option<CoverDoubt>,
}

/// Why there is no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverDoubt {
    /// A hand is over the area.
    Hidden,
    /// Part of the board is outside the picture.
    CutOff,
    /// A cell is too few pixels wide.
    TooFar,
    /// The board is seen at too flat an angle.
    TooLow,
    /// There is too little light.
    TooDark,
    /// Much of the area is clipped to white.
    TooBright,
    /// A tile lies between what the rules pass and what they fail.
    Loose,
    /// The tiles cannot be told apart, or from the board.
    Unclear,
    /// The board is not the one that was seen empty.
    OtherBoard,
    /// The pictured tiles could not be read.
    PuzzleUnknown,
}

/// The referee's answer about one area.
#[derive(Clone, Debug, PartialEq)]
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

    /// What stands of it if the pictured tiles were only guessed. A cover by just those tiles bears the guess out,
    /// and any puzzle asks for no gap. But no tile can be called wrong.
    pub fn on_a_guess(mut self) -> Self {
        let has_gap = self.flaws.iter().any(|flaw| flaw.kind == CoverFlawKind::Gap);
        self.flaws.retain(|flaw| flaw.kind != CoverFlawKind::WrongTile);
        if self.verdict == Verdict::Invalid && !has_gap { Self::unsure(CoverDoubt::PuzzleUnknown) } else { self }
    }
}

/// Judges what was seen on a board. With no `die`, any one printed row counts. A puzzle with no rows stands for one
/// whose pictures were not read.
pub fn judge_cover(puzzle: &Puzzle, die: Option<u8>, sight: &CoverSight) -> CoverRuling {
    let rows = puzzle.rows_for(die);
    // A bare cell is a flaw whatever else lies there. Any other finding needs the whole area, and the puzzle.
    let flaws_of = |reading: &CoverReading| {
        if reading.unexplained.is_empty() && !rows.is_empty() {
            return Some(flaws::find(&puzzle.area, rows, &reading.tiles));
        }
        let is_bare = |cell: &Cell| {
            !reading.unexplained.contains(cell) && reading.tiles.iter().all(|tile| !tile.cells.contains(cell))
        };
        Some(flaws::gaps(puzzle.area.cells().iter().copied().filter(is_bare).collect())).filter(|gaps| !gaps.is_empty())
    };
    let margin = if sight.hindrance == Some(CoverDoubt::TooBright) { CLIPPED_MARGIN } else { PLAUSIBLE_MARGIN };
    let plausible = || sight.readings.iter().filter(|reading| reading.margin < margin);
    let found: Option<Vec<Vec<CoverFlaw>>> = plausible().map(flaws_of).collect();
    if let Some([best, rivals @ ..]) = found.as_deref()
        && rivals.iter().all(|flaws| flaws.is_empty() == best.is_empty())
    {
        let verdict = if best.is_empty() { Verdict::Valid } else { Verdict::Invalid };
        return CoverRuling { verdict, flaws: best.clone(), doubt: None };
    }
    let mut offsets = plausible().flat_map(|reading| &reading.tiles).flat_map(|tile| tile.offset);
    CoverRuling::unsure(match sight.hindrance {
        Some(hindrance) if !sight.hidden.is_empty() || hindrance == CoverDoubt::TooBright => hindrance,
        hindrance if rows.is_empty() => hindrance.unwrap_or(CoverDoubt::PuzzleUnknown),
        _ if offsets.any(|offset| offset.abs() >= FLAWED_OFFSET) => CoverDoubt::Loose,
        hindrance => hindrance.unwrap_or(CoverDoubt::Unclear),
    })
}
