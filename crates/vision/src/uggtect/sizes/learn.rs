//! Learns the parts' sizes from pictures of one monument, such as a photo and the card's drawing.

use std::sync::Arc;

use nalgebra::Vector3;
use rayon::prelude::*;
use tableref_referee::uggtect::Part;

use super::candidates::{Candidate, candidates, is_plausible};
use super::{assumed_scale, scaled};
use crate::numbers::quantile;
use crate::uggtect::fit::{Anchor, Fit, Footing, Piece, Scene, Stage, refine_sizes, stand};
use crate::uggtect::kit::Kit;
use crate::uggtect::outlook::Outlook;
use crate::uggtect::sight::Sight;
use crate::uggtect::study::Study;
use crate::uggtect::viewpoint::camera_at;

/// The assumed sizes stay, if fitting them raises no picture's score by this factor.
const WORTH_LEARNING: f32 = 1.07;
/// Degrees above the table from which the parts are looked for, if the camera that was found leads nowhere.
const ELEVATIONS: [f64; 3] = [36.0, 22.0, 52.0];
/// A part with this share of its outline on edges has its size.
const FITS: f32 = 0.85;
/// With this much less it is still not worth a new search.
const SLACK: f32 = 0.1;
/// Candidates that are tried in the scene for a part that does not fit.
const TRIED: usize = 4;
/// Score by which another size must be better.
const WORTHWHILE: f32 = 8.0;
/// A part whose share in view, times its clarity, is less than this has not shown its size.
const MIN_CONFIDENCE: f32 = 0.2;

/// A set in the sizes that some pictures show.
#[derive(Clone, Debug)]
pub struct Learnt {
    /// The whole set. With no camera file, the typical block is taken to be as thick as was assumed.
    pub parts: Vec<Part>,
    /// Indices of the parts that were seen well enough. The others keep their size.
    pub seen: Vec<usize>,
}

/// Gives `None`, and leaves the studies alone, if the sizes of `parts` explain the pictures as well as any. The first
/// `settled` studies have been searched for other sizes already.
pub fn learn_sizes(studies: &mut [&mut Study], settled: usize, parts: &[Part]) -> Option<Learnt> {
    let _stage = tracing::debug_span!("learn sizes").entered();
    let assumed = studies.first()?.kit.clone();
    let is_worth = |better: &Study, study: &Study| better.best().score > WORTH_LEARNING * study.best().score;
    let fits = |study: &&mut Study| !study.is_shaky() && !is_worth(&refined(study), study);
    // One full view that fits proves the sizes. Another that does not fit is covered or misread, and would spoil them.
    let is_proven = settled == 0 && studies.iter().any(|study| study.is_convincing() && fits(study));
    if is_proven || studies.iter().all(fits) {
        return None;
    }
    let searched = |(index, study): (usize, &&mut Study)| {
        if index < settled { refined(study) } else { on_its_own(study, &assumed) }
    };
    let own: Vec<_> = studies.par_iter().enumerate().map(searched).collect();
    if !own.iter().zip(studies.iter()).any(|(own, study)| is_worth(own, study)) {
        return None;
    }
    let (factors, sizes) = agreed(&own, &assumed);
    let kit = Arc::new(assumed.to_find(&sizes));
    let together = |(study, factor): (&Study, &f64)| study.resized(&kit, &enlarged(study.best(), *factor)).afresh();
    let together: Vec<_> = own.par_iter().zip(&factors).map(together).collect();
    let pictures: Vec<_> = together.iter().map(|study| (study.fit(), study.best())).collect();
    let sizing = refine_sizes(&pictures, Footing::Standing);
    let parts = assumed.with_sizes(parts, &sizing.sizes);
    let kit = Arc::new(assumed.to_find(&sizing.sizes));
    studies.par_iter_mut().zip(&together).zip(&sizing.scenes).for_each(|((study, together), scene)| {
        **study = together.resized(&kit, scene);
        study.search();
    });
    let is_seen = |kind: usize| studies.iter().any(|study| confidences(study)[kind] > MIN_CONFIDENCE);
    let seen = (0..parts.len()).filter(|&part| kit.kind_of(part).is_some_and(is_seen)).collect();
    Some(Learnt { parts, seen })
}

/// Whether every part that was found fits, and nothing is left over.
fn is_settled(study: &Study) -> bool {
    !study.is_shaky() && study.monument_sights().iter().all(|(_, sight)| sight.outline > FITS - SLACK)
}

fn better(one: Study, other: Study) -> Study {
    if other.best().score > one.best().score { other } else { one }
}

/// The best scene with its sizes fitted.
fn refined(study: &Study) -> Study {
    let sizing = refine_sizes(&[(study.fit(), study.best())], Footing::Standing);
    study.resized(&Arc::new(study.kit.to_find(&sizing.sizes)), &sizing.scenes[0])
}

/// The sizes that suit one picture best. All its studies share one scope, so their scores compare.
fn on_its_own(study: &Study, assumed: &Kit) -> Study {
    let mut best = refined(study);
    if is_settled(&best) {
        return best;
    }
    let found = Stage::upright(study.best().camera, study.middle());
    let guesses = ELEVATIONS
        .iter()
        .filter(|_| study.free.is_some())
        .map(|&degrees| camera_at(assumed, &study.scope, degrees, 1.0));
    for stage in [found].into_iter().chain(guesses.map(|(camera, through)| Stage::upright(camera, through))) {
        let size = |kind: usize| {
            let found = candidates(study.fit(), &study.scope.grids, &stage, kind, &assumed.kinds[kind].part, &[]);
            found.first().map_or(assumed.kinds[kind].part.size, |best| best.size)
        };
        let kit = Arc::new(assumed.to_find(&(0..assumed.kinds.len()).map(size).collect::<Vec<_>>()));
        let outlook = Outlook::of(&study.scope.window, &stage.camera, study.free);
        let mut guessed = refined(&Study::begin(&study.scope, &kit, &outlook, stage.through));
        guessed.search();
        let before = best.best().score;
        best = better(best, refined(&guessed));
        if best.best().score > before || stage.through == found.through {
            best = (0..assumed.kinds.len()).fold(best, |best, kind| with_other_size(best, assumed, kind));
        }
        if !best.is_shaky() {
            break;
        }
    }
    best
}

/// Tries other sizes for a part that is not found, floats or fits badly. Its end may be hidden behind another.
fn with_other_size(study: Study, assumed: &Kit, kind: usize) -> Study {
    let (fit, scene) = (study.fit(), study.best());
    let (layout, own) = (scene.layout(fit), scene.pieces.iter().position(|piece| piece.kind == kind));
    if own.is_some_and(|own| Sight::of(fit, &layout, own).outline > FITS && !scene.floats(fit)) {
        return study;
    }
    let others: Vec<_> =
        (0..scene.pieces.len()).filter(|&index| Some(index) != own).map(|index| &layout.sprites[index]).collect();
    let (stage, like) = (Stage::upright(scene.camera, study.middle()), &assumed.kinds[kind].part);
    let tried = |candidate: &Candidate| {
        let mut sizes = study.kit.sizes();
        sizes[kind] = candidate.size;
        let kit = study.kit.resized(&sizes);
        let fit = Fit { kit: &kit, ..fit };
        let pieces = others.iter().map(|sprite| sprite.piece).chain([candidate.sprite.piece]);
        let anchors: Vec<_> = pieces.map(|piece| Anchor::at(fit, &scene.camera, piece)).collect();
        let table = if fit.free_camera.is_some() { candidate.sprite.piece.bottom(&kit).min(0.0) } else { 0.0 };
        let tables = [0.0].into_iter().chain(Some(table).filter(|table| *table < -kit.thickness / 2.0));
        let stood = tables.flat_map(|table| stand(fit, &scene.camera, &anchors.iter().collect::<Vec<_>>(), table, 1));
        stood.map(|scene| refine_sizes(&[(fit, &scene)], Footing::Standing)).collect::<Vec<_>>()
    };
    let found = candidates(fit, &study.scope.grids, &stage, kind, like, &others);
    let sizings = found.par_iter().take(TRIED).flat_map_iter(tried).filter(|one| is_plausible(like, &one.sizes[kind]));
    match sizings.max_by(|a, b| a.scenes[0].score.total_cmp(&b.scenes[0].score)) {
        Some(best) if best.scenes[0].score > scene.score + WORTHWHILE => {
            study.resized(&Arc::new(assumed.to_find(&best.sizes)), &best.scenes[0])
        }
        _ => study,
    }
}

/// For each kind, from 0 to 1: how well a study shows its size.
fn confidences(study: &Study) -> Vec<f32> {
    let sights = study.monument_sights();
    let of_kind = |kind: usize| {
        let alike = sights.iter().filter(|(piece, _)| piece.kind == kind);
        alike.map(|(_, sight)| sight.visible * sight.outline * sight.clarity()).fold(0.0, f32::max)
    };
    (0..study.kit.kinds.len()).map(of_kind).collect()
}

/// The factor that brings each study to one scale, and each kind's size at that scale from the study that shows it best.
fn agreed(studies: &[Study], assumed: &Kit) -> (Vec<f64>, Vec<Vector3<f64>>) {
    let seen: Vec<_> = studies.iter().map(|study| (study.kit.sizes(), confidences(study))).collect();
    let gauge = studies.iter().position(|study| study.free.is_none());
    let (own_sizes, own) = &seen[gauge.unwrap_or(0)];
    let scale = gauge.map_or_else(|| assumed_scale(assumed, own_sizes, |kind| own[kind] > MIN_CONFIDENCE), |_| 1.0);
    let factor = |(study, (sizes, confidences)): (&Study, &(Vec<Vector3<f64>>, Vec<f32>))| {
        let shared = (0..sizes.len()).filter(|&kind| own[kind].min(confidences[kind]) > MIN_CONFIDENCE);
        let ratios =
            shared.flat_map(|kind| [own_sizes[kind].y / sizes[kind].y, own_sizes[kind].max() / sizes[kind].max()]);
        let ratio = quantile(ratios, 0.5);
        if study.free.is_none() { 1.0 } else { scale * if ratio > 0.0 { ratio } else { 1.0 } }
    };
    let factors: Vec<_> = studies.iter().zip(&seen).map(factor).collect();
    let size = |kind: usize| {
        let views = seen.iter().zip(&factors).filter(|((_, confidences), _)| confidences[kind] > 0.0);
        let best = views.max_by(|a, b| a.0.1[kind].total_cmp(&b.0.1[kind]));
        best.map_or(assumed.kinds[kind].part.size, |((sizes, _), factor)| scaled(assumed, sizes, *factor)[kind])
    };
    let sizes = (0..assumed.kinds.len()).map(size).collect();
    (factors, sizes)
}

/// The scene that looks the same with parts that are larger by a factor.
fn enlarged(scene: &Scene, factor: f64) -> Scene {
    let mut camera = scene.camera;
    camera.camera_from_table.translation.vector *= factor;
    let pieces = scene.pieces.iter().map(|piece: &Piece| piece.shifted(piece.centre().coords * (factor - 1.0)));
    Scene { camera, pieces: pieces.collect(), score: scene.score }
}
