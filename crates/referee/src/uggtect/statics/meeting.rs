//! How two parts lie to each other, by separating axes.

use nalgebra::Vector3;

use super::Body;

/// Parts that only brush sides, by this many millimetres, slide past each other.
const BRUSH: f64 = 0.3;
/// An axis this nearly across a motion (a cosine) belongs to a side that is slid along.
const ACROSS: f64 = 0.02;

/// All the shifts of a first body that make it overlap a second: a convex set, held as one range on each axis.
pub struct Meeting(Vec<(Vector3<f64>, f64, f64)>);

impl Meeting {
    pub fn of(moving: &Body, fixed: &Body) -> Self {
        let normals = fixed.faces.iter().chain(&moving.faces).map(|face| face.normal);
        let crossings = moving.directions.iter().flat_map(|a| fixed.directions.iter().map(move |b| a.cross(b)));
        let ranges = normals.chain(crossings.filter_map(|axis| axis.try_normalize(1e-3))).map(|axis| {
            let ((moving_low, moving_high), (fixed_low, fixed_high)) = (moving.span(&axis), fixed.span(&axis));
            (axis, fixed_low - moving_high, fixed_high - moving_low)
        });
        Self(ranges.collect())
    }

    /// The direction from the second body to the first in which they are furthest apart, and how far. A negative
    /// distance is the depth of an overlap.
    pub fn parting(&self) -> (Vector3<f64>, f64) {
        let both_ways = self.0.iter().flat_map(|&(axis, low, high)| [(axis, -high), (-axis, low)]);
        // Faces come first, and win ties against the crossings of edges.
        both_ways.fold((Vector3::z(), f64::MIN), |best, next| if next.1 > best.1 + 1e-6 { next } else { best })
    }

    /// The distances along `direction` at which the first body would enter and leave the second.
    pub fn along(&self, direction: &Vector3<f64>) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (f64::MIN, f64::MAX);
        for (axis, low, high) in &self.0 {
            let speed = axis.dot(direction);
            if speed.abs() >= ACROSS {
                enter = enter.max((low / speed).min(high / speed));
                leave = leave.min((low / speed).max(high / speed));
            } else if *low > -BRUSH || *high < BRUSH {
                return None;
            }
        }
        (enter < leave).then_some((enter, leave))
    }

    /// How far the first body must rise to rest on the second (negative: fall), if one is over the other.
    pub fn lift(&self) -> Option<f64> {
        self.along(&Vector3::z()).map(|(_, leave)| leave)
    }

    /// The shortest slide that ends an overlap.
    pub fn slide_out(&self) -> Vector3<f64> {
        let ways = self.0.iter().flat_map(|&(axis, low, high)| [(axis, high), (-axis, -low)]);
        let slides = ways.filter_map(|(axis, depth)| {
            let level = Vector3::new(axis.x, axis.y, 0.0);
            (level.norm() > ACROSS).then(|| level * depth.max(0.0) / level.norm_squared())
        });
        slides.min_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or_default()
    }
}
