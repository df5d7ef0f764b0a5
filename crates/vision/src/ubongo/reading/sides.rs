//! Straightens an outline whose sides run two ways, as a polyomino's do in perspective.

use std::f64::consts::PI;

use nalgebra::{Matrix2, Matrix3, Point2, Vector2};

use crate::Homography;

/// A tangent is taken between the points this many places before and after.
const TANGENT_REACH: usize = 2;
/// Bins of the histogram of directions, over half a turn.
const DIRECTIONS: usize = 36;
/// Bins between the two directions, at least: 35 degrees, as in a very low view.
const MIN_BINS_APART: usize = 7;
/// Sideways per forwards, up to which a tangent runs along an axis.
const MAX_SLOPE: f64 = 0.45;
/// Share of the points that must lie on straight sides. The rest are corners and blemishes.
const MIN_STRAIGHT_SHARE: f64 = 0.55;
/// Fewer points than this in a run are a blemish.
const MIN_RUN: usize = 3;
/// Draws the sides towards parallel where they are too short to show perspective.
const PARALLEL_PRIOR: f64 = 0.002;

/// The axis along which a tangent runs, if any, and whether forwards.
type Heading = Option<(usize, bool)>;

/// A straight run of an outline.
struct Run {
    /// 0 if it runs along x, 1 if along y.
    axis: usize,
    middle: Point2<f64>,
    slope: f64,
    length: f64,
}

/// An outline's sides, in a frame in which they are parallel to the axes. Its two scales are arbitrary.
pub(super) struct Sides {
    pub straight_from_pixel: Homography,
    /// The x of each upright side and the y of each level one, with the side's length.
    pub places: [Vec<(f64, f64)>; 2],
}

impl Sides {
    /// `points` go once around, evenly spaced. `None` if they do not mostly run two ways.
    pub fn of(points: &[Point2<f64>]) -> Option<Self> {
        let count = points.len();
        let tangent = |at: usize| points[(at + TANGENT_REACH) % count] - points[(at + count - TANGENT_REACH) % count];
        let tangents: Vec<Vector2<f64>> = (0..count).map(tangent).collect();
        let unskew = two_directions(&tangents).try_inverse()?;
        let skewless_from_pixel =
            Homography::from_matrix(unskew.to_homogeneous()) * Homography::centring(points.iter().copied());
        let skewless: Vec<Point2<f64>> = points.iter().map(|&point| skewless_from_pixel.apply(point)).collect();
        let headings: Vec<Heading> = tangents.iter().map(|tangent| heading(unskew * tangent)).collect();
        if (headings.iter().flatten().count() as f64) < MIN_STRAIGHT_SHARE * count as f64 {
            return None;
        }
        let runs = runs(&skewless, &headings);
        let ([a, b], [c, d]) = (convergence(&runs, 0)?, convergence(&runs, 1)?);
        // The columns are the two vanishing points and the origin.
        let straight_from_skewless =
            Homography::from_matrix(Matrix3::new(1.0, c, 0.0, a, 1.0, 0.0, -b, -d, 1.0)).inverse();
        let places = [0, 1].map(|axis| {
            let across = runs.iter().filter(|run| run.axis != axis);
            across.map(|run| (straight_from_skewless.apply(run.middle)[axis], run.length)).collect()
        });
        Some(Self { straight_from_pixel: straight_from_skewless * skewless_from_pixel, places })
    }
}

/// The two commonest directions, as the columns of a matrix that does not mirror.
fn two_directions(tangents: &[Vector2<f64>]) -> Matrix2<f64> {
    let bin =
        |tangent: &Vector2<f64>| (tangent.y.atan2(tangent.x) / PI * DIRECTIONS as f64 + 72.5) as usize % DIRECTIONS;
    let apart = |a: usize, b: usize| a.abs_diff(b).min(DIRECTIONS - a.abs_diff(b));
    let mut counts = [0; DIRECTIONS];
    tangents.iter().for_each(|tangent| counts[bin(tangent)] += 1);
    let support =
        |&peak: &usize| (0..DIRECTIONS).map(|at| counts[at] * 4_usize.saturating_sub(apart(at, peak))).sum::<usize>();
    let first = (0..DIRECTIONS).max_by_key(support).unwrap_or(0);
    let second = (0..DIRECTIONS).filter(|&at| apart(at, first) >= MIN_BINS_APART).max_by_key(support).unwrap_or(0);
    let direction = |peak: usize| {
        let (sin, cos) = (peak as f64 * PI / DIRECTIONS as f64).sin_cos();
        Vector2::new(cos, sin)
    };
    Matrix2::from_columns(&[direction(first.min(second)), direction(first.max(second))])
}

fn heading(tangent: Vector2<f64>) -> Heading {
    let axis = tangent.iamax();
    (tangent[1 - axis].abs() < MAX_SLOPE * tangent[axis].abs()).then_some((axis, tangent[axis] > 0.0))
}

fn runs(points: &[Point2<f64>], headings: &[Heading]) -> Vec<Run> {
    let mut marked: Vec<_> = headings.iter().zip(points).collect();
    marked.rotate_left(headings.iter().position(|heading| *heading != headings[0]).unwrap_or(0));
    let fit = |run: &[(&Heading, &Point2<f64>)]| {
        let (axis, _) = run[0].0.filter(|_| run.len() >= MIN_RUN)?;
        let middle = Point2::from(run.iter().map(|(_, point)| point.coords).sum::<Vector2<f64>>() / run.len() as f64);
        let moment = |other: usize| run.iter().map(|&(_, p)| (p - middle)[axis] * (p - middle)[other]).sum::<f64>();
        let length = (run[run.len() - 1].1 - run[0].1).norm();
        Some(Run { axis, middle, slope: moment(1 - axis) / moment(axis).max(1e-12), length })
    };
    marked.chunk_by(|a, b| a.0 == b.0).filter_map(fit).collect()
}

/// The slope of the side along `axis` that would pass through the origin, and how the slope grows with
/// a side's distance from there.
fn convergence(runs: &[Run], axis: usize) -> Option<[f64; 2]> {
    let (mut normal, mut right) = (Matrix2::new(0.0, 0.0, 0.0, PARALLEL_PRIOR), Vector2::zeros());
    for run in runs.iter().filter(|run| run.axis == axis) {
        let row = Vector2::new(1.0, run.middle[1 - axis] - run.slope * run.middle[axis]);
        normal += row * row.transpose() * run.length.powi(3);
        right += row * run.slope * run.length.powi(3);
    }
    Some((normal.try_inverse()? * right).into())
}
