//! Reads a blob of a probability map as a polyomino, at any turn and at a given size of cell.

use nalgebra::{Complex, Matrix3, Point2, Rotation2, Vector2};
use ndarray::Array2;
use tableref_referee::ubongo::Shape;

use super::fit::{GRID, bits, corner_bit, joined, shape_of, tile_of};
use super::grid::CELLS;
use crate::Homography;
use crate::boxes::{Bounds, bounds};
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
/// The same for a grid in the middle of a blob, beyond which no other is tried.
const HOPELESS_MISFIT: f32 = 0.58;

/// One reading of one blob.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// As it lies, as a set of bits.
    cells: u64,
    /// See [`tile_of`].
    pub tile: u64,
    /// From its own cells to the patch's.
    pub placed: Homography,
    /// What the blob and the shape do not share, over the blob's size.
    pub misfit: f32,
}

impl Mark {
    pub fn shape(&self) -> Shape {
        shape_of(self.cells)
    }

    pub fn size(&self) -> usize {
        self.cells.count_ones() as usize
    }
}

/// A blob, resampled along each of the turns that it may have.
pub(super) struct Blob {
    /// In the patch's cells.
    pub centre: Point2<f64>,
    frames: Vec<Frame>,
}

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
    /// `share` says how much of a pixel is such a thing as this. Its own `pixels` have more than half.
    pub fn new(window: Window, pixels: &[(usize, usize)], share: impl Fn((usize, usize)) -> Option<f32>) -> Self {
        let point = |(row, column): &(usize, usize)| Point2::new(*column, *row).cast::<f64>();
        let [low, high] = bounds(pixels.iter().map(point));
        let (corner, size) =
            (low.map(|at| at - RIM as f64 - 1.0), (high - low).map(|side| side as usize + 2 * RIM + 3));
        // Its own pixels and their soft rim, without those of a neighbour.
        let mut is_own = Array2::from_elem((size.y, size.x), false);
        for (row, column) in pixels {
            is_own[((*row as f64 - corner.y) as usize, (*column as f64 - corner.x) as usize)] = true;
        }
        let own = Array2::from_shape_fn(is_own.dim(), |(y, x)| {
            let on_map = |at: usize, corner: f64| at.wrapping_add_signed(corner as isize);
            let share = share((on_map(y, corner.y), on_map(x, corner.x))).unwrap_or(0.0);
            // Blur would count against every reading alike, and most against the thin ones.
            let sharp = (0.5 + SHARPENING * (share - 0.5)).clamp(0.0, 1.0);
            let around = |at: usize| at.saturating_sub(RIM)..=at + RIM;
            let is_rim = || around(y).any(|y| around(x).any(|x| is_own.get((y, x)) == Some(&true)));
            if is_own[(y, x)] || (sharp > 0.0 && share <= 0.5 && is_rim()) { sharp } else { 0.0 }
        });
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
        let mut found: Vec<Mark> = Vec::new();
        self.frames.iter().for_each(|frame| frame.read(scale * frame.per_cell, &mut found));
        found.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        found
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

    /// How full each cell is of a grid with a spare cell all around `counts`, whose corner is at `origin`.
    fn fills(&self, origin: Point2<f64>, counts: [usize; 2], side: f64) -> [f32; GRID * GRID] {
        let (rows, columns) = self.integral.dim();
        let lines = |origin: f64, count: usize| -> [(usize, f32); GRID] {
            std::array::from_fn(|line| {
                let at = ((origin + (line as f64 - 1.0) * side) as f32).clamp(0.0, count as f32 - 1.001);
                (at as u32 as usize, at - (at as u32) as f32)
            })
        };
        let (across, down) = (lines(origin.x, columns), lines(origin.y, rows));
        let (values, per_sample) = (self.integral.as_slice().expect("it is contiguous"), (side * side).recip() as f32);
        let (mut sums, mut fills) = ([[0.0; GRID]; GRID], [0.0; GRID * GRID]);
        for (sums, &(row, lower)) in sums.iter_mut().zip(&down[..counts[1] + 3]) {
            for (sum, &(column, right)) in sums.iter_mut().zip(&across[..counts[0] + 3]) {
                let along = |pair: &[f32]| pair[0] + (pair[1] - pair[0]) * right;
                let [above, below] = [row, row + 1].map(|row| along(&values[row * columns + column..][..2]));
                *sum = above + (below - above) * lower;
            }
        }
        for (fills, pair) in fills.as_chunks_mut::<GRID>().0.iter_mut().zip(sums[..counts[1] + 3].windows(2)) {
            let strip: [f32; GRID] = std::array::from_fn(|x| pair[1][x] - pair[0][x]);
            for (fill, ends) in fills.iter_mut().zip(strip[..counts[0] + 3].windows(2)) {
                *fill = (ends[1] - ends[0]) * per_sample;
            }
        }
        fills
    }

    /// Adds each good reading with cells of `side` samples, unless a better one of that tile was found.
    fn read(&self, side: f64, found: &mut Vec<Mark>) {
        let [low, high] = self.bounds;
        let counts = ((high - low) / side).map(f64::round);
        let mass = self.integral.last().map_or(0.0, |sum| sum / (side * side) as f32);
        let is_sized = (*CELLS.start() as f32 - 0.7..*CELLS.end() as f32 + 1.5).contains(&mass);
        if !is_sized || counts.min() < 1.0 || counts.max() > MAX_SIDE {
            return;
        }
        // The grid starts at one end of the blob, at the other, or evenly between.
        let spare = high - low - counts * side;
        for shares in [0.5, 0.0, 1.0].into_iter().flat_map(|x| [0.5, 0.0, 1.0].map(|y| Vector2::new(x, y))) {
            let origin = low + spare.component_mul(&shares);
            let fills = self.fills(origin, [counts.x as usize, counts.y as usize], side);
            let misfit = |cells: u64| 1.0 + bits(cells).map(|bit| 1.0 - 2.0 * fills[bit]).sum::<f32>() / mass;
            let above = |level: f32| {
                let used = fills[..GRID * (counts.y as usize + 2)].iter();
                used.rfold(0, |set, fill| set << 1 | u64::from(*fill > level))
            };
            let solid = above(0.5);
            if misfit(solid) > HOPELESS_MISFIT && shares == Vector2::repeat(0.5) {
                return;
            }
            if misfit(solid) > MAX_MISFIT {
                continue;
            }
            let mut doubtful: Vec<usize> = bits(above(DOUBTFUL_FILL.start) & !above(DOUBTFUL_FILL.end)).collect();
            doubtful.sort_by(|a, b| (fills[*a] - 0.5).abs().total_cmp(&(fills[*b] - 0.5).abs()));
            for toggles in 0..1_u64 << doubtful.len().min(MAX_DOUBTFUL) {
                let cells = bits(toggles).fold(solid, |cells, at| cells ^ 1 << doubtful[at]);
                let misfit = misfit(cells);
                if misfit > MAX_MISFIT
                    || !CELLS.contains(&cells.count_ones())
                    || joined(cells, 1 << cells.trailing_zeros()) != cells
                {
                    continue;
                }
                let (tile, corner) = (tile_of(cells), corner_bit(cells));
                found.retain(|other| other.tile != tile || other.misfit <= misfit);
                if found.iter().all(|other| other.tile != tile) {
                    let first = Vector2::new(corner % GRID, corner / GRID).cast::<f64>().add_scalar(-1.0);
                    let placed = self.placed * Homography::scaling(side, origin.coords + first * side);
                    found.push(Mark { cells: cells >> corner, tile, placed, misfit });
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
