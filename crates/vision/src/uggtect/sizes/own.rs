//! The sizes that suit one picture best.

use std::sync::Arc;

use rayon::prelude::*;

use super::candidates::{Candidate, candidates, is_plausible};
use super::restack::{restack, worth};
use crate::uggtect::fit::{Anchor, Fit, Footing, Scene, Stage, refine_sizes, stand};
use crate::uggtect::kit::Kit;
use crate::uggtect::outlook::Outlook;
use crate::uggtect::sight::Sight;
use crate::uggtect::study::Study;
use crate::uggtect::viewpoint::camera_at;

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

/// Whether every part that was found fits and stands, and nothing is left over.
pub fn is_settled(study: &Study) -> bool {
    !study.is_shaky()
        && study.is_steady()
        && study.monument_sights().iter().all(|(_, sight)| sight.outline > FITS - SLACK)
}

/// Both must have one scope, so that their scores compare.
pub fn better(one: Study, other: Study, assumed: &Kit) -> Study {
    if worth(&other.kit, other.best(), assumed) > worth(&one.kit, one.best(), assumed) { other } else { one }
}

/// The best scene with its sizes fitted.
pub fn refined(study: &Study) -> Study {
    with_sizes_fitted(study, study.fit(), study.best())
}

fn with_sizes_fitted(study: &Study, fit: Fit, scene: &Scene) -> Study {
    let sizing = refine_sizes(&[(fit, scene)], Footing::Standing);
    study.resized(&Arc::new(study.kit.to_find(&sizing.sizes)), &sizing.scenes[0])
}

/// The same pieces at the depths, and so in the sizes, at which they stand best.
fn restacked(study: Study, assumed: &Kit) -> Study {
    let Some(stacking) = restack(study.fit(), study.best(), assumed) else { return study };
    let other = with_sizes_fitted(&study, Fit { kit: &stacking.kit, ..study.fit() }, &stacking.scene);
    better(study, other, assumed)
}

/// Searches for each part in other sizes, under the camera that was found and then under others.
pub fn on_its_own(study: &Study, assumed: &Kit) -> Study {
    let mut best = restacked(refined(study), assumed);
    if is_settled(&best) {
        return best;
    }
    let found = Stage::upright(best.best().camera, best.middle());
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
        let mut guessed = restacked(refined(&Study::begin(&study.scope, &kit, &outlook, stage.through)), assumed);
        guessed.search();
        let before = best.best().score;
        best = better(best, restacked(refined(&guessed), assumed), assumed);
        if best.best().score > before || stage.through == found.through {
            best = (0..assumed.kinds.len()).fold(best, |best, kind| with_other_size(best, assumed, kind));
            best = restacked(best, assumed);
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
