//! Boxes along the axes, each given by its least and its greatest corner.

use nalgebra::Point2;

pub(crate) type Bounds = [Point2<f64>; 2];

/// The smallest box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point2<f64>>) -> Bounds {
    let start = [f64::INFINITY, f64::NEG_INFINITY].map(|far| Point2::new(far, far));
    points.into_iter().fold(start, |[least, most], point| [least.inf(&point), most.sup(&point)])
}

/// Clockwise in a picture.
pub(crate) fn corners([least, most]: Bounds) -> [Point2<f64>; 4] {
    [least, Point2::new(most.x, least.y), most, Point2::new(least.x, most.y)]
}

/// Whether a point is in the box, or no more than `slack` beyond it.
pub(crate) fn holds([least, most]: &Bounds, at: Point2<f64>, slack: f64) -> bool {
    (0..2).all(|axis| least[axis] - slack <= at[axis] && at[axis] <= most[axis] + slack)
}
