//! Reads a monument that was built to teach its card.

use tableref_referee::uggtect::{Card, Doubt, Fault, FlawKind, Part, Placement, compare};

use super::better_view::better_view;
use super::fit::{PART_COST, TOPPLING};
use super::kit::Kit;
use super::study::Study;
use super::{FoundPart, Monument, Setup};
use crate::{Image, Result, Stages};

/// A part with less of itself in view, or of its outline on edges, is worth another photo.
const WELL_SEEN: (f64, f64) = (0.25, 0.5);

/// No card helps the search here and time is no concern, so each photo is studied at these scales.
const FINENESSES: [f64; 3] = [1.0, 1.3, 0.8];
/// A part's score grows with this power of the scale: its edges with the first, and its pixels with the second.
const SCORE_POWER: f64 = 1.6;
/// A part that scores this much is surely there. More would only compare the scales.
const SURE_SCORE: f32 = 90.0;

/// A monument's parts as measured, before they are tidied into a card.
#[derive(Clone, Debug)]
pub struct Taught {
    /// Each part from the photo that shows it best, in the frame of `monument`.
    pub placements: Vec<Placement>,
    /// Present if another photo is needed to be sure, and says from where.
    pub advice: Option<Doubt<Fault>>,
    /// The fullest view.
    pub monument: Monument,
    /// Index of the photo that `monument` was seen in.
    pub photo: usize,
}

fn is_well_seen(found: &FoundPart) -> bool {
    found.visible >= WELL_SEEN.0 && found.fit >= WELL_SEEN.1 && found.side_is_sure
}

fn quality(found: &FoundPart) -> f64 {
    found.visible.sqrt() * found.fit
}

/// How many parts a study has found that are there and stand, whatever its scale.
fn merit(study: &Study, fineness: f64) -> f32 {
    let (fit, layout) = (study.fit(), study.best().layout(study.fit()));
    let worth = |index: usize| {
        let score = layout.seen_score(fit, index) / fineness.powf(SCORE_POWER) as f32;
        score.min(SURE_SCORE) - PART_COST - layout.standing_cost(fit, index)
    };
    layout.members(fit).into_iter().map(worth).sum::<f32>() + study.monument_score()
}

/// Joins photos of one monument, which may have been turned between them. `None` if none shows a part.
pub fn teach_card(photos: &[Image], parts: &[Part], setup: &Setup, stages: &Stages) -> Result<Option<Taught>> {
    let kits = FINENESSES.map(|fineness| Kit::new(parts).finer(fineness));
    let mut views = Vec::new();
    for (index, photo) in photos.iter().enumerate() {
        let studies = kits.iter().map(|kit| Study::of(photo, kit, setup, stages)).collect::<Result<Vec<_>>>()?;
        let ranked = studies
            .into_iter()
            .zip(FINENESSES)
            .filter_map(|(study, fineness)| Some((merit(study.as_ref()?, fineness), study?)));
        if let Some((_, study)) = ranked.max_by(|a, b| a.0.total_cmp(&b.0)) {
            views.push((index, Monument::of(&study, study.best()), study));
        }
    }
    let fullness = |monument: &Monument| monument.parts.iter().map(quality).sum::<f64>();
    views.sort_by(|a, b| fullness(&b.1).total_cmp(&fullness(&a.1)));
    let Some(((photo, monument, study), others)) = views.split_first() else { return Ok(None) };

    let (mut found, mut doubt) = (monument.parts.clone(), None);
    for (_, other, _) in others {
        if !join(&mut found, &other.parts, parts, setup) {
            doubt = Some(Doubt::Conflict);
        }
    }
    let advice = match doubt.or_else(|| poorly_seen(study, monument, &found)) {
        Some(doubt) => Some(doubt.seen_from(parts, monument.forward())),
        None => unsupported(study, monument).filter(|_| found.len() == monument.parts.len()),
    };
    let placements = found.iter().map(|found| found.placement).collect();
    Ok(Some(Taught { placements, advice, monument: monument.clone(), photo: *photo }))
}

/// Adds the parts of another view that `found` lacks, and takes those that it shows better. Says whether the
/// two agree on all that both see well.
fn join(found: &mut Vec<FoundPart>, other: &[FoundPart], parts: &[Part], setup: &Setup) -> bool {
    let placements = |all: &[FoundPart]| all.iter().map(|one| one.placement).collect::<Vec<_>>();
    let comparison = compare(parts, &Card::new("", 0, placements(other)), &placements(found), &setup.tolerance);
    let mut agree = true;
    let mut changes = Vec::new();
    for flaw in comparison.flaws.iter().chain(&comparison.borderline).filter(|flaw| flaw.kind != FlawKind::Extra) {
        agree &= !matches!(flaw.kind, FlawKind::Mirrored | FlawKind::Swapped);
        for at_fault in &flaw.parts {
            let (Some(theirs), Some(pose)) =
                (other.iter().find(|one| one.placement.part == at_fault.part), at_fault.wanted)
            else {
                continue;
            };
            let ours = found.iter().position(|one| Some(one.placement.pose) == at_fault.found);
            agree &= !ours.is_some_and(|ours| {
                is_well_seen(&found[ours]) && is_well_seen(theirs) && comparison.flaws.contains(flaw)
            });
            changes.push((ours, FoundPart { placement: Placement { part: at_fault.part, pose }, ..*theirs }));
        }
    }
    for (ours, mut theirs) in changes.into_iter().filter(|_| agree) {
        let is_unused = |&part: &usize| {
            parts[part].stands_in_for(&parts[theirs.placement.part])
                && found.iter().all(|one| one.placement.part != part)
        };
        match (ours, (0..parts.len()).find(is_unused)) {
            (Some(ours), _) if !is_well_seen(&found[ours]) && is_well_seen(&theirs) => {
                theirs.placement.part = found[ours].placement.part;
                found[ours] = theirs;
            }
            (None, Some(part)) => found.push(FoundPart { placement: Placement { part, ..theirs.placement }, ..theirs }),
            _ => {}
        }
    }
    // What both views put in the same place is confirmed.
    for ours in found.iter_mut().filter(|ours| agree && !is_well_seen(ours)) {
        if let Some(theirs) = other.iter().find(|one| one.placement.part == ours.placement.part && is_well_seen(one)) {
            *ours = FoundPart { placement: ours.placement, ..*theirs };
        }
    }
    agree
}

fn poorly_seen(study: &Study, monument: &Monument, found: &[FoundPart]) -> Option<Doubt> {
    let poor = found.iter().find(|one| !is_well_seen(one))?;
    let (best, part) = (study.best(), poor.placement.part);
    let index = best.pieces.iter().position(|piece| piece.pose.translation == poor.placement.pose.translation);
    Some(match index {
        _ if !monument.fits_well() => Doubt::PoorFit,
        _ if !poor.side_is_sure => Doubt::SlabSide(part),
        Some(index) => Doubt::Unseen { part, look: better_view(study.fit(), best, index) },
        None => Doubt::Unclear,
    })
}

/// A part that would fall shows that another is hidden beneath it.
fn unsupported(study: &Study, monument: &Monument) -> Option<Doubt<Fault>> {
    let (fit, layout) = (study.fit(), study.best().layout(study.fit()));
    let falling =
        layout.members(fit).into_iter().position(|index| layout.standing_cost(fit, index) > TOPPLING / 2.0)?;
    Some(Doubt::Unsupported(monument.parts[falling].placement.part))
}
