//! What the verdicts on rival guesses at one board come to.

use tableref_referee::Verdict;
use tableref_referee::ubongo::CoverDoubt;

use crate::ubongo::cover::JudgedBoard;

#[derive(Default)]
pub struct Outcome {
    pub best: Option<JudgedBoard>,
    /// Whether a guess showed a tile well off its place, which another lattice may hide but cannot mend.
    is_loose: bool,
}

impl Outcome {
    /// Keeps the judgement that explains the most tiles, and says whether the search may end. A wrong tile does not
    /// end it, since a guess that has left out a tile reads the same.
    pub fn settles(&mut self, next: JudgedBoard) -> bool {
        self.is_loose |= next.ruling.doubt == Some(CoverDoubt::Loose);
        let is_opposed = self.best.as_ref().is_some_and(|best| outweighs(best, &next));
        let (best, is_settled) = match next.ruling.verdict {
            Verdict::Valid if self.is_loose => return false,
            Verdict::Valid if is_opposed => (next.doubted(CoverDoubt::Unclear), true),
            Verdict::Valid => (next, true),
            Verdict::Invalid if !next.sight.bare.is_empty() => (next, true),
            _ if is_opposed || self.best.as_ref().is_some_and(|best| rank(best) >= rank(&next)) => return false,
            _ => (next, false),
        };
        self.best = Some(best);
        is_settled
    }
}

fn is_decided(board: &JudgedBoard) -> bool {
    board.ruling.verdict != Verdict::Unsure
}

fn rank(board: &JudgedBoard) -> (usize, bool) {
    (board.tiles(), is_decided(board))
}

/// A verdict on a larger area counts, unless that area has taken in some print and so has fewer right tiles.
fn outweighs(one: &JudgedBoard, other: &JudgedBoard) -> bool {
    let right_tiles = |board: &JudgedBoard| board.tiles().saturating_sub(board.ruling.flaws.len());
    let has_print = one.cells() > other.cells() && is_decided(other) && right_tiles(one) < right_tiles(other);
    is_decided(one) && one.cells() >= other.cells() && !has_print
}
