//! Scenes that a verdict must rule out: the card as it would stand, and the best scene with a flaw put in.

use std::f64::consts::TAU;

use nalgebra::{UnitQuaternion, Vector3};
use rayon::prelude::*;
use tableref_referee::uggtect::{Card, Comparison, Pose, RIVALS, Tolerance};

use super::fit::{Anchor, Fit, Piece, Pinhole, Scene, refine_camera, refine_scene, seat_on_ramps};
use super::sight::Sight;

/// Directions in which a part is pushed.
const PUSHES: usize = 8;
/// Most ways of laying the card on the scene that are tried.
const MAX_ALIGNMENTS: usize = 5;

/// Most pieces, and most like parts of the card, that are pinned to each other, and the yaws tried for each.
const MAX_PINS: usize = 4;
const PIN_YAWS: usize = 24;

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
        seat_on_ramps(kit, &mut pieces);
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
        [&comparison.table_from_card].into_iter().chain(&comparison.other_alignments).take(MAX_ALIGNMENTS).collect();
    let mut all: Vec<_> = alignments.into_par_iter().map(mended).collect();
    let lacking = std::mem::take(&mut all[0].1);
    (all.into_iter().flat_map(|(scenes, _)| scenes).collect(), lacking)
}

/// `scene` with its pieces moved along their rays to the levels that they have on the card, if any differ. A
/// support that was not found leaves all that it carries at a wrong depth.
pub fn levelled(fit: Fit, scene: &Scene, card: &Card) -> Option<Scene> {
    let on_card = |piece: &Piece| {
        let alike = card.placements.iter().filter(|one| fit.kit.kind_of(one.part) == Some(piece.kind));
        let (levels, own) =
            (alike.map(|one| Piece { pose: one.pose, ..*piece }.bottom(fit.kit)), piece.bottom(fit.kit));
        let level = levels
            .min_by(|a, b| (a - own).abs().total_cmp(&(b - own).abs()))
            .filter(|level| (level - own).abs() > 0.5)?;
        Anchor::at(fit, &scene.camera, *piece).on_level(fit, &scene.camera.eye(), level)
    };
    let moved: Vec<_> = scene.pieces.iter().map(on_card).collect();
    let pieces = moved.iter().zip(&scene.pieces).map(|(moved, piece)| moved.unwrap_or(*piece)).collect();
    moved.iter().any(Option::is_some).then(|| refine_scene(fit, scene.camera, pieces))
}

/// The card laid so that one of its parts is on a clear piece of `scene`, with the camera fitted to it. It
/// mends a camera, and a table's height, that were found wrongly.
pub fn pinned_scenes(fit: Fit, scene: &Scene, card: &Card) -> Vec<Scene> {
    let kit = fit.kit;
    let wanted: Vec<_> =
        card.placements.iter().filter_map(|one| Some(Piece { kind: kit.kind_of(one.part)?, pose: one.pose })).collect();
    let mut clear: Vec<_> = Sight::of_all(fit, scene).into_iter().zip(&scene.pieces).collect();
    clear.sort_by(|a, b| (b.0.outline * b.0.score).total_cmp(&(a.0.outline * a.0.score)));
    let mut cameras = Vec::new();
    for (_, piece) in clear.into_iter().take(MAX_PINS) {
        for pin in wanted.iter().filter(|pin| pin.kind == piece.kind).take(MAX_PINS) {
            for step in 0..PIN_YAWS {
                let yaw = UnitQuaternion::new(Vector3::z() * TAU * step as f64 / PIN_YAWS as f64);
                if kit.kinds[pin.kind].outline_turn(&(yaw * pin.pose.rotation), &piece.pose.rotation)
                    < 0.7 * TAU / PIN_YAWS as f64
                {
                    let table_from_card = Pose::from_parts((piece.centre() - yaw * pin.centre()).into(), yaw);
                    cameras.push(Pinhole {
                        camera_from_table: scene.camera.camera_from_table * table_from_card,
                        ..scene.camera
                    });
                }
            }
        }
    }
    let mut pinned: Vec<_> = cameras.into_par_iter().map(|camera| Scene::new(fit, camera, wanted.clone())).collect();
    pinned.sort_by(|a, b| b.score.total_cmp(&a.score));
    pinned.truncate(MAX_ALIGNMENTS);
    let fitted = pinned.into_par_iter().map(|scene| refine_camera(fit, scene.camera, scene.pieces));
    fitted.flat_map_iter(|rigid| [refine_scene(fit, rigid.camera, rigid.pieces.clone()), rigid]).collect()
}

/// `scene` with one piece pushed or turned just beyond the tolerance, or left out. `yaw` lays the card on the scene.
/// A turn that leaves the piece looking the same gives `None`.
pub fn flawed_scenes(
    fit: Fit,
    scene: &Scene,
    index: usize,
    yaw: f64,
    tolerance: &Tolerance,
) -> [Option<Scene>; RIVALS] {
    let (piece, about_z) = (scene.pieces[index], |radians: f64| UnitQuaternion::new(Vector3::z() * radians));
    let with = |other: Option<Piece>| {
        let mut pieces = scene.pieces.clone();
        pieces.splice(index..=index, other);
        Scene::new(fit, scene.camera, pieces)
    };
    let pushed = pushes(tolerance.flaw_mm + 2.0).map(|push| Some(with(Some(piece.shifted(about_z(yaw) * push)))));
    let turned = [-1.0, 1.0, 2.0].into_iter().map(|times| {
        let rotation = about_z(times * (tolerance.flaw_degrees + 2.0).to_radians()) * piece.pose.rotation;
        let turn = fit.kit.kinds[piece.kind].outline_turn(&rotation, &piece.pose.rotation);
        let turned = Piece { pose: Pose::from_parts(piece.pose.translation, rotation), ..piece };
        (turn.to_degrees() > tolerance.flaw_degrees).then(|| with(Some(turned)))
    });
    let mut all = pushed.chain(turned).chain([Some(with(None))]);
    std::array::from_fn(|_| all.next().flatten())
}
