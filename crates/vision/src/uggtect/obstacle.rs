//! The views in which there is nothing to judge, however well a scene fits.

use tableref_referee::uggtect::{Card, Comparison, Doubt, FlawKind, Placement};

use super::fit::Piece;
use super::study::Study;

/// For a view whose leading reading differs from the card by `comparison`.
pub fn obstacle(study: &Study, card: &Card, comparison: &Comparison, is_reached_over: bool) -> Option<Doubt> {
    if study.free.is_some() && study.best().is_seen_from_above() {
        return Some(Doubt::Overhead);
    }
    let missing = comparison.flaws.iter().filter(|flaw| flaw.kind == FlawKind::Missing).count();
    if missing > 0 && is_reached_over {
        return Some(Doubt::Hand);
    }
    // A spare part or two may be all that was found of a monument that is out of the picture.
    let is_raised = |placed: &Placement| {
        let piece = study.kit.kind_of(placed.part).map(|kind| Piece { kind, pose: placed.pose });
        piece.is_some_and(|piece| piece.bottom(&study.kit) > study.kit.thickness / 2.0)
    };
    let is_unbuilt = missing > 1 && card.placements.iter().any(is_raised) && !study.has_a_stack();
    (is_unbuilt || 2 * missing > card.placements.len()).then_some(Doubt::Nothing)
}
