//! Reasons why the scene that was found must not be held against the builders at all.

use tableref_referee::uggtect::{Card, Comparison, Doubt, FlawKind};

use super::Monument;
use super::fit::{Scene, resize};
use super::hand::Hands;
use super::sight::Sight;
use super::study::Study;

/// A part's size is off if it differs by this share of the kit's thickness, and resizing gains this score.
const WRONG_SIZE: (f64, f32) = (0.14, 12.0);
/// The set's sizes are off if this many parts' are, and resizing raises the monument's score by this factor.
const WRONG_SET: (usize, f32) = (2, 1.095);

/// `expected` is the card as it would stand there, if the scene differs from it.
pub fn obstacle(
    study: &Study,
    monument: &Monument,
    card: &Card,
    comparison: &Comparison,
    is_right: bool,
    expected: Option<&Scene>,
) -> Option<Doubt> {
    if monument.fits_well() && is_right {
        return None;
    }
    let (fit, best) = (study.fit(), study.best());
    if !monument.fits_well() || comparison.flaws.iter().any(|flaw| flaw.kind == FlawKind::Missing) {
        let hands = Hands::beside(fit, best);
        if expected.into_iter().chain([best]).any(|scene| hands.reach(fit, scene))
            || (hands.are_in_view() && !study.is_convincing())
        {
            return Some(Doubt::Hand);
        }
    }
    if fit.free_camera.is_some() && best.is_seen_from_above() {
        return Some(Doubt::Overhead);
    }
    // A spare part or two may be all that was found of a monument that is out of the picture.
    let missing = comparison.flaws.iter().filter(|flaw| flaw.kind == FlawKind::Missing).count();
    let is_sparse = 2 * missing > card.placements.len();
    wrong_size(study).or((!monument.fits_well()).then_some(Doubt::PoorFit)).or(is_sparse.then_some(Doubt::Nothing))
}

/// The part whose size is furthest off, if the monument fits far better with its parts resized.
fn wrong_size(study: &Study) -> Option<Doubt> {
    let (fit, best) = (study.fit(), study.best());
    let layout = best.layout(fit);
    let (mut before, mut after, mut off) = (0.0, 0.0, Vec::new());
    for index in layout.members(fit) {
        let (piece, sight) = (&best.pieces[index], Sight::of(fit, &layout, index));
        let (resized, kind) =
            (resize(fit, &best.camera, piece, &layout.in_front_of(index)), &fit.kit.kinds[piece.kind]);
        (before, after) = (before + sight.score.max(0.0), after + resized.score.max(sight.score).max(0.0));
        if (resized.size - kind.part.size).amax() > WRONG_SIZE.0 * fit.kit.thickness
            && resized.score > sight.score + WRONG_SIZE.1
        {
            off.push((resized.score - sight.score, Doubt::Size { part: kind.members[0], size: resized.size.into() }));
        }
    }
    let worst = off.iter().max_by(|a, b| a.0.total_cmp(&b.0));
    worst.filter(|_| off.len() >= WRONG_SET.0 && after > WRONG_SET.1 * before).map(|(_, doubt)| doubt.clone())
}
