//! The verdict on photos of a monument, as the command line and the server both report it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use tableref_referee::uggtect::{Doubt, FlawKind, Part};
use tableref_vision::calibration::{Obstacle, from_sheet};
use tableref_vision::uggtect::{self as vision, FoundPart, Judgement, Plan, Set, Setup, Shot};
use tableref_vision::{Error, Image, Stages};

use crate::files::{self, SizeSource};
use crate::report::Report;
use crate::words::uggtect::terminal as words;
use crate::words::{Text, uggtect};

/// A part as it was found, in the table's frame.
#[derive(Serialize)]
pub struct PartJson {
    name: String,
    /// In millimetres.
    pub centre: [f64; 3],
    /// In degrees about the fixed x, then y, then z axis.
    pub rotation: [f64; 3],
    visible: f64,
    fit: f64,
}

#[derive(Serialize)]
struct FlawJson {
    kind: &'static str,
    parts: Vec<String>,
    text: String,
}

#[derive(Serialize)]
struct JudgementJson {
    verdict: &'static str,
    flaws: Vec<FlawJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    parts: Vec<PartJson>,
    photo: usize,
    sizes: SizeSource,
    /// The sizes that the pictures showed, by the parts' names.
    #[serde(skip_serializing_if = "Option::is_none")]
    learnt: Option<BTreeMap<String, [f64; 3]>>,
    remembered: Vec<String>,
    /// What was read from a photo of the card.
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<Vec<PartJson>>,
}

/// Each part that was found, rounded for a report.
pub fn parts_json(found: &[FoundPart], parts: &[Part]) -> Vec<PartJson> {
    // Adding zero turns -0 into 0.
    let rounded = |value: f64| (value * 100.0).round() / 100.0 + 0.0;
    let json = |found: &FoundPart| PartJson {
        name: parts[found.placement.part].name.clone(),
        centre: found.placement.pose.translation.vector.map(rounded).into(),
        rotation: files::rotation_degrees(&found.placement.pose).map(rounded),
        visible: rounded(found.visible),
        fit: rounded(found.fit),
    };
    found.iter().map(json).collect()
}

fn flaws_json(judgement: &Judgement, parts: &[Part]) -> Vec<FlawJson> {
    let flaws = judgement.flaws.iter().map(|flaw| FlawJson {
        kind: flaw.kind.word(),
        parts: flaw.parts.iter().map(|at_fault| parts[at_fault.part].name.clone()).collect(),
        text: words::fault(&flaw.seen_from(parts, judgement.forward()), parts),
    });
    flaws.collect()
}

fn reason(judgement: &Judgement, parts: &[Part]) -> Option<String> {
    judgement.doubt.as_ref().map(|doubt| words::doubt(doubt, parts))
}

/// The verdict, then a line for each flaw or for the reason.
pub fn lines(judgement: &Judgement, parts: &[Part]) -> Vec<String> {
    let flaws = flaws_json(judgement, parts).into_iter().map(|flaw| flaw.text);
    let remembered = uggtect::remembered(&judgement.remembered, parts).map(|text| text.en);
    words::verdict(judgement.verdict, flaws.chain(reason(judgement, parts)).chain(remembered))
}

fn is_mirror_image(judgement: &Judgement) -> bool {
    judgement.flaws.iter().any(|flaw| flaw.kind == FlawKind::Mirrored)
}

/// Judges shots together. Photos of a mirror image are flipped back first if the calibration sheet in them is one too.
pub fn judge(shots: &[(Shot, Setup)], set: Set, plan: Plan, stages: &Stages) -> Result<Judgement> {
    let judgement = vision::judge(shots, set, plan, stages)?;
    let shows_mirrored_sheet =
        || Ok::<_, Error>(from_sheet(&judgement.picture, stages)?.err() == Some(Obstacle::Mirrored));
    let flipped = |&(shot, setup): &(Shot, Setup)| {
        let Shot::Photo(photo) = shot else { return None };
        let (mut photo, right) = (photo.clone(), photo.width() as f64 - 1.0);
        photo.mirror();
        Some((photo, Setup { near: setup.near.map(|near| [right - near.x, near.y].into()), ..setup }))
    };
    if is_mirror_image(&judgement)
        && shows_mirrored_sheet()?
        && let Some(photos) = shots.iter().map(flipped).collect::<Option<Vec<_>>>()
    {
        let shots: Vec<_> = photos.iter().map(|(photo, setup)| (Shot::Photo(photo), *setup)).collect();
        return Ok(vision::judge(&shots, set, plan, stages)?);
    }
    Ok(judgement)
}

/// What is wrong, or why that is not known, for the players.
pub fn findings(judgement: &Judgement, parts: &[Part]) -> Vec<Text> {
    let faults = judgement.flaws.iter().map(|flaw| uggtect::fault(&flaw.seen_from(parts, judgement.forward()), parts));
    let doubt = judgement.doubt.iter().map(|doubt| uggtect::doubt(doubt, parts));
    let other_cause = is_mirror_image(judgement).then(uggtect::mirroring_camera);
    faults.chain(other_cause).chain(doubt).chain(uggtect::remembered(&judgement.remembered, parts)).collect()
}

/// Words and JSON, which say whose sizes were used.
pub fn report(judgement: &Judgement, parts: &[Part], sizes: SizeSource) -> Result<Report> {
    let (parts, sizes) = (judgement.parts(parts), sizes.unless_learnt(judgement.learnt.is_some()));
    let sized =
        |part: &usize| (parts[*part].name.clone(), parts[*part].size.map(|side| (side * 10.0).round() / 10.0).into());
    let json = JudgementJson {
        verdict: judgement.verdict.word(),
        flaws: flaws_json(judgement, parts),
        reason: reason(judgement, parts),
        parts: judgement.monument.as_ref().map(|monument| parts_json(&monument.parts, parts)).unwrap_or_default(),
        photo: judgement.photo,
        sizes,
        learnt: judgement.learnt.as_ref().map(|learnt| learnt.seen.iter().map(sized).collect()),
        remembered: judgement.remembered.iter().map(|&part| parts[part].name.clone()).collect(),
        card: judgement.print.as_ref().map(|print| parts_json(&print.monument.parts, parts)),
    };
    let read = judgement.print.iter().map(|print| words::read_from_card(&print.placements, parts));
    let lines: Vec<_> = lines(judgement, parts).into_iter().chain(read).collect();
    let words = format!("{}\n{}", lines.join("\n"), sizes.sentence());
    Report::new(judgement.verdict.into(), words, &json)
}

/// The picture that decided, with the parts, the flaws and the side to look from drawn on it. A printed card stands
/// beside it, with what was read.
pub fn picture(judgement: &Judgement, parts: &[Part]) -> Result<Image> {
    let (parts, mut photo) = (judgement.parts(parts), judgement.picture.clone());
    if let Some(monument) = &judgement.monument {
        monument.draw(&mut photo, parts, &judgement.flaws)?;
        if let Some(Doubt::Unseen { look, .. }) = judgement.doubt {
            monument.draw_look(&mut photo, parts, look, judgement.forward())?;
        }
    }
    let Some(print) = &judgement.print else { return Ok(photo) };
    let mut card = print.picture.clone();
    print.monument.draw(&mut card, parts, &[])?;
    Ok(photo.beside(&card)?)
}
