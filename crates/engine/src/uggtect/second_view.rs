//! Finds a claimed monument in the second camera's frame. Nothing relates the two cameras, and the other team's
//! monument may be in view too, so it is known by its parts: they stand as on the card, or as the main camera sees them.

use std::sync::Arc;

use anyhow::Result;
use tableref_referee::uggtect::{Card, FlawKind, Part, Placement, Tolerance, compare};
use tableref_referee::{Spot, Verdict};
use tableref_vision::uggtect::{FoundPart, Setup, judge_views, likely_sites, scan};
use tableref_vision::{Image, Stages};

use super::{Bench, Shot};

/// Parts in place, less those out of place. Two teams' monuments often have two parts alike, and hardly ever three.
const MIN_AGREEMENT: usize = 3;
/// Shares of a part that are in view, and of its outline that lie on edges, for its place to be relied on.
const MIN_VISIBLE: f64 = 0.25;
const MIN_FIT: f64 = 0.6;

/// The frame as a shot of the monument that `main` shows, or `None` if that is not plainly in it.
pub fn shot_of_claim(bench: &Bench, card: &Card, main: &Shot, picture: Arc<Image>) -> Result<Option<Shot>> {
    let _stage = tracing::debug_span!("find in second view").entered();
    let (parts, tolerance) = (&bench.equipment.parts[..], bench.tolerance);
    let well_seen = |shot: &Shot| -> Result<Vec<Placement>> {
        let near = shot.near.map(|spot| spot.pixel(shot.picture.size()));
        let monument = scan(&shot.picture, parts, &Setup { camera: shot.camera, near, tolerance }, &Stages::default())?;
        let is_clear = |found: &&FoundPart| found.visible >= MIN_VISIBLE && found.fit >= MIN_FIT;
        Ok(monument.iter().flat_map(|it| &it.parts).filter(is_clear).map(|found| found.placement).collect())
    };
    let mut candidates = Vec::new();
    for pixel in likely_sites(&picture, parts)? {
        let near = Some(Spot::of(pixel, picture.size()));
        let shot = Shot { near, ..Shot::photo(picture.clone()) };
        let found = well_seen(&shot)?;
        let by_card = agreement(parts, &card.placements, &found, Extras::Contradict, &tolerance);
        // With the card's hints, the fit mends a part that it misreads on its own.
        let view = [(&*picture, Setup { camera: None, near: Some(pixel), tolerance })];
        if by_card == card.placements.len()
            || judge_views(&view, parts, card, &Stages::default())?.verdict == Verdict::Valid
        {
            return Ok(Some(shot));
        }
        candidates.push((shot, found, by_card));
    }
    let from_main = well_seen(main)?;
    let mut agreeing = candidates.into_iter().filter(|(_, found, by_card)| {
        agreement(parts, &from_main, found, Extras::WereHidden, &tolerance).max(*by_card) >= MIN_AGREEMENT
    });
    let first = agreeing.next();
    Ok(first.filter(|_| agreeing.next().is_none()).map(|(shot, ..)| shot))
}

/// What it means if parts are found that were not expected.
#[derive(Clone, Copy, PartialEq)]
enum Extras {
    Contradict,
    WereHidden,
}

/// How many of the expected parts are found in place, less those found elsewhere. One that is not found may be hidden.
fn agreement(
    parts: &[Part],
    expected: &[Placement],
    found: &[Placement],
    extras: Extras,
    tolerance: &Tolerance,
) -> usize {
    if expected.is_empty() || found.is_empty() {
        return 0;
    }
    let flaws = compare(parts, &Card::new("", 0, expected.to_vec()), found, tolerance).flaws;
    let cost = flaws.iter().map(|flaw| match flaw.kind {
        FlawKind::Mirrored => expected.len(),
        // Two cameras see opposite sides of a wall, and either may misjudge its shade.
        FlawKind::SlabSide => 0,
        FlawKind::Extra if extras == Extras::WereHidden => 0,
        FlawKind::Missing | FlawKind::Extra => flaw.parts.len(),
        FlawKind::Swapped | FlawKind::Moved | FlawKind::Turned => 2 * flaw.parts.len(),
    });
    expected.len().saturating_sub(cost.sum())
}
