//! Reasons why the scene that was found must not be held against the builders at all.

use tableref_referee::uggtect::{Card, Comparison, Doubt, FlawKind, Placement};

use super::fit::{Footing, Piece, refine_sizes};
use super::intruders::is_reached_over;
use super::sight::Sight;
use super::study::Study;

/// A part's size is off if it differs by this share of the kit's thickness.
const WRONG_SIZE: f64 = 0.2;
/// The set's sizes are off if this many parts' are, and resizing raises the monument's score by this factor.
const WRONG_SET: (usize, f32) = (2, 1.14);
/// A scene with this many flaws is a misreading if it floats, or has less than this share of its outline on edges.
const MANY_FLAWS: usize = 3;
const LOOSE_FIT: f32 = 0.8;
/// With this many parts missing and as many misplaced, the monument is more likely covered than so wrong.
const PARTLY_COVERED: usize = 2;

pub fn obstacle(study: &Study, card: &Card, comparison: &Comparison, is_right: bool) -> Option<Doubt> {
    if is_right {
        return None;
    }
    if study.free.is_some() && study.best().is_seen_from_above() {
        return Some(Doubt::Overhead);
    }
    if comparison.flaws.len() >= MANY_FLAWS && (study.best().floats(study.fit()) || study.mean_outline() < LOOSE_FIT) {
        return Some(Doubt::PoorFit);
    }
    // A spare part or two may be all that was found of a monument that is out of the picture.
    let missing = comparison.flaws.iter().filter(|flaw| flaw.kind == FlawKind::Missing).count();
    if missing > 0 && is_reached_over(study.fit(), study.best()) {
        return Some(Doubt::Hand);
    }
    // Something that is not known for a hand, such as a sleeve, hides some parts and cuts others short.
    let misplaced =
        comparison.flaws.iter().filter(|flaw| matches!(flaw.kind, FlawKind::Moved | FlawKind::Turned)).count();
    let is_covered = missing.min(misplaced) >= PARTLY_COVERED && study.monument_sights().len() < card.placements.len();
    if is_covered || blames_an_open_slab(study, comparison) {
        return Some(Doubt::PoorFit);
    }
    let is_raised = |placed: &Placement| {
        let piece = study.kit.kind_of(placed.part).map(|kind| Piece { kind, pose: placed.pose });
        piece.is_some_and(|piece| piece.bottom(&study.kit) > study.kit.thickness / 2.0)
    };
    let is_unbuilt = missing > 1 && card.placements.iter().any(is_raised) && !study.has_a_stack();
    (is_unbuilt || 2 * missing > card.placements.len()).then_some(Doubt::Nothing).or_else(|| wrong_size(study))
}

/// Whether the slab is at fault, and what was taken for it may be something larger that covers the monument.
fn blames_an_open_slab(study: &Study, comparison: &Comparison) -> bool {
    let (scene, layout) = (study.best(), study.best().layout(study.fit()));
    let blamed: Vec<_> = comparison
        .flaws
        .iter()
        .filter(|flaw| flaw.kind != FlawKind::SlabSide)
        .flat_map(|flaw| &flaw.parts)
        .filter(|one| one.found.is_some())
        .collect();
    scene.pieces.iter().enumerate().any(|(index, piece)| {
        let kind = &study.kit.kinds[piece.kind];
        kind.is_slab() && blamed.iter().any(|one| kind.members.contains(&one.part)) && Sight::is_open(&layout, index)
    })
}

/// The part whose size is furthest off, if the monument fits far better with its parts resized.
fn wrong_size(study: &Study) -> Option<Doubt> {
    let (fit, best) = (study.fit(), study.best());
    let sizing = refine_sizes(&[(fit, best)], Footing::Standing);
    let errors =
        fit.kit.kinds.iter().zip(sizing.sizes).map(|(kind, size)| ((size - kind.part.size).amax(), kind, size));
    let off: Vec<_> = errors.filter(|(error, ..)| *error > WRONG_SIZE * fit.kit.thickness).collect();
    let (_, kind, size) = off.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_wrong = off.len() >= WRONG_SET.0 && sizing.scenes[0].score > WRONG_SET.1 * best.score;
    is_wrong.then(|| Doubt::Size { part: kind.members[0], size: (*size).into() })
}
