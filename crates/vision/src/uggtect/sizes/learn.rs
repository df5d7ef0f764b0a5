//! Learns the parts' sizes from pictures of one monument, such as a photo and the card's drawing.

use std::sync::Arc;

use nalgebra::Vector3;
use rayon::prelude::*;
use tableref_referee::uggtect::Part;

use super::own::{better, is_settled, on_its_own, refined};
use super::restack::worth;
use super::{assumed_scale, scaled};
use crate::numbers::quantile;
use crate::uggtect::fit::{Footing, Piece, Scene, refine_sizes};
use crate::uggtect::kit::Kit;
use crate::uggtect::study::Study;
use crate::uggtect::viewpoint::starts;

/// The assumed sizes stay, if fitting them raises no picture's score by this share, or by what a part earns.
const WORTH_LEARNING: (f32, f32) = (0.07, 100.0);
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
    let is_worth = |better: &Study, study: &Study| {
        better.best().score - study.best().score > (WORTH_LEARNING.0 * study.best().score).min(WORTH_LEARNING.1)
    };
    let fits = |study: &&mut Study| !study.is_shaky() && !is_worth(&refined(study), study);
    // One full view that fits proves the sizes. Another that does not fit is covered or misread, and would spoil them.
    let is_proven = settled == 0 && studies.iter().any(|study| study.is_convincing() && fits(study));
    // A later picture may show a part that the first ones lack.
    let is_complete = settled == 0 || studies[settled..].iter().all(|study| is_settled(study));
    if is_proven || (is_complete && studies.iter().all(fits)) {
        return None;
    }
    let searched = |(index, study): (usize, &&mut Study)| {
        if index < settled { refined(study) } else { on_its_own(study, &assumed) }
    };
    let own: Vec<_> = studies.par_iter().enumerate().map(searched).collect();
    if !own.iter().zip(studies.iter()).any(|(own, study)| is_worth(own, study)) {
        return None;
    }
    // The picture that fits best has the first say on the sizes, and the others only if that leaves a doubt.
    let mut leaders = Vec::from_iter(0..own.len());
    let merit = |index: &usize| own[*index].mean_outline() + f32::from(is_settled(&own[*index]));
    leaders.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let total = |all: &[Study]| all.iter().map(|study| worth(&study.kit, study.best(), &assumed)).sum::<f32>();
    let mut best = together(&own, leaders[0], &assumed);
    for &leader in &leaders[1..] {
        if !best.iter().all(is_settled) {
            let other = together(&own, leader, &assumed);
            best = if total(&other) > total(&best) { other } else { best };
        }
    }
    let kit = best[0].kit.clone();
    let parts = assumed.with_sizes(parts, &kit.sizes());
    studies.iter_mut().zip(best).for_each(|(study, learnt)| **study = learnt);
    let is_seen = |kind: usize| studies.iter().any(|study| confidences(study)[kind] > MIN_CONFIDENCE);
    let seen = (0..parts.len()).filter(|&part| kit.kind_of(part).is_some_and(is_seen)).collect();
    Some(Learnt { parts, seen })
}

/// All pictures with one set of sizes, which go by the `leader`'s where it shows them.
fn together(own: &[Study], leader: usize, assumed: &Kit) -> Vec<Study> {
    let (factors, sizes) = agreed(own, leader, assumed);
    let kit = Arc::new(assumed.to_find(&sizes));
    let resized = |(index, (study, factor)): (usize, (&Study, &f64))| {
        let study = study.resized(&kit, &enlarged(study.best(), *factor));
        if index == leader { study } else { searched_anew(&study, assumed) }
    };
    let apart: Vec<_> = own.par_iter().zip(&factors).enumerate().map(resized).collect();
    // A picture that is misread would drag the sizes along.
    let teachers: Vec<_> = (0..apart.len()).filter(|&index| index == leader || !apart[index].is_shaky()).collect();
    let pictures: Vec<_> = teachers.iter().map(|&index| (apart[index].fit(), apart[index].best())).collect();
    let sizing = refine_sizes(&pictures, Footing::Standing);
    let kit = Arc::new(assumed.to_find(&sizing.sizes));
    let searched = |(index, study): (usize, &Study)| {
        let Some(teacher) = teachers.iter().position(|teacher| *teacher == index) else {
            return study.resized(&kit, study.best()).afresh();
        };
        let mut study = study.resized(&kit, &sizing.scenes[teacher]);
        study.search();
        study
    };
    apart.par_iter().enumerate().map(searched).collect()
}

/// The camera that was found with other sizes may be wrong too.
fn searched_anew(study: &Study, assumed: &Kit) -> Study {
    let afresh = study.afresh();
    let Some(free) = study.free.filter(|_| !is_settled(&afresh)) else { return afresh };
    let searched = |mut start: Study| {
        start.search();
        start
    };
    let others = starts(&study.kit, &study.scope, free).into_iter().take(1).map(searched);
    others.fold(afresh, |best, other| better(best, other, assumed))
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

/// The factor that brings each study to one scale, and each kind's size at that scale: the leader's, or else from the
/// study that shows it best.
fn agreed(studies: &[Study], leader: usize, assumed: &Kit) -> (Vec<f64>, Vec<Vector3<f64>>) {
    let seen: Vec<_> = studies.iter().map(|study| (study.kit.sizes(), confidences(study))).collect();
    let gauge = studies.iter().position(|study| study.free.is_none());
    let (own_sizes, own) = &seen[gauge.unwrap_or(leader)];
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
        let leading = (seen[leader].1[kind] > MIN_CONFIDENCE).then(|| (&seen[leader], &factors[leader]));
        let best = leading.or_else(|| views.max_by(|a, b| a.0.1[kind].total_cmp(&b.0.1[kind])));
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
