//! Reads a monument, built or printed, to teach its card.

use std::sync::Arc;

use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, Doubt, Fault, FlawKind, Part, Placement, Tolerance, Weights, compare, weigh};

use super::fit::TOPPLING;
use super::hearing::Question;
use super::kit::Kit;
use super::print::Print;
use super::sizes::{Learnt, learn_sizes};
use super::study::Study;
use super::{FoundPart, Monument, Set, Setup};
use crate::{Image, Result, Stages};

/// A part with less of itself in view, or of its outline on edges, is worth another photo.
const WELL_SEEN: (f64, f64) = (0.25, 0.5);

/// No card helps the search here and time is no concern, so each photo is studied at these further scales.
const FINENESSES: [f64; 2] = [0.72, 1.25];
/// By how much another scale's merit must be greater, where a whole part has 1.
const CLEARLY_FULLER: f32 = 0.05;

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
    /// That photo. A printed card is straightened and upright.
    pub picture: Image,
    /// The sizes that the placements are for, if they had to be learnt.
    pub learnt: Option<Learnt>,
}

fn is_well_seen(found: &FoundPart) -> bool {
    found.visible >= WELL_SEEN.0
        && found.fit >= WELL_SEEN.1
        && found.side_odds.is_none_or(|odds| odds > Weights::USUAL.right_side_odds)
}

fn quality(found: &FoundPart) -> f64 {
    found.visible.sqrt() * found.fit
}

/// Joins photos of one monument, which may have been turned between them. `None` if none shows a part.
pub fn teach_card(photos: &[Image], set: Set, setup: &Setup, stages: &Stages) -> Result<Option<Taught>> {
    let (kit, mut views) = (set.kit()?, Vec::new());
    for (index, photo) in photos.iter().enumerate() {
        let mut best = Study::of(photo, &kit, setup, stages)?;
        // Learning sizes needs one kit for all photos.
        for fineness in FINENESSES.into_iter().filter(|_| set.is_measured) {
            let least = best.as_ref().map_or(0.0, |best| best.merit() + CLEARLY_FULLER);
            let other = Study::of(photo, &Arc::new(Kit::new(set.parts).finer(fineness)), setup, stages)?;
            best = other.filter(|other| other.merit() > least).or(best);
        }
        views.extend(best.map(|study| (index, photo.clone(), study)));
    }
    Ok(Taught::of(views, set, &setup.tolerance, false))
}

/// The same from photos of one printed card. `None` if none shows a drawing of parts.
pub fn teach_print(photos: &[Image], set: Set, stages: &Stages) -> Result<Option<Taught>> {
    let (kit, mut views) = (set.kit()?, Vec::new());
    for (index, photo) in photos.iter().enumerate() {
        views.extend(Print::read(photo, &kit, stages)?.map(|print| (index, print.picture, print.study)));
    }
    Ok(Taught::of(views, set, &Tolerance::default(), true))
}

impl Taught {
    fn of(mut views: Vec<(usize, Image, Study)>, set: Set, tolerance: &Tolerance, is_print: bool) -> Option<Self> {
        let mut studies: Vec<_> = views.iter_mut().map(|view| &mut view.2).collect();
        let learnt = if set.is_measured { None } else { learn_sizes(&mut studies, 0, set.parts) };
        let parts = learnt.as_ref().map_or(set.parts, |learnt| &learnt.parts);
        let seen = |study: &Study| Monument::of(study, study.best());
        let fullness = |study: &Study| seen(study).parts.iter().map(quality).sum::<f64>();
        views.sort_by(|a, b| fullness(&b.2).total_cmp(&fullness(&a.2)));
        let monument = seen(&views.first()?.2);

        let (mut found, mut agree) = (monument.parts.clone(), true);
        for (.., other) in &views[1..] {
            agree &= join(&mut found, &seen(other).parts, parts, tolerance);
        }
        let card = Card::new("", 0, found.iter().map(|found| found.placement).collect());
        let unsupported = unsupported(&views[0].2, &monument).filter(|_| found.len() == monument.parts.len());
        // A reading is as sure as the verdict on these photos against it would be.
        let question = Question { parts, card: &card, tolerance };
        let hearings: Vec<_> = views.iter_mut().map(|view| question.hear(&mut view.2)).collect();
        let ruling = weigh(&hearings.iter().map(|hearing| &hearing.testimony).collect::<Vec<_>>(), &Weights::USUAL);
        let misread = (ruling.verdict == Verdict::Invalid).then_some(Doubt::Unclear);
        let doubt = (!agree).then_some(Doubt::Conflict).or(ruling.doubt).or(unsupported).or(misread);
        let doubt = doubt.map(|doubt| if is_print { doubt.of_print() } else { doubt });
        let advice = doubt.map(|doubt| doubt.seen_from(parts, monument.forward()));
        let (photo, picture, _) = views.swap_remove(0);
        Some(Self { placements: card.placements, advice, monument, photo, picture, learnt })
    }
}

/// Adds the parts of another view that `found` lacks, and takes those that it shows better. Says whether the
/// two agree on all that both see well.
fn join(found: &mut Vec<FoundPart>, other: &[FoundPart], parts: &[Part], tolerance: &Tolerance) -> bool {
    let placements = |all: &[FoundPart]| all.iter().map(|one| one.placement).collect::<Vec<_>>();
    let comparison = compare(parts, &Card::new("", 0, placements(other)), &placements(found), tolerance);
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

/// A part that would fall shows that another is hidden beneath it.
fn unsupported(study: &Study, monument: &Monument) -> Option<Doubt> {
    let (fit, layout) = (study.fit(), study.best().layout(study.fit()));
    let falling =
        layout.members(fit).into_iter().position(|index| layout.standing_cost(fit, index) > TOPPLING / 2.0)?;
    Some(Doubt::Unsupported(monument.parts[falling].placement.part))
}
