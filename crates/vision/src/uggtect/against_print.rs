//! Judges against a printed card. Either reading may be wrong, so each is tried on the other's picture.

use nalgebra::Vector3;
use tableref_referee::Verdict;
use tableref_referee::uggtect::{
    Card, Doubt, Flaw, FlawKind, Misplaced, Part, PartShape, Placement, Ruling, Weights, weigh,
};

use super::hearing::Question;
use super::panel::Panel;
use super::print::Print;
use super::{Monument, Taught};
use crate::Result;

/// Share of a drawing's outline that lies on edges, below which it may have been read the wrong way up.
const EXACT: f32 = 0.885;

pub fn as_card(monument: &Monument) -> Card {
    Card::new("", 0, monument.parts.iter().map(|found| found.placement).collect())
}

/// Under a roof, both pictures show too little of a part for its place in one to be held against the other.
fn is_under_a_roof(at_fault: &Misplaced, read: &Monument, parts: &[Part]) -> bool {
    let Some(height) = at_fault.wanted.or(at_fault.found).map(|pose| pose.translation.z) else { return false };
    let drawn = read.parts.iter().find(|found| found.placement.part == at_fault.part);
    let is_roof = |Placement { part, pose }: Placement| {
        let (roof, bottom) = (&parts[part], -parts[part].reach(&pose, &-Vector3::z()));
        let is_beneath = drawn.is_none_or(|drawn| {
            let centre = pose.inverse_transform_point(&drawn.placement.pose.translation.vector.into());
            centre.coords.xy().abs() < roof.size.xy() / 2.0
        });
        roof.shape == PartShape::Slab && part != at_fault.part && bottom > height && is_beneath
    };
    read.parts.iter().any(|found| is_roof(found.placement))
}

/// Whether the drawing says of the monument's reading what the photos say of the drawing's. A slab's side is read
/// apart from every place, so other flaws are no proof of it, nor it of them.
fn bears_out(converse: &Ruling, ruling: &Ruling) -> bool {
    let is_side = |flaw: &Flaw| flaw.kind == FlawKind::SlabSide;
    let is_shared = |flaw: &Flaw| converse.flaws.iter().any(|other| is_side(other) == is_side(flaw));
    converse.verdict == ruling.verdict && (ruling.flaws.is_empty() || ruling.flaws.iter().any(is_shared))
}

/// The ruling, and what was read from the card. A monument is invalid only if its photos rule out the card's
/// reading, and the drawing rules out the monument's.
pub fn rule(panel: &mut Panel, mut print: Print, parts: &[Part]) -> Result<(Ruling, Taught)> {
    let tolerance = panel.tolerance;
    let on_print = |print: &mut Print, monument: &Monument| {
        let hearing = Question { parts, card: &as_card(monument), tolerance: &tolerance }.hear(&mut print.study);
        // A drawing cannot be seen from another side, so what it shows least of is what the players go by too.
        (weigh(&[&hearing.testimony], &Weights::FOR_RECORDINGS), hearing.monument)
    };
    let mut read = print.monument();
    let mut ruling = panel.rule(parts, &as_card(&read))?;
    let mut converse = None;
    if let Some(mut built) = panel.hearings.get(ruling.view).map(|hearing| hearing.monument.clone()) {
        if ruling.verdict == Verdict::Valid {
            // A spare may lie near the monument, and yet clear of it by the rules.
            let is_drawn =
                |part: usize| read.parts.iter().any(|one| parts[one.placement.part].stands_in_for(&parts[part]));
            built.parts.retain(|found| is_drawn(found.placement.part));
        }
        let (answer, again) = on_print(&mut print, &built);
        converse = Some(answer);
        if ruling.verdict != Verdict::Valid {
            read = again;
            ruling = panel.rule(parts, &as_card(&read))?;
            let rebuilt = panel.hearings.get(ruling.view).map(|hearing| &hearing.monument);
            converse = rebuilt.map(|rebuilt| on_print(&mut print, rebuilt).0);
        }
    }
    let disagreement = converse.filter(|converse| ruling.verdict != Verdict::Unsure && !bears_out(converse, &ruling));
    let doubt = disagreement.map(|converse| converse.doubt.map_or(Doubt::Print(None), |doubt| doubt.of_print()));
    // A drawing that would not stand as it was read, or has something left over, must not be held against anyone.
    let is_misread = print.study.best().floats(print.study.fit()) || print.study.leaves_something_out();
    // A drawing that is read upside down still fits, if loosely, and then differs from the monument in several parts.
    let is_loose = print.study.mean_outline() < EXACT || !print.study.is_steady();
    let is_misread = is_misread || (is_loose && ruling.flaws.len() > 1);
    // White hardly shows on a pale card.
    let is_faint = |flaw: &Flaw| flaw.kind == FlawKind::Extra && parts[flaw.parts[0].part].colour == "white";
    let overlooked = ruling.flaws.first().filter(|_| ruling.flaws.iter().all(is_faint));
    let doubt = doubt.or(overlooked.map(|flaw| Doubt::Print(Some(flaw.parts[0].part))));
    let mut at_fault = ruling.flaws.iter().filter(|flaw| flaw.kind != FlawKind::SlabSide).flat_map(|flaw| &flaw.parts);
    let sheltered = at_fault.find(|one| is_under_a_roof(one, &read, parts));
    let doubt = doubt.or(sheltered.map(|one| Doubt::Print(Some(one.part))));
    let doubt = doubt.or((is_misread && ruling.verdict == Verdict::Invalid).then_some(Doubt::Print(None)));
    let advice = doubt.as_ref().map(|doubt| doubt.seen_from(parts, read.forward()));
    let placements = as_card(&read).placements;
    let taught = Taught { placements, advice, monument: read, photo: 0, picture: print.picture, learnt: None };
    Ok((doubt.map_or(ruling.clone(), |doubt| Ruling::unsure(ruling.view, doubt)), taught))
}
