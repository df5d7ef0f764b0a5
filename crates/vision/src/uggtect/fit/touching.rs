//! Proposals from gravity: a part that is too faint to find by its picture may hold another up, or stand on it.

use nalgebra::{UnitQuaternion, Vector3};
use tableref_referee::uggtect::Pose;

use super::piece::Piece;
use super::pool::hopeful_gain;
use super::sprite::Sprite;
use super::{Fit, Pinhole};

/// The best proposals that are kept for each kind.
const KEPT: usize = 4;
/// Share of a slab's length from its middle at which a roof's posts, and what it carries, are looked for.
const SLAB_SPOTS: [f64; 3] = [0.0, -0.3, 0.3];

/// Pieces of one kind just under and just over each of `hosts`, square to it, that suit the picture best.
pub fn touching_proposals(fit: Fit, camera: &Pinhole, kind: usize, hosts: &[&Sprite]) -> Vec<Piece> {
    let (kit, mut found) = (fit.kit, Vec::new());
    for host in hosts.iter().map(|sprite| &sprite.piece) {
        let own = &kit.kinds[host.kind];
        let longest = host.pose.rotation * Vector3::ith(own.part.size.imax(), own.part.size.max());
        let spots = if own.is_slab() { &SLAB_SPOTS[..] } else { &SLAB_SPOTS[..1] };
        let mut turns: Vec<UnitQuaternion<f64>> = Vec::new();
        for (rest, quarter) in kit.kinds[kind].part.rests().into_iter().flat_map(|rest| [(rest, 0.0), (rest, 1.0)]) {
            let turn = UnitQuaternion::from_euler_angles(
                0.0,
                0.0,
                longest.y.atan2(longest.x) + quarter * std::f64::consts::FRAC_PI_2,
            ) * rest;
            if turns.iter().all(|other| kit.kinds[kind].outline_turn(other, &turn) > 0.1) {
                turns.push(turn);
            }
        }
        for (turn, spot) in turns.iter().flat_map(|turn| spots.iter().map(move |spot| (turn, spot))) {
            let piece =
                Piece { kind, pose: Pose::from_parts((host.centre() + longest.xy().push(0.0) * *spot).into(), *turn) };
            for rise in [host.bottom(kit) - piece.top(kit), host.top(kit) - piece.bottom(kit)] {
                let sprite = Sprite::new(fit, camera, piece.shifted(Vector3::z() * rise));
                found.push((hopeful_gain(fit, &sprite, hosts.iter().copied()), sprite.piece));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(KEPT).map(|(_, piece)| piece).collect()
}
