//! The map between a flat thing and its picture.

use nalgebra::{Matrix2, Matrix3, Point2, SMatrix, SVector, Vector2};

/// A projective map of the plane. In a picture, the centres of pixels are at whole numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homography(Matrix3<f64>);

impl Homography {
    /// The map that multiplies homogeneous points by `matrix`.
    pub fn from_matrix(matrix: Matrix3<f64>) -> Self {
        Self(matrix)
    }

    /// Multiplies by `scale`, then adds `shift`.
    pub fn scaling(scale: f64, shift: Vector2<f64>) -> Self {
        Self(Matrix3::new_scaling(scale).append_translation(&shift))
    }

    /// The least-squares map from the first point of each pair to the second, if the pairs fix one.
    pub fn fit(pairs: &[(Point2<f64>, Point2<f64>)]) -> Option<Self> {
        let from = Self::centring(pairs.iter().map(|pair| pair.0));
        let to = Self::centring(pairs.iter().map(|pair| pair.1));
        let (mut normal, mut right) = (SMatrix::<f64, 8, 8>::zeros(), SVector::<f64, 8>::zeros());
        for (p, q) in pairs.iter().map(|&(p, q)| (from.apply(p), to.apply(q))) {
            let across = [p.x, p.y, 1.0, 0.0, 0.0, 0.0, -q.x * p.x, -q.x * p.y];
            let down = [0.0, 0.0, 0.0, p.x, p.y, 1.0, -q.y * p.x, -q.y * p.y];
            for (row, target) in [(SVector::from(across), q.x), (SVector::from(down), q.y)] {
                normal += row * row.transpose();
                right += row * target;
            }
        }
        let h = normal.cholesky().filter(|factors| factors.determinant() > 1e-9)?.solve(&right);
        Some(to.inverse() * Self(Matrix3::new(h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], 1.0)) * from)
    }

    /// The map that puts the mean of `points` at the origin, and their mean distance from it at 1.
    pub(crate) fn centring(points: impl Iterator<Item = Point2<f64>> + Clone) -> Self {
        let count = points.clone().count().max(1) as f64;
        let mean = points.clone().map(|point| point.coords).sum::<Vector2<f64>>() / count;
        let spread = (points.map(|point| (point.coords - mean).norm()).sum::<f64>() / count).max(1e-9);
        Self::scaling(1.0 / spread, -mean / spread)
    }

    /// Acts on homogeneous column vectors.
    pub fn matrix(&self) -> &Matrix3<f64> {
        &self.0
    }

    /// Where `point` goes.
    #[inline]
    pub fn apply(&self, point: Point2<f64>) -> Point2<f64> {
        let mapped = self.0 * point.to_homogeneous();
        Point2::new(mapped.x / mapped.z, mapped.y / mapped.z)
    }

    /// The map back. If there is none, it takes every point to NaN.
    pub fn inverse(&self) -> Self {
        Self(self.0.try_inverse().unwrap_or_default())
    }

    /// What becomes of small steps along x (first column) and y (second column) at `point`.
    pub fn steps_at(&self, point: Point2<f64>) -> Matrix2<f64> {
        let mapped = self.0 * point.to_homogeneous();
        (self.0.fixed_view::<2, 2>(0, 0) - mapped.xy() / mapped.z * self.0.fixed_view::<1, 2>(2, 0)) / mapped.z
    }
}

/// `a * b` applies `b` first.
impl std::ops::Mul for Homography {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_corners_fix_the_map_and_points_on_a_line_do_not() {
        let truth = Homography::from_matrix(Matrix3::new(30.0, 4.0, 500.0, -3.0, 20.0, 300.0, 0.01, -0.03, 1.0));
        let pairs = |points: [[f64; 2]; 4]| points.map(|point| (point.into(), truth.apply(point.into())));
        let fitted = Homography::fit(&pairs([[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]])).unwrap();
        let far = Point2::new(9.0, -2.0);
        assert!((fitted.inverse().apply(truth.apply(far)) - far).norm() < 1e-6);
        let step = (truth.apply(far + Vector2::x() * 1e-6) - truth.apply(far)) / 1e-6;
        assert!((fitted.steps_at(far).column(0) - step).norm() < 1e-3);
        assert_eq!(Homography::fit(&pairs([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0], [3.0, 3.0]])), None);
    }
}
