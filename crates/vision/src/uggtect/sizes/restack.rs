//! Stands the pieces of a scene on each other when their sizes are not known.
//!
//! A piece that is enlarged about the eye looks just the same. So the picture leaves each depth open, and only what
//! rests on what decides it, and that a set's blocks are mostly of one thickness.

use nalgebra::{Point3, Vector3};

use crate::numbers::quantile;
use crate::uggtect::fit::{Fit, Piece, Scene};
use crate::uggtect::kit::Kit;

/// Cost of a block that is thicker or thinner than the others, and the logarithm of the factor from which it is full.
const ODD_THICKNESS: (f32, f64) = (22.0, 0.22);
/// Share of the kit's thickness within which a piece is taken to rest on another.
const RESTING: f64 = 0.25;
/// The least and greatest factor on a piece. Beyond them it would be at the camera, or across the room.
const FACTORS: std::ops::Range<f64> = 0.5..2.0;
/// Rounds of changing one piece's rest. A tower of six needs no more.
const MAX_CHANGES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Rest {
    /// It stays where it was found, as on a ramp.
    Found,
    Table,
    On(usize),
    /// In the middle of a post, whose top it hides. The post is as long as that takes.
    Post(usize),
}

/// A scene, and the kit in the sizes that it needs.
pub struct Stacking {
    pub kit: Kit,
    pub scene: Scene,
}

/// A scene's score, less what speaks against the sizes of its kit. `assumed` has the proportions that are expected.
pub fn worth(kit: &Kit, scene: &Scene, assumed: &Kit) -> f32 {
    let blocks = scene.pieces.iter().filter(|piece| !kit.kinds[piece.kind].is_slab());
    let growth = |piece: &Piece| (kit.kinds[piece.kind].part.size.y / assumed.kinds[piece.kind].part.size.y).ln();
    let usual = quantile(blocks.clone().map(growth), 0.5);
    let oddness: f64 = blocks.map(|piece| ((growth(piece) - usual).abs() / ODD_THICKNESS.1).min(1.0)).sum();
    scene.score - ODD_THICKNESS.0 * oddness as f32
}

/// The best way to stand a scene's pieces, or `None` if it is the one that they have. Pieces of one kind must keep one
/// size, so a scene with several is left alone.
pub fn restack(fit: Fit, scene: &Scene, assumed: &Kit) -> Option<Stacking> {
    let count = scene.pieces.len();
    if (0..count).any(|one| scene.pieces[..one].iter().any(|other| other.kind == scene.pieces[one].kind)) {
        return None;
    }
    let tried = |rests: Vec<Rest>| {
        let stacking = stack(fit, scene, &rests)?;
        Some((worth(&stacking.kit, &stacking.scene, assumed), rests, stacking))
    };
    let (mut rests, mut least, mut best) = (found_rests(fit.kit, scene), worth(fit.kit, scene, assumed), None);
    let choices: Vec<_> =
        (0..count).flat_map(|other| [Rest::On(other), Rest::Post(other)]).chain([Rest::Table]).collect();
    for _ in 0..MAX_CHANGES {
        let changed = |(index, rest): (usize, Rest)| {
            let mut changed = rests.clone();
            (std::mem::replace(&mut changed[index], rest) != rest).then_some(changed)
        };
        let changes = (0..count).flat_map(|index| choices.iter().map(move |rest| (index, *rest))).filter_map(changed);
        let better = changes.filter_map(tried).filter(|(worth, ..)| *worth > least + 1.0);
        let Some((worth, changed, stacking)) = better.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        (least, rests, best) = (worth, changed, Some(stacking));
    }
    best
}

fn found_rests(kit: &Kit, scene: &Scene) -> Vec<Rest> {
    let rest = |piece: &Piece| {
        let bears = |other: &Piece| {
            (other.top(kit) - piece.bottom(kit)).abs() < 0.5
                && other.separation(kit, piece).gap < RESTING * kit.thickness
        };
        let on_table = (piece.bottom(kit) < 0.5).then_some(Rest::Table);
        on_table.or_else(|| scene.pieces.iter().position(bears).map(Rest::On)).unwrap_or(Rest::Found)
    };
    scene.pieces.iter().map(rest).collect()
}

/// `None` if the rests go round in a circle, or a piece cannot reach its own.
fn stack(fit: Fit, scene: &Scene, rests: &[Rest]) -> Option<Stacking> {
    let (eye, mut pieces, mut sizes) = (scene.camera.eye(), scene.pieces.clone(), fit.kit.sizes());
    let mut tops: Vec<Option<f64>> = vec![None; pieces.len()];
    for _ in 0..pieces.len() {
        let is_ready = |index: &usize| match rests[*index] {
            Rest::On(other) | Rest::Post(other) => tops[other].is_some(),
            _ => true,
        };
        let index = (0..pieces.len()).filter(|index| tops[*index].is_none()).find(is_ready)?;
        let (kind, found) = (&fit.kit.kinds[pieces[index].kind], pieces[index]);
        let piece =
            if kind.is_slab() || rests[index] == Rest::Found { found } else { found.lying_on(fit.kit, Vector3::z()) };
        let (bottom, ray) = (piece.bottom(fit.kit), piece.centre() - eye);
        let level = match rests[index] {
            Rest::Found => bottom,
            Rest::Table => 0.0,
            Rest::On(other) => tops[other]?,
            Rest::Post(other) => {
                let factor = (pieces[other].centre() - eye).xy().dot(&ray.xy()) / ray.xy().norm_squared();
                let level = eye.z + factor * (bottom - eye.z);
                let size = &mut sizes[pieces[other].kind];
                pieces[other] = lengthened(fit.kit, pieces[other], size, level - tops[other]?)?;
                tops[other] = Some(level);
                level
            }
        };
        let factor = Some((level - eye.z) / (bottom - eye.z)).filter(|factor| FACTORS.contains(factor))?;
        sizes[piece.kind] = if kind.is_slab() {
            (kind.part.size.xy() * factor).push(kind.part.size.z)
        } else {
            kind.part.size * factor
        };
        let mut part = kind.part.clone();
        part.size = sizes[piece.kind];
        let [below, above] =
            [-1.0, 1.0].map(|way| part.reach(&piece.pose, &(Vector3::z() * way)) - way * piece.centre().z);
        let centre: Point3<f64> = (eye + ray * factor).xy().coords.push(level + below).into();
        (pieces[index], tops[index]) = (piece.shifted(centre - piece.centre()), Some(level + below + above));
    }
    let kit = fit.kit.resized(&sizes);
    let scene = Scene::new(Fit { kit: &kit, ..fit }, scene.camera, pieces);
    Some(Stacking { kit, scene })
}

/// A post with its top raised by `rise`. `None` for what is no post, or would be none then.
fn lengthened(kit: &Kit, post: Piece, size: &mut Vector3<f64>, rise: f64) -> Option<Piece> {
    let is_upright = (post.pose.rotation * Vector3::z()).z.abs() > 0.999;
    let is_post = is_upright && size.x == size.y && !kit.kinds[post.kind].is_slab();
    (is_post && FACTORS.contains(&(1.0 + rise / size.z))).then(|| {
        size.z += rise;
        post.shifted(Vector3::z() * rise / 2.0)
    })
}
