//! Finds the table's plane, and the size of a cell on it, from the tiles themselves.
//!
//! An outline alone does not tell a bar of three cells from one of four. But all tiles have one size of
//! square cell, so the lattices that agree on that are the right ones.

use nalgebra::{Matrix2, Matrix3, Point2, SMatrix, SVector, Vector3};

use super::super::lattice::Lattice;
use crate::Homography;
use crate::ubongo::cells::extent;

/// How far from a unit square a tile's cell may be on the plane, as a [`distortion`], and still agree with it.
const AGREEMENT: f64 = 0.3;
/// What is added for each picture's width between two tiles, while the perspective is not yet known.
const PERSPECTIVE_SLACK: f64 = 1.0;
/// Draws the plane towards no perspective, where few tiles show it.
const FLAT_PRIOR: f64 = 0.05;
/// Lattices that are tried as the first tile, at most.
const MAX_SEEDS: usize = 60;

/// One lattice that a blob may be.
struct Vote {
    /// In pictures' widths from the top left corner.
    at: Point2<f64>,
    /// Its cell's two sides, in the same unit.
    steps: Matrix2<f64>,
    weight: f64,
}

/// The three numbers of an upper triangular map, then the two of the horizon.
type Parameters = SVector<f64, 5>;

/// A map from pixels to the table, in cells, at an arbitrary turn. `None` if there are no `lattices`.
pub(super) fn plane_from_pixel(lattices: &[Lattice], picture_size: [usize; 2]) -> Option<Homography> {
    let unit = Homography::scaling(1.0 / picture_size[0].max(picture_size[1]) as f64, Default::default());
    let vote = |lattice: &Lattice| {
        let steps = (unit * lattice.pixel_from_cell).steps_at(extent(&lattice.shape)[1] / 2.0);
        // Specks count for less, and so do boxes, which anything may be.
        let size = (steps.determinant().abs() * lattice.shape.size() as f64).powf(0.2);

        let weight =
            size * if lattice.shape.is_rectangle() { 0.3 } else { 1.0 } / (1.0 + 10.0 * lattice.cost(picture_size));
        Vote { at: unit.apply(lattice.centre()), steps, weight }
    };
    let mut votes: Vec<Vote> = lattices.iter().map(vote).collect();
    votes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let planes = votes.iter().take(MAX_SEEDS).filter_map(|seed| grow(seed, &votes));
    planes.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(plane, _)| plane * unit)
}

/// The plane on which `seed` and those that agree with it have square cells, and their weight.
fn grow(seed: &Vote, votes: &[Vote]) -> Option<(Homography, f64)> {
    let triangle = seed.steps.try_inverse()?.qr().r();
    let scale = triangle.norm();
    let plane = |p: &Parameters| {
        let matrix = Matrix3::new(p[0] * scale, p[1] * scale, 0.0, 0.0, p[2] * scale, 0.0, p[3], p[4], 1.0);
        Homography::from_matrix(matrix) * Homography::scaling(1.0, -seed.at.coords)
    };
    let signs = [0, 1].map(|row| triangle[(row, row)].signum() / scale);
    let mut parameters =
        Parameters::from([triangle.m11 * signs[0], triangle.m12 * signs[0], triangle.m22 * signs[1], 0.0, 0.0]);
    let mut agreeing = Vec::new();
    for slack in [PERSPECTIVE_SLACK, PERSPECTIVE_SLACK / 3.0, 0.0] {
        agreeing = agree(votes, |vote| {
            distortion(&plane(&parameters), vote).norm() / (AGREEMENT + slack * (vote.at - seed.at).norm())
        });
        for _ in 0..2 {
            let prior =
                SMatrix::<f64, 5, 5>::from_diagonal(&[0.0, 0.0, 0.0, FLAT_PRIOR, FLAT_PRIOR].into()) * seed.weight;
            let (mut normal, mut right) = (prior, -prior * parameters);
            let nudged = [0, 1, 2, 3, 4].map(|at| plane(&(parameters + Parameters::ith(at, 1e-6))));
            for vote in &agreeing {
                let miss = distortion(&plane(&parameters), vote);
                let slopes =
                    SMatrix::<f64, 3, 5>::from_columns(&nudged.map(|plane| (distortion(&plane, vote) - miss) / 1e-6));
                normal += slopes.transpose() * slopes * vote.weight;
                right -= slopes.transpose() * miss * vote.weight;
            }
            parameters += normal.cholesky()?.solve(&right);
        }
    }
    let plane = plane(&parameters);
    Some((plane, agreeing.iter().map(|vote| vote.weight * (1.0 - distortion(&plane, vote).norm())).sum()))
}

/// For each blob, the heaviest vote whose `miss` is below 1.
fn agree(votes: &[Vote], miss: impl Fn(&Vote) -> f64) -> Vec<&Vote> {
    let mut agreeing: Vec<&Vote> = Vec::new();
    for vote in votes.iter().filter(|vote| miss(vote) < 1.0) {
        if agreeing.iter().all(|other| (other.at - vote.at).norm() > 0.7 * other.steps.norm()) {
            agreeing.push(vote);
        }
    }
    agreeing
}

/// Zero if a vote's cell is a unit square on the plane. A side that is a tenth too long gives 0.2.
fn distortion(plane: &Homography, vote: &Vote) -> Vector3<f64> {
    let steps = plane.steps_at(vote.at) * vote.steps;
    let [x, y] = [0, 1].map(|axis| steps.column(axis));
    Vector3::new(x.norm_squared().ln(), y.norm_squared().ln(), 1.5 * x.dot(&y) / (x.norm() * y.norm()))
}
