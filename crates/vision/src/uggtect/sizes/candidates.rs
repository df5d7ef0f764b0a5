//! Looks for a part whose size is not known.

use nalgebra::Vector3;
use rayon::prelude::*;
use tableref_referee::uggtect::{Part, PartShape};

use crate::uggtect::fit::{Fit, Footing, Grids, Piece, Scene, Sprite, Stage, propose, refine_sizes};

/// Factors on a part's assumed thickness, and on its length, at which it is looked for. Fitting bridges the steps.
const THICKNESSES: [f64; 3] = [0.75, 1.05, 1.5];
const LENGTHS: [f64; 3] = [0.52, 0.9, 1.4];
/// The same for each side of a slab, and for a triangle's base and height.
const SIDES: [f64; 3] = [0.7, 1.0, 1.4];
/// Rough pieces fitted for each size, and tiles searched for them.
const PROPOSALS: (usize, usize) = (2, 3);
/// The least and greatest factor on any assumed length that is believed.
const PLAUSIBLE: [f64; 2] = [0.28, 2.3];
/// Share by which the best piece is also tried longer and shorter, at either end.
const STRETCH: f64 = 0.14;
/// Score that a piece must earn. With its size free, it fits more by chance.
const MIN_SCORE: f32 = 45.0;
/// Candidates whose sizes and places agree within this share of the kit's thickness are one.
const SAME: f64 = 0.25;

pub struct Candidate {
    pub size: Vector3<f64>,
    pub sprite: Sprite,
    /// With the pieces that were already placed in front of it, or behind it, as suits best.
    pub score: f32,
}

/// Pieces of one kind at sizes around that of `like`, best first.
pub fn candidates(
    fit: Fit,
    grids: &Grids,
    stage: &Stage,
    kind: usize,
    like: &Part,
    placed: &[&Sprite],
) -> Vec<Candidate> {
    let leftover = grids.leftover(fit, kind, placed, stage.colour_share);
    let footing = if stage.is_flat { Footing::Standing } else { Footing::Floating };
    let fitted = |size: Vector3<f64>, piece: Piece| {
        let sized = fit.kit.only(kind, size);
        let (alone, start) = (Fit::new(&sized, fit.evidence, None), vec![Piece { kind: 0, ..piece }]);
        let sizing = refine_sizes(&[(alone, &Scene { camera: stage.camera, pieces: start, score: 0.0 })], footing);
        let (size, sized) = (sizing.sizes[0], sized.resized(&sizing.sizes));
        let mut sprite = Sprite::new(Fit { kit: &sized, ..alone }, &stage.camera, sizing.scenes[0].pieces[0]);
        sprite.piece.kind = kind;
        let loss = |other: &&Sprite| sprite.loss_behind(fit, other).min(other.loss_behind(fit, &sprite));
        let score = sprite.alone - placed.iter().filter(|other| sprite.may_meet(other)).map(loss).sum::<f32>();
        Candidate { size, sprite, score }
    };
    let at_size = |size: Vector3<f64>| {
        let sized = fit.kit.only(kind, size);
        let sized = if stage.is_flat { sized.lying_freely() } else { sized };
        let rough = propose(Fit::new(&sized, fit.evidence, None), stage, &leftover, 0, PROPOSALS);
        rough.into_iter().map(|piece| fitted(size, piece)).collect::<Vec<_>>()
    };
    let is_believed = |one: &Candidate| one.score > MIN_SCORE && is_plausible(like, &one.size);
    let mut all: Vec<_> = sizes_to_try(like).into_par_iter().flat_map_iter(at_size).filter(is_believed).collect();
    // A long part's end may lie further off than a fit looks.
    if let Some(best) = all.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
        let (size, piece, axis) = (best.size, best.sprite.piece, best.size.imax());
        let stretched = |(share, end): (f64, f64)| {
            let growth = Vector3::ith(axis, share * size[axis]);
            fitted(size + growth, piece.shifted(piece.pose.rotation * growth * end))
        };
        let is_free = like.shape != PartShape::Cylinder && like.shape != PartShape::Column || axis == 2;
        let stretches = [(STRETCH, 0.5), (STRETCH, -0.5), (-STRETCH, 0.5), (-STRETCH, -0.5)];
        all.extend(stretches.into_iter().filter(|_| is_free).map(stretched).filter(is_believed));
    }
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Candidate> = Vec::new();
    for one in all {
        let mm = SAME * fit.kit.thickness;
        let is_same = |other: &Candidate| {
            (other.size - one.size).amax() < mm && other.sprite.piece.is_like(fit.kit, &one.sprite.piece, 2.0 * mm, 0.3)
        };
        if !kept.iter().any(is_same) {
            kept.push(one);
        }
    }
    kept
}

pub fn is_plausible(like: &Part, size: &Vector3<f64>) -> bool {
    size.component_div(&like.size).iter().all(|factor| (PLAUSIBLE[0]..PLAUSIBLE[1]).contains(factor))
}

fn sizes_to_try(part: &Part) -> Vec<Vector3<f64>> {
    let factors = |first: usize, second: usize| match part.shape {
        PartShape::Slab => Vector3::new(SIDES[first], SIDES[second], 1.0),
        PartShape::Triangle => Vector3::new(SIDES[first], SIDES[first].sqrt(), SIDES[second]),
        _ => Vector3::new(THICKNESSES[first], THICKNESSES[first], LENGTHS[second]),
    };
    (0..9).map(|index| part.size.component_mul(&factors(index / 3, index % 3))).collect()
}
