//! Fits a piece's own size, together with its place on its level.

use nalgebra::{Matrix6, Point3, UnitQuaternion, Vector3, Vector6};
use tableref_referee::uggtect::PartShape;

use super::matching::matches;
use super::piece::Piece;
use super::silhouette::Silhouette;
use super::sprite::Sprite;
use super::{Fit, Pinhole};

/// Pixels looked to each side at each step.
const REACH: [usize; 9] = [8, 7, 6, 5, 4, 3, 2, 2, 2];
/// Damping of x, y, yaw and the three sizes: for each millimetre squared, and for each radian squared.
const DAMPING: [f64; 6] = [0.05, 0.05, 40.0, 0.05, 0.05, 0.05];
/// Weight, for each millimetre squared, that holds a slab's thickness, which is only a pixel or two.
const THICKNESS_BELIEF: f64 = 12.0;
/// Weight that keeps equal the two sides of a round or square part.
const SAME_SIDES: f64 = 1e4;
/// No size is taken further than this factor from where it started.
const MOST_CHANGE: f64 = 1.6;

/// A piece at the size that fits it best.
pub struct Resized {
    pub size: Vector3<f64>,
    /// The piece as kind 0 of `kit.only(kind, size)`.
    pub sprite: Sprite,
    /// Its score with the same pieces in front.
    pub score: f32,
}

pub fn resize(fit: Fit, camera: &Pinhole, start: &Piece, in_front: &[&Silhouette]) -> Resized {
    let like = &fit.kit.kinds[start.kind].part;
    let (level, mut size, mut piece) = (start.bottom(fit.kit), like.size, Piece { kind: 0, ..*start });
    let mut kit = fit.kit.only(start.kind, size);
    for reach in REACH {
        let (mut normal, mut pull) = (Matrix6::from_diagonal(&DAMPING.into()), Vector6::zeros());
        let mut add = |row: Vector6<f64>, offset: f64, weight: f64| {
            normal += row * weight * row.transpose();
            pull += row * offset * weight;
        };
        // As it grows, its bottom stays on its level.
        let rise = [0, 1, 2].map(|axis| {
            let mut grown = kit.kinds[0].part.clone();
            grown.size[axis] += 0.01;
            (grown.reach(&piece.pose, &-Vector3::z()) + piece.bottom(&kit)) / 0.01
        });
        let table_from_camera = camera.camera_from_table.inverse();
        for one in matches(Fit { kit: &kit, ..fit }, camera, &piece, in_front, reach) {
            let (shift, point): (_, Point3<f64>) =
                (table_from_camera * camera.sensitivity(&one.seen, one.normal), table_from_camera * one.seen);
            let own = piece.pose.inverse_transform_point(&point).coords.component_div(&size);
            let growth =
                piece.pose.inverse_transform_vector(&shift).component_mul(&own) + Vector3::from(rise) * shift.z;
            let yaw = (point - piece.centre()).cross(&shift).z;
            let weight = one.weight / (1.0 + (2.0 * one.offset / reach as f64).powi(2));
            add(Vector6::new(shift.x, shift.y, yaw, growth.x, growth.y, growth.z), one.offset, weight);
        }
        match like.shape {
            PartShape::Slab => add(Vector6::b(), like.size.z - size.z, THICKNESS_BELIEF),
            PartShape::Cylinder | PartShape::Column if (like.size.x - like.size.y).abs() < 0.1 => {
                add(Vector6::w() - Vector6::a(), size.y - size.x, SAME_SIDES)
            }
            _ => {}
        }
        let step = normal.cholesky().map(|factor| factor.solve(&pull)).unwrap_or_default();
        size = (size + step.fixed_rows::<3>(3)).sup(&(like.size / MOST_CHANGE)).inf(&(like.size * MOST_CHANGE));
        kit = fit.kit.only(start.kind, size);
        piece.pose.rotation = UnitQuaternion::new(Vector3::z() * step[2]) * piece.pose.rotation;
        piece = piece.shifted(Vector3::new(step[0], step[1], level - piece.bottom(&kit)));
    }
    let fit = Fit { kit: &kit, ..fit };
    let sprite = Sprite::new(fit, camera, piece);
    Resized { size, score: sprite.score(fit, in_front), sprite }
}
