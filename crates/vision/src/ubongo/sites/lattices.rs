//! From a plane to a lattice: the spacing of the edges gives the cells, and the seams then place them exactly.

use std::f64::consts::TAU;

use nalgebra::{Complex, Matrix3, Point2, Vector2, Vector3};
use tableref_referee::ubongo::{Cell, Shape};

use super::edges::{Edge, Edges};
use crate::boxes::{Bounds, bounds};
use crate::ubongo::cells::{corner, middle, neighbours};
use crate::ubongo::segmentation::{COVER_SCALE, Class, Patch};
use crate::ubongo::view::View;
use crate::ubongo::window::Window;
use crate::{Homography, Image, Result, Stages};

/// Cells in an area, and in a cluster with some tiles beside it.
const CELLS: [f64; 2] = [4.4, 34.0];
/// The factor between the widths of cell that are tried.
const PITCH_STEP: f64 = 1.02;
/// A guessed focal length leaves cells this many such steps from square. That far off, a lattice loses this score.
const MAX_SQUASH: i32 = 14;
const SQUASH_COST: f64 = 0.3;
/// The score that a lattice loses for each factor of e in its number of cells: a fine one fits anything.
const FINENESS_COST: f64 = 0.08;
/// Lattices that are tried, and the score by which one may trail the best.
const MAX_GUESSES: usize = 3;
const MAX_BEHIND: f64 = 0.35;
/// Cells along a cluster, at most.
const MAX_SIDE: f64 = 12.0;
/// Cells to each side of a lattice line within which a seam or the paper's edge draws it.
const SNAP_REACH: f64 = 0.35;
/// Cells by which a loosely laid tile is off. An edge further off hardly pulls.
const LOOSE: f64 = 0.12;

/// A rough lattice, and the box around its cluster in its cells.
#[derive(Debug)]
pub(super) struct Guess {
    pixel_from_cell: Homography,
    bounds: Bounds,
}

/// The lattices that the edges' spacing allows, best first.
pub(super) fn guesses(pixel_from_plane: &Homography, edges: &Edges) -> Vec<Guess> {
    let plane_from_pixel = pixel_from_plane.inverse();
    let flat = |edge: &Edge| Edge { ends: edge.ends.map(|end| plane_from_pixel.apply(end)), ..*edge };
    let lines: Vec<Edge> = edges.all.iter().filter(|edge| edge.is_on_lattice).map(flat).collect();
    let area = edges.pixels * plane_from_pixel.steps_at(edges.centre).determinant().abs();
    let pitch = |step: i32| (area / CELLS[1]).sqrt() * PITCH_STEP.powi(step);
    // How well the lines across an axis repeat at a pitch, from 0 to 1, and where they then lie.
    let comb = |axis: usize, pitch: f64| {
        let across = || lines.iter().filter(|line| (line.ends[1] - line.ends[0])[axis].abs() < 0.3 * line.length());
        let wave = |line: &Edge| Complex::new(0.0, TAU * line.middle()[axis] / pitch).exp() * line.length();
        let sum: Complex<f64> = across().map(wave).sum();
        (sum.norm() / (across().map(Edge::length).sum::<f64>() + f64::EPSILON), sum.arg() / TAU * pitch)
    };
    let steps = ((CELLS[1] / CELLS[0]).sqrt().ln() / PITCH_STEP.ln()) as i32;
    let range = -MAX_SQUASH / 2..=steps + MAX_SQUASH / 2;
    let [across, down] =
        [0, 1].map(|axis| range.clone().map(|step| (step, comb(axis, pitch(step)))).collect::<Vec<_>>());
    let mut scored = Vec::new();
    for ((wide, x), (tall, y)) in across.iter().flat_map(|x| down.iter().map(move |y| (*x, *y))) {
        if (wide - tall).abs() <= MAX_SQUASH && (0..=2 * steps).contains(&(wide + tall)) {
            let squash = SQUASH_COST * (f64::from(wide - tall) / f64::from(MAX_SQUASH)).powi(2);
            let score = (x.0 + y.0) / 2.0 - squash - FINENESS_COST * (area / pitch(wide) / pitch(tall)).ln();
            scored.push((score, [wide, tall], [x.1, y.1]));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_near = |a: &[i32; 2], b: &[i32; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= 3;
    let contenders = scored.iter().enumerate().take_while(|(_, (score, ..))| *score > scored[0].0 - MAX_BEHIND);
    let peaks =
        contenders.filter(|(rank, (_, steps, _))| !scored[..*rank].iter().any(|better| is_near(&better.1, steps)));
    let guess = |(_, (_, [wide, tall], [x, y])): (usize, &(f64, [i32; 2], [f64; 2]))| {
        let plane_from_cell =
            Homography::from_matrix(Matrix3::new(pitch(*wide), 0.0, *x, 0.0, pitch(*tall), *y, 0.0, 0.0, 1.0));
        let bounds = bounds(lines.iter().flat_map(|line| line.ends).map(|end| plane_from_cell.inverse().apply(end)));
        let is_sized = (bounds[1] - bounds[0]).iter().all(|side| (1.0..MAX_SIDE).contains(side));
        is_sized.then_some(Guess { pixel_from_cell: *pixel_from_plane * plane_from_cell, bounds })
    };
    peaks.filter_map(guess).take(MAX_GUESSES).collect()
}

/// A lattice, and how much of each of its cells is paper or tile.
#[derive(Debug)]
pub(in crate::ubongo) struct Grid {
    pub pixel_from_cell: Homography,
    pub filled: Vec<(Cell, f32)>,
}

impl Grid {
    pub(super) fn near(image: &Image, guess: &Guess, stages: &Stages) -> Result<Option<Self>> {
        let window = Window::over(guess.bounds, COVER_SCALE).widened(1);
        let patch = Patch::of(image, &guess.pixel_from_cell, window)?;
        stages.show("lattice", || Ok(patch.segments.picture()));
        let parallax =
            View::new(image, guess.pixel_from_cell).parallax(nalgebra::center(&guess.bounds[0], &guess.bounds[1]));
        let Some(guess_from_cell) = snap(&patch, window.cells(), parallax) else { return Ok(None) };
        let fill = |cell: Cell| {
            let steps = [-0.375, -0.125, 0.125, 0.375];
            let points =
                steps.iter().flat_map(|x| steps.map(|y| guess_from_cell.apply(middle(cell) + Vector2::new(*x, y))));
            let share = |at: Point2<f64>| (patch.at(Class::Paper, at) + patch.at(Class::Tile, at + parallax)).min(1.0);
            (cell, points.map(share).sum::<f32>() / 16.0)
        };
        Ok(Some(Self {
            pixel_from_cell: guess.pixel_from_cell * guess_from_cell,
            filled: window.cells().map(fill).collect(),
        }))
    }

    /// The largest group of cells that are filled to at least `share`, and the corner of the box around it.
    pub fn area(&self, share: f32) -> Option<(Shape, Cell)> {
        let mut open: Vec<Cell> =
            self.filled.iter().filter(|(_, fill)| *fill >= share).map(|(cell, _)| *cell).collect();
        let groups = std::iter::from_fn(|| {
            let mut group = vec![open.pop()?];
            while let Some(next) =
                open.iter().position(|cell| neighbours(*cell).iter().any(|next| group.contains(next)))
            {
                group.push(open.swap_remove(next));
            }
            Some(group)
        });
        let cells = groups.max_by_key(Vec::len)?;
        let [origin, _] = bounds(cells.iter().copied().map(corner));
        Some((Shape::new(cells).ok()?, (origin.x as i32, origin.y as i32)))
    }
}

/// The affine map that puts the lattice's lines on the seams and on the paper's edge.
fn snap(patch: &Patch, cells: impl Iterator<Item = Cell>, parallax: Vector2<f64>) -> Option<Homography> {
    /// The outline is printed on the lattice, while tiles only lie near it.
    const PAPER_WEIGHT: f64 = 3.0;
    /// Keeps the lattice as it is where there are few edges: the weight of this many.
    const STIFFNESS: f64 = 0.3;
    let pixel = 1.0 / f64::from(COVER_SCALE);
    let reach = (SNAP_REACH / pixel) as i32;
    let seam = |at: Point2<f64>| f64::from(patch.at(Class::Seam, at + parallax));
    let outline = |at: Point2<f64>, step: Vector2<f64>| {
        let [[paper, print], [next_paper, next_print]] = [at - step, at + step].map(|at| {
            let [paper, tile, hand] =
                [Class::Paper, Class::Tile, Class::Hand].map(|class| f64::from(patch.at(class, at)));
            [paper, (1.0 - paper - tile - hand).max(0.0)]
        });
        PAPER_WEIGHT * (paper * next_print + print * next_paper) * (1.0 - seam(at))
    };
    let mut misses: [Vec<(Point2<f64>, f64, f64)>; 2] = Default::default();
    for (cell, axis, along) in cells.flat_map(|cell| [(cell, 0, 0.3), (cell, 0, 0.7), (cell, 1, 0.3), (cell, 1, 0.7)]) {
        let (at, step) = (corner(cell) + Vector2::ith(1 - axis, along), Vector2::ith(axis, pixel));
        let strength =
            |off: i32| seam(at + step * (f64::from(off) + 0.5)) + outline(at + step * (f64::from(off) + 0.5), step);
        let profile: Vec<(f64, f64)> =
            (-reach - 1..=reach).map(|off| (strength(off), (f64::from(off) + 0.5) * pixel)).collect();
        let (peak, total) =
            profile.iter().fold((0.0_f64, 0.0), |(peak, total), (value, _)| (peak.max(*value), total + value));
        if peak > 0.4 {
            misses[axis].push((at, profile.iter().map(|(value, off)| value * off).sum::<f64>() / total, peak));
        }
    }
    let mut map = Matrix3::identity();
    for (axis, misses) in misses.iter().enumerate() {
        let centre = misses.iter().map(|(at, ..)| at.coords).sum::<Vector2<f64>>() / misses.len() as f64;
        let mut line = Vector3::zeros();
        for _ in 0..5 {
            let (mut normal, mut pull) =
                (Matrix3::from_diagonal(&Vector3::new(STIFFNESS, STIFFNESS, 0.0)), Vector3::zeros());
            for (at, miss, strength) in misses {
                let row = (at - centre).to_homogeneous();
                let weight = strength / (1.0 + ((miss - line.dot(&row)) / LOOSE).powi(2));
                normal += row * row.transpose() * weight;
                pull += row * (miss * weight);
            }
            line = normal.cholesky()?.solve(&pull);
        }
        map.set_row(axis, &(map.row(axis) + Vector3::new(line.x, line.y, line.z - line.xy().dot(&centre)).transpose()));
    }
    map.iter().all(|entry| entry.is_finite()).then_some(Homography::from_matrix(map))
}
