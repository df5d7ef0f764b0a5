//! The view from above, from edges that run two ways at right angles: a board's own, and its tiles'.

use nalgebra::{Matrix3, Point2, Rotation3, Vector3};
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::edges::Edge;
use crate::ubongo::view::USUAL_FOCAL;
use crate::{Homography, Image};

const TRIALS: usize = 300;
const MIN_EDGES: usize = 6;
/// The factor of e by which a camera's focal length may differ from the usual one.
const FOCAL_SPREAD: f64 = 0.5;
/// The share of support lost at a focal length one spread away.
const FOCAL_COST: f64 = 0.02;
/// How far an edge's end may be off its line: in picture sides, and as a share of its length.
const END_SLACK: f64 = 0.0006;
const TURN_SLACK: f64 = 0.008;
/// The sine of the lowest angle from which a board can be judged, with some to spare.
const LOWEST_VIEW: f64 = 0.35;

#[derive(Clone, Copy)]
struct Axes {
    /// The first two columns are the thing's axes, as the camera sees them.
    turn: Rotation3<f64>,
    focal: f64,
}

impl Axes {
    fn vanishing_points(&self) -> [Vector3<f64>; 2] {
        [0, 1].map(|axis| self.turn.matrix().column(axis).component_mul(&Vector3::new(self.focal, self.focal, 1.0)))
    }

    /// Both ways must have edges, which wood grain and fingers do not give.
    fn support(&self, edges: &[Edge], middle: Point2<f64>) -> f64 {
        if self.turn.matrix().column(2).dot(&middle.coords.push(self.focal).normalize()).abs() < LOWEST_VIEW {
            return 0.0;
        }
        let [one, other] = self
            .vanishing_points()
            .map(|point| edges.iter().map(|edge| edge.length() * aim(edge, &point)).sum::<f64>());
        (one * other).sqrt() * (1.0 - FOCAL_COST * ((self.focal / USUAL_FOCAL).ln() / FOCAL_SPREAD).powi(2))
    }

    /// Turned about one of its axes or, for the fourth, with another focal length and nearly the same vanishing points.
    fn nudged(&self, freedom: usize, step: f64) -> Self {
        if freedom < 3 {
            return Self { turn: self.turn * Rotation3::new(Vector3::ith(freedom, step)), ..*self };
        }
        let focal = self.focal * (4.0 * step).exp();
        let [one, other] =
            self.vanishing_points().map(|point| Vector3::new(point.x / focal, point.y / focal, point.z).normalize());
        let (sum, difference) = ((one + other).normalize(), (one - other).normalize());
        Self::along((sum + difference).normalize(), (sum - difference).normalize(), focal)
    }

    fn along(one: Vector3<f64>, other: Vector3<f64>, focal: f64) -> Self {
        Self { turn: Rotation3::from_basis_unchecked(&[one, other, one.cross(&other)]), focal }
    }
}

/// From 1, for an edge that points at a vanishing point, to 0.
fn aim(edge: &Edge, point: &Vector3<f64>) -> f64 {
    let (middle, half) = (nalgebra::center(&edge.ends[0], &edge.ends[1]), (edge.ends[1] - edge.ends[0]) / 2.0);
    let towards = point.xy() - middle.coords * point.z;
    let slack = END_SLACK + TURN_SLACK * 2.0 * half.norm();
    1.0 / (1.0 + half.perp(&towards).powi(2) / (towards.norm_squared() * slack * slack + f64::MIN_POSITIVE))
}

/// The map to pixels from the plane that most of the edges fit. Its axes run along them.
pub(super) fn fit(edges: &[Edge], image: &Image) -> Option<Homography> {
    let size = Point2::from(image.size()).cast::<f64>().coords;
    let pixel_from_centred = Homography::scaling(size.max(), size / 2.0);
    let centred = |edge: &Edge| Edge { ends: edge.ends.map(|end| pixel_from_centred.inverse().apply(end)), ..*edge };
    let edges: &[Edge] = &edges.iter().map(centred).collect::<Vec<_>>();
    let pick = WeightedIndex::new(edges.iter().map(Edge::length)).ok().filter(|_| edges.len() >= MIN_EDGES)?;
    let middle = edges.iter().fold(Point2::origin(), |sum, edge| sum + edge.middle().coords / edges.len() as f64);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut trial = || {
        let focal = USUAL_FOCAL * random.random_range(-FOCAL_SPREAD..FOCAL_SPREAD).exp();
        let [a, b, c] = [(); 3].map(|()| {
            let [from, to] = edges[pick.sample(&mut random)].ends.map(|end| end.coords.push(focal));
            from.cross(&to)
        });
        let one = a.cross(&b).try_normalize(1e-12)?;
        let axes = Axes::along(one, one.cross(&c).try_normalize(1e-12)?, focal);
        Some((axes.support(edges, middle), axes))
    };
    let (mut support, mut axes) = (0..TRIALS).filter_map(|_| trial()).max_by(|a, b| a.0.total_cmp(&b.0))?;
    for step in (0..60).map(|round| 0.03 * 0.93_f64.powi(round)) {
        for (freedom, step) in (0..4).flat_map(|freedom| [(freedom, step), (freedom, -step)]) {
            let nudged = axes.nudged(freedom, step);
            let gained = nudged.support(edges, middle);
            if gained > support {
                (support, axes) = (gained, nudged);
            }
        }
    }
    let [one, other] = axes.vanishing_points();
    let matrix = Matrix3::from_columns(&[one, other, middle.to_homogeneous()]);
    // Seen from above, not from below.
    let upright = Matrix3::from_diagonal(&[1.0, matrix.determinant().signum(), 1.0].into());
    (support > 0.0).then(|| pixel_from_centred * Homography::from_matrix(matrix * upright))
}
