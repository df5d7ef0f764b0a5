//! A quick look at how well the parts fit under a camera that is only a guess.

use nalgebra::Point3;

use super::ground::Anchor;
use super::leftover::Leftover;
use super::pool::Pool;
use super::propose::{Stage, propose};
use super::refine::refine_view;
use super::scene::Scene;
use super::{Fit, Pinhole};

/// Rough pieces fitted for each part.
const PROPOSALS: usize = 2;
/// Tiles searched for each kind. Clear parts are enough here.
const TILES: usize = 4;

/// The parts that fit, each at the depth that its size gives, and the camera after it was fitted to them.
/// `leftovers` has the evidence for each kind that is to be looked for.
pub fn glance(fit: Fit, leftovers: &[(usize, Leftover)], camera: Pinhole, through: Point3<f64>) -> Option<Scene> {
    let mut pool = Pool { camera, anchors: Vec::new() };
    for (kind, leftover) in leftovers {
        let count = PROPOSALS * fit.kit.kinds[*kind].members.len();
        pool.add(fit, propose(fit, &Stage::upright(camera, through), leftover, *kind, (count, TILES)));
    }
    let mut pieces: Vec<_> = pool.explain(fit).0.iter().map(|anchor| *anchor.piece()).collect();
    let mut camera = camera;
    refine_view(fit, &mut camera, &mut pieces);
    let pool = Pool { camera, anchors: pieces.iter().map(|&piece| Anchor::at(fit, &camera, piece)).collect() };
    let (chosen, score) = pool.explain(fit);
    (!chosen.is_empty()).then(|| Scene { camera, pieces: chosen.iter().map(|anchor| *anchor.piece()).collect(), score })
}
