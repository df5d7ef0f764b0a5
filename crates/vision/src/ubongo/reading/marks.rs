//! Reads a blob of a probability map as a polyomino, at any turn and at a given size of cell.

use nalgebra::{Complex, Matrix3, Point2, Rotation2, Vector2};
use ndarray::Array2;
use tableref_referee::ubongo::{Cell, Shape};

use super::grid::CELLS;
use crate::Homography;
use crate::boxes::{Bounds, bounds};
use crate::ubongo::segmentation::Map;
use crate::ubongo::window::Window;

/// Cells along one side of a tile, at most.
const MAX_SIDE: f64 = 5.0;
/// Samples along a pixel of the map.
const OVERSAMPLING: f64 = 2.0;
/// Pixels around a blob in which its soft rim still counts.
const RIM: usize = 2;
/// By how much the slope of a blob's rim is multiplied.
const SHARPENING: f32 = 1.6;
/// A blob that is turned by fewer radians is also tried square to the area.
const SMALL_TURN: f64 = 0.2;
/// Cells of which it is in doubt whether they belong: how many are tried both ways, and how full they are.
const MAX_DOUBTFUL: usize = 3;
const DOUBTFUL_FILL: std::ops::Range<f32> = 0.2..0.8;
/// [`Mark::misfit`] beyond which a reading is dropped.
pub(super) const MAX_MISFIT: f32 = 0.5;

/// One reading of one blob.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    /// As it lies.
    pub shape: Shape,
    /// From its own cells to the patch's.
    pub placed: Homography,
    /// What the blob and the shape do not share, over the blob's size.
    pub misfit: f32,
}

/// A blob, resampled along each of the turns that it may have.
#[derive(Clone)]
pub(super) struct Blob {
    /// In the patch's cells.
    pub centre: Point2<f64>,
    frames: Vec<Frame>,
}

#[derive(Clone)]
struct Frame {
    /// From samples to the patch's cells.
    placed: Homography,
    /// Samples along one of the patch's cells.
    per_cell: f64,
    integral: Array2<f32>,
    /// In samples.
    bounds: Bounds,
}

impl Blob {
    pub fn new(window: Window, map: &Map, pixels: &[(usize, usize)]) -> Self {
        let point = |(row, column): &(usize, usize)| Point2::new(*column, *row).cast::<f64>();
        let [low, high] = bounds(pixels.iter().map(point));
        let (corner, size) =
            (low.map(|at| at - RIM as f64 - 1.0), (high - low).map(|side| side as usize + 2 * RIM + 3));
        // Its own pixels and their soft rim, without those of a neighbour.
        let mut own = Array2::<f32>::zeros((size.y, size.x));
        let local =
            |(row, column): (usize, usize)| ((row as f64 - corner.y) as usize, (column as f64 - corner.x) as usize);
        for (row, column) in pixels {
            for near in (row.saturating_sub(RIM)..=row + RIM)
                .flat_map(|y| (column.saturating_sub(RIM)..=column + RIM).map(move |x| (y, x)))
            {
                if let Some(value) = map.get(near).filter(|value| **value <= 0.5 || near == (*row, *column)) {
                    // Blur would count against every reading alike, and most against the thin ones.
                    own[local(near)] = (0.5 + SHARPENING * (value - 0.5)).clamp(0.0, 1.0);
                }
            }
        }
        let cell_from_own = window.cell_from_pixel() * Homography::scaling(1.0, corner.coords);
        let turn = turn_of(&own);
        let turns = [turn].into_iter().chain((turn.abs() < SMALL_TURN).then_some(0.0));
        let points: Vec<Point2<f64>> = pixels.iter().map(|pixel| point(pixel) - corner.coords).collect();
        let per_cell = OVERSAMPLING * f64::from(window.per_cell);
        Self {
            centre: window.cell_from_pixel().apply(nalgebra::center(&low, &high)),
            frames: turns.map(|turn| Frame::new(&own, &points, turn, cell_from_own, per_cell)).collect(),
        }
    }

    /// Its readings as different tiles whose cells are `scale` times the patch's, best first.
    pub fn marks(&self, scale: f64) -> Vec<Mark> {
        let mut found = Vec::new();
        self.frames.iter().for_each(|frame| frame.read(scale * frame.per_cell, &mut found));
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut marks: Vec<Mark> = Vec::new();
        for (misfit, cells, grid) in found {
            let [corner, _] = bounds(cells.iter().map(|(x, y)| Point2::new(*x, *y).cast()));
            if let Ok(shape) = Shape::new(cells)
                && marks.iter().all(|mark| mark.shape != shape)
                && shape.is_connected()
            {
                marks.push(Mark { shape, placed: grid * Homography::scaling(1.0, corner.coords), misfit });
            }
        }
        marks
    }
}

/// The direction of the edges, up to quarter turns.
fn turn_of(map: &Array2<f32>) -> f64 {
    let vote = |near: ndarray::ArrayView2<f32>| {
        let across = |at: fn(usize, usize) -> (usize, usize)| {
            [3.0, 10.0, 3.0]
                .iter()
                .enumerate()
                .map(|(lane, weight)| weight * (near[at(lane, 2)] - near[at(lane, 0)]))
                .sum::<f32>()
        };
        let gradient = Complex::new(across(|lane, end| (lane, end)), across(|lane, end| (end, lane)));
        gradient.powi(4) / (gradient.norm_sqr() + f32::EPSILON)
    };
    let sum: Complex<f32> = map.windows((3, 3)).into_iter().map(vote).sum();
    f64::from(sum.im.atan2(sum.re)) / 4.0
}

impl Frame {
    fn new(own: &Array2<f32>, points: &[Point2<f64>], turn: f64, cell_from_own: Homography, per_cell: f64) -> Self {
        let rotation = Rotation2::new(turn);
        let [low, high] = bounds(points.iter().map(|point| rotation.inverse() * point));
        let margin = Vector2::repeat(RIM as f64 + 1.0);
        let own_from_sample = Homography::from_matrix(Matrix3::new_rotation(turn))
            * Homography::scaling(1.0 / OVERSAMPLING, (low - margin).coords);
        let size = ((high - low + 2.0 * margin) * OVERSAMPLING).map(|side| side as usize);
        let mut integral = Array2::from_shape_fn((size.y + 1, size.x + 1), |(row, column)| {
            between(own, own_from_sample.apply(Point2::new(column as f64 - 0.5, row as f64 - 0.5))).unwrap_or(0.0)
        });
        for axis in [0, 1] {
            integral.accumulate_axis_inplace(ndarray::Axis(axis), |before, sum| *sum += before);
        }
        // A pixel reaches up to half its width beyond its middle.
        let reach = Vector2::repeat(if turn == 0.0 { 0.5 } else { 0.25 });
        let bounds = [margin - reach, high - low + margin + reach].map(|end| Point2::from(end * OVERSAMPLING));
        Self { placed: cell_from_own * own_from_sample, per_cell, integral, bounds }
    }

    fn sum_up_to(&self, at: Point2<f64>) -> f32 {
        let last = Point2::new(self.integral.ncols(), self.integral.nrows()).map(|count| count as f64 - 1.001);
        between(&self.integral, at.sup(&Point2::origin()).inf(&last)).unwrap_or(0.0)
    }

    /// Adds the misfit, the cells and the grid of each good reading with cells of `side` samples.
    fn read(&self, side: f64, found: &mut Vec<(f32, Vec<Cell>, Homography)>) {
        let [low, high] = self.bounds;
        let (counts, mass) = (((high - low) / side).map(f64::round), self.sum_up_to(high * 2.0) / (side * side) as f32);
        let is_sized = (*CELLS.start() as f32 - 0.7..*CELLS.end() as f32 + 1.5).contains(&mass);
        if !is_sized || counts.min() < 1.0 || counts.max() > MAX_SIDE {
            return;
        }
        // The grid starts at one end of the blob, at the other, or evenly between.
        let spare = high - low - counts * side;
        for shares in [0.0, 0.5, 1.0].into_iter().flat_map(|x| [0.0, 0.5, 1.0].map(|y| Vector2::new(x, y))) {
            let origin = low + spare.component_mul(&shares);
            let sums = Array2::from_shape_fn((counts.y as usize + 3, counts.x as usize + 3), |(y, x)| {
                self.sum_up_to(origin + Vector2::new(x as f64 - 1.0, y as f64 - 1.0) * side)
            });
            let fill = |(y, x): (usize, usize)| {
                let sum = sums[(y + 1, x + 1)] - sums[(y, x + 1)] - sums[(y + 1, x)] + sums[(y, x)];
                ((x as i32 - 1, y as i32 - 1), sum / (side * side) as f32)
            };
            let all = ndarray::indices((sums.nrows() - 1, sums.ncols() - 1)).into_iter().map(fill);
            let mut fills: Vec<(Cell, f32)> = all.filter(|(_, fill)| *fill > DOUBTFUL_FILL.start).collect();
            fills.sort_by(|a, b| (a.1 - 0.5).abs().total_cmp(&(b.1 - 0.5).abs()));
            let doubtful = fills.iter().take(MAX_DOUBTFUL).filter(|(_, fill)| DOUBTFUL_FILL.contains(fill)).count();
            for toggles in 0..1_usize << doubtful {
                let is_in = |(at, (_, fill)): &(usize, &(Cell, f32))| {
                    (*fill > 0.5) != (*at < doubtful && toggles >> at & 1 == 1)
                };
                let chosen = || fills.iter().enumerate().filter(is_in).map(|(_, chosen)| chosen);
                let misfit = 1.0 + chosen().map(|(_, fill)| 1.0 - 2.0 * fill).sum::<f32>() / mass;
                if misfit <= MAX_MISFIT && CELLS.contains(&(chosen().count() as u32)) {
                    let grid = self.placed * Homography::scaling(side, origin.coords);
                    found.push((misfit, chosen().map(|(cell, _)| *cell).collect(), grid));
                }
            }
        }
    }
}

/// The value between the entries of a map.
fn between(map: &Array2<f32>, at: Point2<f64>) -> Option<f32> {
    let (column, row) = (at.x as usize, at.y as usize);
    let (right, down) = ((at.x - column as f64) as f32, (at.y - row as f64) as f32);
    let across = |row: usize| map[(row, column)] * (1.0 - right) + map[(row, column + 1)] * right;
    (at.x >= 0.0 && at.y >= 0.0 && column + 1 < map.ncols() && row + 1 < map.nrows())
        .then(|| across(row) * (1.0 - down) + across(row + 1) * down)
}
