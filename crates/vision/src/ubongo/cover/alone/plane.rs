//! The view from above, from edges that run two ways at right angles: a board's own, and its tiles'.

use nalgebra::{Matrix3, Point2, Rotation3, Vector3};
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::edges::Edge;
use crate::Homography;

const TRIALS: usize = 600;
const LEAST_EDGES: usize = 8;
/// The focal length of a usual camera over its picture's longer side, and the factor of e by which one may differ.
const FOCAL: f64 = 0.85;
const FOCAL_SPREAD: f64 = 0.5;
/// The share of support lost at a focal length one spread away.
const FOCAL_COST: f64 = 0.02;
/// How far an edge's end may be off its line: in picture sides, and as a share of its length.
const END_SLACK: f64 = 0.0004;
const TURN_SLACK: f64 = 0.006;
/// The sine of the lowest angle from which a board can be judged, with some to spare.
const LOWEST_VIEW: f64 = 0.4;
/// An edge that fits better than this belongs to the plane.
const FITTING: f64 = 0.25;
/// The share of the edges' weight that may lie beyond each side of the board.
const STRAYS: f64 = 0.01;
/// A board's own edge is longer than this share of the thing, and no further inside it.
const LONG_LINE: f64 = 0.35;

/// A flat, square-cornered thing.
pub struct Plane {
    /// To the units of [`Edge`].
    pub picture_from_plane: Homography,
    /// Opposite corners of its edges.
    pub bounds: [Point2<f64>; 2],
}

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
        let [one, other] =
            self.vanishing_points().map(|point| edges.iter().map(|edge| edge.weight * fit(edge, &point)).sum::<f64>());
        (one * other).sqrt() * (1.0 - FOCAL_COST * ((self.focal / FOCAL).ln() / FOCAL_SPREAD).powi(2))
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
fn fit(edge: &Edge, point: &Vector3<f64>) -> f64 {
    let (middle, half) = (nalgebra::center(&edge.ends[0], &edge.ends[1]), (edge.ends[1] - edge.ends[0]) / 2.0);
    let towards = point.xy() - middle.coords * point.z;
    let slack = END_SLACK + TURN_SLACK * 2.0 * half.norm();
    1.0 / (1.0 + half.perp(&towards).powi(2) / (towards.norm_squared() * slack * slack + f64::MIN_POSITIVE))
}

/// The plane that most of the edges fit. Those edges are taken out, so that the next call finds another.
pub fn take_plane(edges: &mut Vec<Edge>) -> Option<Plane> {
    let pick = WeightedIndex::new(edges.iter().map(|edge| edge.weight)).ok().filter(|_| edges.len() >= LEAST_EDGES)?;
    let total: f64 = edges.iter().map(|edge| edge.weight).sum();
    let middle = edges.iter().fold(Point2::origin(), |sum, edge| sum + edge.ends[0].coords * edge.weight / total);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut trial = || {
        let focal = FOCAL * random.random_range(-FOCAL_SPREAD..FOCAL_SPREAD).exp();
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
    let own: Vec<Edge> = edges.extract_if(.., |edge| fit(edge, &one).max(fit(edge, &other)) > FITTING).collect();
    let matrix = Matrix3::from_columns(&[one, other, middle.to_homogeneous()]);
    // Seen from above, not from below.
    let picture_from_plane =
        Homography::from_matrix(matrix * Matrix3::from_diagonal(&[1.0, matrix.determinant().signum(), 1.0].into()));
    (support > 0.0 && own.len() >= LEAST_EDGES)
        .then(|| Plane { picture_from_plane, bounds: bounds(&own, &picture_from_plane.inverse()) })
}

/// The outermost long lines on each side or, where there is none, the outermost edges.
fn bounds(edges: &[Edge], plane_from_picture: &Homography) -> [Point2<f64>; 2] {
    let edges: Vec<Edge> =
        edges.iter().map(|edge| Edge { ends: edge.ends.map(|end| plane_from_picture.apply(end)), ..*edge }).collect();
    let total: f64 = edges.iter().map(|edge| edge.weight).sum();
    let outermost = |axis: usize, outwards: f64, width: Option<f64>| {
        let along = |edge: &Edge| edge.ends[1] - edge.ends[0];
        let mut lines: Vec<&Edge> = edges.iter().filter(|edge| along(edge).iamin() == axis).collect();
        lines.sort_by(|a, b| (outwards * b.ends[0][axis]).total_cmp(&(outwards * a.ends[0][axis])));
        let mut beyond = 0.0;
        let found = lines.iter().find(|edge| {
            beyond += edge.weight;
            width.map_or(beyond > STRAYS * total, |width| along(edge).norm() > LONG_LINE * width)
        });
        found.map(|edge| edge.ends[0][axis])
    };
    let loose =
        [-1.0, 1.0].map(|outwards| Point2::from([0, 1].map(|axis| outermost(axis, outwards, None).unwrap_or(0.0))));
    let size = loose[1] - loose[0];
    [(0, -1.0), (1, 1.0)].map(|(side, outwards)| {
        Point2::from([0, 1].map(|axis| {
            let long = outermost(axis, outwards, Some(size[1 - axis]));
            long.filter(|at| (at - loose[side][axis]).abs() < LONG_LINE * size[axis]).unwrap_or(loose[side][axis])
        }))
    })
}
