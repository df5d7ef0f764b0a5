//! Remembers the building: a part that was seen in its place, and was then built in, is still there.

use rayon::prelude::*;

use super::reel::{Frame, Reel};
use crate::uggtect::fit::Piece;
use crate::uggtect::locate::Overview;
use crate::uggtect::outlook::Outlook;
use crate::uggtect::sight::Sight;
use crate::uggtect::study::Study;
use crate::uggtect::window::PART_PIXELS;
use crate::{Image, Result, Stages};

/// Rests before the last that are studied.
const MAX_RESTS: usize = 10;
/// The clarity from which a piece counts as seen in its place.
const PLAINLY_SEEN: f32 = 0.85;
/// Share of a part's thickness within which it shows at the same place.
const SAME_PLACE: f64 = 0.35;
/// Parts' thicknesses in the picture within which one piece may hide another.
const COVERING: f64 = 1.8;
/// A hidden piece that the picture holds more than this score against is not there.
const MAX_OBJECTION: f32 = 15.0;
/// Share of a part's usual area that must be new elsewhere for it to have turned up there.
const TURNED_UP: f64 = 0.3;

#[derive(Clone, Copy)]
struct Memory {
    piece: Piece,
    /// Square millimetres of its paint that lay away from the monument when it was last seen.
    elsewhere: f64,
    is_hidden: bool,
}

/// Tells the study of a film's last rest what was seen before. Says whether there was anything to tell.
pub fn recall(study: &mut Study, picture: &Image, reel: &Reel) -> Result<bool> {
    let _stage = tracing::debug_span!("recall").entered();
    let Some(last) = reel.frames.back().filter(|last| last.is_rest && std::ptr::eq(&*last.picture, picture)) else {
        return Ok(false);
    };
    let earlier = reel.frames.iter().rev().skip(1).filter(|frame| frame.is_rest && !reel.was_shaken(frame, last));
    let rests: Vec<&Frame> = earlier.take(MAX_RESTS).collect();
    let (outlook, bounds) = (Outlook { free: None, ..study.outlook(study.best()) }, study.scope.framing.bounds);
    let studied = |frame: &&Frame| {
        let begun = Study::within(&frame.picture, &study.kit, &outlook, bounds, study.middle())?;
        Ok((begun.finish(&frame.picture, &Stages::default())?, paint_elsewhere(&frame.picture, study)?))
    };
    let studies: Vec<_> = rests.par_iter().map(studied).collect::<Result<_>>()?;
    let (mut memories, mut before) = (Vec::new(), None);
    for (frame, (mut earlier, elsewhere)) in rests.into_iter().zip(studies).rev() {
        let was_visited = before.replace(frame).is_some_and(|before| reel.was_visited(bounds, before, frame));
        memories = carried_on(memories, &mut earlier, &elsewhere, was_visited);
    }
    let was_visited = before.is_some_and(|before| reel.was_visited(bounds, before, last));
    let mut trial = study.resized(&study.kit, study.best());
    memories = carried_on(memories, &mut trial, &paint_elsewhere(picture, study)?, was_visited);
    let hidden: Vec<_> = memories.iter().filter(|memory| memory.is_hidden).map(|memory| memory.piece).collect();
    if hidden.is_empty() {
        return Ok(false);
    }
    study.readings.extend(vec![trial.best().clone()]);
    study.remember(hidden);
    Ok(true)
}

/// Square millimetres of each paint that lie away from the studied monument.
fn paint_elsewhere(picture: &Image, study: &Study) -> Result<Vec<f64>> {
    let (blobs, framing) = (Overview::of(picture)?.blobs(&study.kit), study.scope.framing);
    let apart = || blobs.iter().filter(|blob| blob.gap_to(framing.bounds) > 0.0);
    let area = |paint: usize| apart().map(|blob| blob.areas[paint]).sum::<f64>() / framing.pixels_per_mm.powi(2);
    Ok((0..study.kit.paints.len()).map(area).collect())
}

/// What is known after one more rest.
fn carried_on(mut memories: Vec<Memory>, study: &mut Study, elsewhere: &[f64], was_visited: bool) -> Vec<Memory> {
    let (kit, camera) = (study.kit.clone(), study.best().camera);
    let shows_as = |one: &Piece, other: &Piece| {
        let distance = (camera.project(&one.centre()) - camera.project(&other.centre())).norm();
        distance < SAME_PLACE * PART_PIXELS && one.is_like(&kit, other, f64::MAX, 0.4)
    };
    let sights = study.best().pieces.iter().zip(Sight::of_all(study.fit(), study.best()));
    let plain: Vec<Piece> =
        sights.filter(|(_, sight)| sight.clarity() > PLAINLY_SEEN).map(|(piece, _)| *piece).collect();
    let has_grown = plain.iter().any(|piece| !memories.iter().any(|memory| shows_as(&memory.piece, piece)));
    let has_turned_up = |memory: &Memory| {
        let (kind, piece) = (&kit.kinds[memory.piece.kind], &memory.piece);
        let others = plain.iter().filter(|other| other.kind == piece.kind && !shows_as(piece, other)).count();
        let one_part = kit.painted_area(kind.paint) / kind.members.len() as f64;
        let is_in_view = plain.iter().any(|other| shows_as(piece, other));
        !is_in_view && (others >= kind.members.len() || elsewhere[kind.paint] > memory.elsewhere + TURNED_UP * one_part)
    };
    let mut lost: Vec<_> = memories.extract_if(.., |memory| has_turned_up(memory)).collect();
    study.remember(memories.iter().map(|memory| memory.piece).collect());

    let (fit, scene) = (study.fit(), study.best());
    let (mut next, mut long_hidden) = (Vec::new(), Vec::new());
    for (&piece, sight) in scene.pieces.iter().zip(Sight::of_all(fit, scene)) {
        let is_it = |memory: &Memory| memory.piece.is_like(&kit, &piece, SAME_PLACE * kit.thickness, 0.4);
        let memory = memories.iter().position(is_it).map(|index| memories.swap_remove(index));
        let elsewhere = elsewhere[kit.kinds[piece.kind].paint];
        match memory {
            _ if !sight.is_remembered && sight.clarity() > PLAINLY_SEEN => {
                next.push(Memory { piece, elsewhere, is_hidden: false })
            }
            Some(memory) if sight.score - fit.recalled(&piece) > -MAX_OBJECTION => {
                let hidden = Memory { is_hidden: true, elsewhere: memory.elsewhere.min(elsewhere), ..memory };
                if memory.is_hidden { &mut long_hidden } else { &mut next }.push(hidden);
            }
            _ => lost.extend(memory),
        }
    }
    // A hand that moved what hid a part, or that added nothing, may have changed what cannot be seen.
    lost.extend(memories);
    let apart = |one: &Memory, other: &Memory| {
        (camera.project(&one.piece.centre()) - camera.project(&other.piece.centre())).norm()
    };
    next.extend(
        long_hidden.into_iter().filter(|hidden| lost.iter().all(|gone| apart(gone, hidden) > COVERING * PART_PIXELS)),
    );
    next.retain(|memory| !memory.is_hidden || has_grown || !was_visited);
    next
}
