//! Scenes that a verdict must rule out: the card as it would stand, and the best scene with a flaw put in.

use std::f64::consts::TAU;

use nalgebra::{UnitQuaternion, Vector3};
use rayon::prelude::*;
use tableref_referee::uggtect::{Card, Comparison, Pose, Tolerance};

use super::fit::{Fit, Piece, Scene, refine_scene};
use super::sight::Sight;

/// Directions in which a part is pushed.
const PUSHES: usize = 8;
/// A piece with this share in view, and this score, has no other place that fits.
const PINNED: (f32, f32) = (0.6, 150.0);
/// Most ways of laying the card on the scene that are tried.
const MOST_ALIGNMENTS: usize = 5;

fn pushes(mm: f64) -> impl Iterator<Item = Vector3<f64>> {
    (0..PUSHES).map(move |index| {
        let (sin, cos) = (TAU * index as f64 / PUSHES as f64).sin_cos();
        Vector3::new(cos, sin, 0.0) * mm
    })
}

/// Scenes in which the monument is right, as near to `scene` as may be. Also gives the card's pieces
/// that `scene` lacks.
pub fn right_scenes(
    fit: Fit,
    scene: &Scene,
    card: &Card,
    comparison: &Comparison,
    tolerance: &Tolerance,
) -> (Vec<Scene>, Vec<Piece>) {
    let kit = fit.kit;
    let mended = |table_from_card: &Pose| {
        let (mut unused, mut pieces, mut lacking) = (scene.pieces.clone(), Vec::new(), Vec::new());
        for placement in &card.placements {
            let Some(kind) = kit.kind_of(placement.part) else { continue };
            let wanted = Piece { kind, pose: table_from_card * placement.pose };
            let is_fine = |piece: &Piece| {
                piece.is_like(kit, &wanted, tolerance.fine_mm, tolerance.fine_degrees.to_radians())
                    && (piece.bottom(kit) - wanted.bottom(kit)).abs() < 0.5
            };
            match unused.iter().position(is_fine) {
                Some(index) => pieces.push(unused.swap_remove(index)),
                None => lacking.push(wanted),
            }
        }
        let kept = pieces.len();
        pieces.extend(&lacking);
        for spare in unused {
            let is_left =
                pieces.iter().filter(|piece| piece.kind == spare.kind).count() < kit.kinds[spare.kind].members.len();
            let of_card = &pieces[..kept + lacking.len()];
            if is_left && of_card.iter().all(|piece| piece.separation(kit, &spare).gap > tolerance.clear_mm) {
                pieces.push(spare);
            }
        }
        // A part that was not seen may be anywhere within the tolerance, where it is best hidden.
        let mut best = Scene::new(fit, scene.camera, pieces);
        for index in kept..kept + lacking.len() {
            let start = best.pieces.clone();
            for push in pushes(0.3 * tolerance.fine_mm).chain(pushes(0.7 * tolerance.fine_mm)) {
                let mut pieces = start.clone();
                pieces[index] = pieces[index].shifted(push);
                let pushed = Scene::new(fit, scene.camera, pieces);
                if pushed.score > best.score {
                    best = pushed;
                }
            }
        }
        (vec![refine_scene(fit, best.camera, best.pieces.clone()), best], lacking)
    };
    let alignments: Vec<_> =
        [&comparison.table_from_card].into_iter().chain(&comparison.other_alignments).take(MOST_ALIGNMENTS).collect();
    let mut all: Vec<_> = alignments.into_par_iter().map(mended).collect();
    let lacking = std::mem::take(&mut all[0].1);
    (all.into_iter().flat_map(|(scenes, _)| scenes).collect(), lacking)
}

/// `scene` with each poorly seen piece in turn left out, or pushed or turned just beyond the tolerance.
pub fn flawed_scenes(fit: Fit, scene: &Scene, tolerance: &Tolerance) -> Vec<Scene> {
    let mut changed = Vec::new();
    for (index, sight) in Sight::of_all(fit, scene).iter().enumerate() {
        if sight.visible >= PINNED.0 && sight.score >= PINNED.1 {
            continue;
        }
        let piece = scene.pieces[index];
        let turned = [-1.0, 1.0, 2.0].map(|times| {
            let yaw = UnitQuaternion::new(Vector3::z() * times * (tolerance.flaw_degrees + 2.0).to_radians());
            Piece { pose: Pose::from_parts(piece.pose.translation, yaw * piece.pose.rotation), ..piece }
        });
        let pushed = pushes(tolerance.flaw_mm + 2.0).map(|push| piece.shifted(push));
        for other in pushed.chain(turned).map(Some).chain([None]) {
            let mut pieces = scene.pieces.clone();
            pieces.splice(index..=index, other);
            changed.push(pieces);
        }
    }
    changed.into_par_iter().map(|pieces| Scene::new(fit, scene.camera, pieces)).collect()
}
