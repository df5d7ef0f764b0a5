//! Turns the list of parts that are out of place into the fewest flaws that explain it.

use nalgebra::Vector3;

use super::{Flaw, FlawKind, Misplaced, Part, Pose, Tolerance};

/// Joins swapped pairs, and drops parts that a fault beneath them has carried out of place.
pub(super) fn fewest(parts: &[Part], mut strays: Vec<(FlawKind, Misplaced)>, tolerance: &Tolerance) -> Vec<Flaw> {
    let all = strays.clone();
    let mut flaws = Vec::new();
    strays.reverse();
    while let Some((kind, stray)) = strays.pop() {
        let swapped = |other: &(FlawKind, Misplaced)| swap(parts, &(kind, stray), other, tolerance);
        if let Some((index, pair)) = strays.iter().enumerate().find_map(|(index, other)| Some((index, swapped(other)?)))
        {
            strays.remove(index);
            flaws.push(Flaw { kind: FlawKind::Swapped, parts: pair.into() });
        } else if kind != FlawKind::Moved || !all.iter().any(|below| carried(&stray, below, tolerance)) {
            flaws.push(Flaw { kind, parts: vec![stray] });
        }
    }
    flaws
}

/// The two parts, the one in the monument first, if each has the other's place or one replaces the other.
fn swap(
    parts: &[Part],
    one: &(FlawKind, Misplaced),
    other: &(FlawKind, Misplaced),
    tolerance: &Tolerance,
) -> Option<[Misplaced; 2]> {
    let takes_place = |taker: &Misplaced, owner: &Misplaced| {
        taker.found.zip(owner.wanted).is_some_and(|(found, wanted)| {
            // Parts differ in height, and so do the ones beneath them.
            let offset = found.translation.vector - wanted.translation.vector;
            let slack = parts[taker.part].size.max().max(parts[owner.part].size.max()) / 2.0;
            offset.xy().norm() <= tolerance.flaw_mm && offset.z.abs() <= slack
        })
    };
    match (one.0, other.0) {
        (FlawKind::Extra, FlawKind::Missing) => takes_place(&one.1, &other.1).then_some([one.1, other.1]),
        (FlawKind::Missing, FlawKind::Extra) => takes_place(&other.1, &one.1).then_some([other.1, one.1]),
        _ => (takes_place(&one.1, &other.1) && takes_place(&other.1, &one.1)).then_some([one.1, other.1]),
    }
}

/// Whether a moved part is only higher or lower because of a faulty one below it, or has moved with it.
fn carried(stray: &Misplaced, (kind, below): &(FlawKind, Misplaced), tolerance: &Tolerance) -> bool {
    let offset = |one: &Misplaced| Some(one.found?.translation.vector - one.wanted?.translation.vector);
    let under = |low: Option<Pose>, high: Option<Pose>| {
        low.zip(high).is_none_or(|(low, high)| low.translation.z < high.translation.z)
    };
    let Some(own) = offset(stray) else { return false };
    let is_below = match kind {
        FlawKind::SlabSide => false,
        FlawKind::Extra => under(below.found, stray.found),
        _ => under(below.wanted, stray.wanted),
    };
    let along = |other: Vector3<f64>| (own - other).xy().norm() <= tolerance.fine_mm;
    is_below && (along(Vector3::zeros()) || offset(below).is_some_and(along))
}
