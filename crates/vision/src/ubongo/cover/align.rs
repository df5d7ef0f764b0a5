//! Finds a remembered board again, by the print around its area.
//!
//! This is inverse compositional Lucas-Kanade on a homography, coarse to fine. Its weights are robust, so hands
//! and loose tiles on the print drop out.

use nalgebra::{Matrix2, Matrix3, Matrix3x2, Point2, Rotation2, SMatrix, SVector, Vector2};

use super::flat::{Colour, Flat, Window, median_colour, soft_log};
use crate::boxes::holds;
use crate::numbers::quantile;
use crate::ubongo::Board;
use crate::ubongo::cells::{extent, is_near, size_of};
use crate::{Homography, Image, Result};

/// Pixels to a cell at the finest level. It places a board to about a fiftieth of a cell.
const PER_CELL: i32 = 8;
const LEVELS: usize = 3;
const MOST_SPOTS: usize = 900;
const MOST_STEPS: usize = 14;
/// A step shorter than this many pixels ends a level.
const SETTLED: f32 = 0.03;
/// Cells around the area that loose tiles may cover.
const TILE_REACH: f64 = 0.4;
/// Cells beyond the area and the pictures in which the board's edge is looked for.
const EDGE_REACH: i32 = 3;
/// Cells that stand for a length of 1 in the equations, which keeps them well scaled.
const RADIUS: f32 = 5.0;
/// Holds shear, scale and perspective where little print is in view: a share of the weight on sliding.
const STIFFNESS: f32 = 0.002;
/// A colour difference on the soft log scale that noise alone can make.
const NOISE: f32 = 0.08;
/// How far a board is looked for: cells each way, and steps of [`SEARCH_TURN`] radians each way.
const SEARCH_CELLS: i32 = 7;
const SEARCH_TURNS: i32 = 4;
const SEARCH_TURN: f32 = 0.13;
/// In the search, a spot that differs by more than this counts as simply different.
const SEARCH_TOLERANCE: f32 = 0.45;
const SEARCH_SPOTS: usize = 160;
/// Shares of the print's edges that are seen again: beyond doubt, and the least that is more than chance.
const SURE_AGREEMENT: f32 = 0.9;
const LEAST_AGREEMENT: f32 = 0.4;
/// The same for the least alike of the pictured tiles. Two boards may differ in only one.
const SAME_PICTURES: f32 = 0.7;
/// A pictured tile with fewer spots has no say.
const PICTURE_SPOTS: usize = 6;

/// A point of the print.
struct Spot {
    at: Point2<f32>,
    colour: Colour,
    /// Change of colour for a step of one pixel, right and down.
    slope: Matrix3x2<f32>,
    /// The pictured tile that it is part of.
    picture: Option<usize>,
}

/// Where a board lies in a picture.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub pixel_from_cell: Homography,
    /// The share of the print's edges that are seen again.
    pub agreement: f32,
    /// The same for the least alike of the pictured tiles, which tell one board of a set from another.
    pub pictures_agreement: f32,
}

impl Pose {
    pub fn is_found(&self) -> bool {
        self.agreement >= LEAST_AGREEMENT
    }

    pub fn is_sure(&self) -> bool {
        self.agreement >= SURE_AGREEMENT
    }

    /// Whether it is this very board, and not another with the same artwork.
    pub fn is_same_board(&self) -> bool {
        self.is_found() && self.pictures_agreement >= SAME_PICTURES
    }

    pub fn or_better(self, other: Self) -> Self {
        if other.agreement > self.agreement { other } else { self }
    }
}

/// The print of one board.
pub struct Print {
    /// Opposite corners of the board, in cells.
    pub bounds: [Point2<f64>; 2],
    /// Finest first.
    levels: Vec<Vec<Spot>>,
    /// The whole picture's colour, to guess how the light has changed.
    light: Colour,
}

impl Print {
    pub fn of(image: &Image, board: &Board) -> Result<Self> {
        let area = &board.puzzle.area;
        let pictures: Vec<[Point2<f64>; 2]> = (board.pictured.iter().flatten())
            .map(|tile| [tile.corner, tile.corner + size_of(&tile.shape) * tile.cell])
            .collect();
        let whole_area = extent(area);
        let content = pictures.iter().fold(whole_area, |[low, high], [from, to]| [low.inf(from), high.sup(to)]);
        let flats = pyramid(image, &board.pixel_from_cell, Window::over(content, PER_CELL).widened(EDGE_REACH))?;
        let bounds = board_edges(&flats[1], content);
        let spots = |flat: &Flat| {
            let pixel = 1.0 / f64::from(flat.window.per_cell);
            let is_print = |at: Point2<f64>| holds(&bounds, at, pixel) && !is_near(area, at, TILE_REACH + pixel / 2.0);
            steepest_spots(flat, is_print, |at| pictures.iter().position(|picture| holds(picture, at, pixel)))
        };
        Ok(Self { bounds, levels: flats.iter().map(spots).collect(), light: overall_light(image) })
    }

    /// The pose near `guess`, which may be off by about half a cell.
    pub fn follow(&self, image: &Image, guess: &Homography) -> Result<Pose> {
        let flats = pyramid(image, guess, Window::over(self.bounds, PER_CELL).widened(1))?;
        let refined = |levels: usize| {
            let finer = |warp, level: usize| self.refine(&self.levels[level], &flats[level], warp);
            self.pose(&flats[0], guess, (0..levels).rev().fold(Matrix3::identity(), finer))
        };
        let near = refined(1);
        Ok(if near.is_sure() { near } else { near.or_better(refined(LEVELS)) })
    }

    /// The pose after the board was slid and turned on the table by some cells.
    pub fn search(&self, image: &Image, guess: &Homography) -> Result<Pose> {
        let window = Window::over(self.bounds, PER_CELL / 2).widened(SEARCH_CELLS + 2);
        let flat = Flat::of(image, guess, window)?.map(soft_log).halved().smoothed();
        let (spots, relight) = (&self.levels[LEVELS - 1], overall_light(image) - self.light);
        let (per_cell, centre) = (flat.window.per_cell, self.centre());
        let reach = SEARCH_CELLS * per_cell;
        let mut best = (f32::INFINITY, Matrix3::identity());
        for turn in (-SEARCH_TURNS..=SEARCH_TURNS).map(|step| Rotation2::new(step as f32 * SEARCH_TURN)) {
            let mut costs = ndarray::Array2::<f32>::zeros((2 * reach as usize + 1, 2 * reach as usize + 1));
            for spot in spots.iter().step_by(spots.len() / SEARCH_SPOTS + 1) {
                let (at, expected) = (centre + turn * (spot.at - centre), spot.colour + relight);
                let index = |value: f32, first: i32| {
                    (((value - first as f32) * per_cell as f32) as i32 - reach).max(0) as usize
                };
                let (top, left) = (index(at.y, window.first.1), index(at.x, window.first.0));
                for ((row, column), cost) in costs.indexed_iter_mut() {
                    let seen = flat.colours.get((top + row, left + column));
                    *cost += seen
                        .map_or(f32::INFINITY, |seen| (seen - expected).norm_squared())
                        .min(SEARCH_TOLERANCE.powi(2));
                }
            }
            for ((row, column), &cost) in costs.indexed_iter() {
                if cost < best.0 {
                    let slide = Vector2::new(column, row).map(|index| (index as i32 - reach) as f32 / per_cell as f32);
                    let shift = centre + slide - turn * centre;
                    best = (cost, turn.to_homogeneous().append_translation(&shift));
                }
            }
        }
        self.follow(image, &(*guess * Homography::from_matrix(best.1.cast())))
    }

    fn centre(&self) -> Point2<f32> {
        nalgebra::center(&self.bounds[0], &self.bounds[1]).cast()
    }

    /// Improves `warp`, which takes the remembered board's cells to `flat`'s.
    fn refine(&self, spots: &[Spot], flat: &Flat, mut warp: Matrix3<f32>) -> Matrix3<f32> {
        let (centre, pixels) = (self.centre(), RADIUS * flat.window.per_cell as f32);
        let cell_from_unit = Matrix3::new_scaling(RADIUS).append_translation(&centre.coords);
        let unit_from_cell = Matrix3::new_translation(&-centre.coords).append_scaling(1.0 / RADIUS);
        let mut moved = SVector::<f32, 8>::zeros();
        for _ in 0..MOST_STEPS {
            let difference = |spot: &Spot| Some(flat.sample(warp.transform_point(&spot.at))? - spot.colour);
            let (seen, differences): (Vec<&Spot>, Vec<Colour>) =
                spots.iter().filter_map(|spot| Some((spot, difference(spot)?))).unzip();
            let relight = median_colour(&differences);
            let scale =
                quantile(differences.iter().map(|d| (d - relight).norm_squared()), 0.4).max(NOISE.powi(2)) * 3.0;
            let (mut normal, mut pull) = (SMatrix::<f32, 8, 8>::zeros(), SVector::<f32, 8>::zeros());
            for (spot, difference) in seen.iter().zip(&differences) {
                let (error, unit) = (difference - relight, (spot.at - centre) / RADIUS);
                let weight = (1.0 + error.norm_squared() / scale).powi(-2);
                let (x, y) = (unit.x, unit.y);
                let motion = SMatrix::<f32, 8, 2>::from([
                    [1.0, 0.0, -y, x, 0.0, y, -x * x, -x * y],
                    [0.0, 1.0, x, 0.0, y, x, -x * y, -y * y],
                ]);
                let texture: Matrix2<f32> = spot.slope.tr_mul(&spot.slope) * weight;
                normal += motion * texture * motion.transpose();
                pull += motion * (spot.slope.tr_mul(&error) * weight);
            }
            let stiffness = STIFFNESS * (normal[(0, 0)] + normal[(1, 1)]);
            for bending in 3..8 {
                normal[(bending, bending)] += stiffness;
                pull[bending] -= stiffness * moved[bending];
            }
            let Some(step) = normal.cholesky().map(|factors| factors.solve(&pull)) else { break };
            moved += step;
            let [dx, dy, turn, wide, tall, shear, px, py]: [f32; 8] = (step / pixels).into();
            let forward = Matrix3::new(1.0 + wide, shear - turn, dx, shear + turn, 1.0 + tall, dy, px, py, 1.0);
            let Some(back) = forward.try_inverse() else { break };
            warp *= cell_from_unit * back * unit_from_cell;
            if step.amax() < SETTLED {
                break;
            }
        }
        warp
    }

    fn pose(&self, flat: &Flat, guess: &Homography, warp: Matrix3<f32>) -> Pose {
        let pixel = 1.0 / PER_CELL as f32;
        let agrees = |spot: &Spot| {
            let seen = |step: Vector2<f32>| flat.sample(warp.transform_point(&(spot.at + step * pixel)));
            let slope = |step: Vector2<f32>| Some((seen(step)? - seen(-step)?) / 2.0);
            let slope = Matrix3x2::from_columns(&[slope(Vector2::x())?, slope(Vector2::y())?]);
            Some((slope - spot.slope).norm_squared() < 0.3 * (slope.norm_squared() + spot.slope.norm_squared()))
        };
        let outcomes: Vec<_> = self.levels[0].iter().map(|spot| (spot.picture, agrees(spot) == Some(true))).collect();
        let share = |counts: &dyn Fn(Option<usize>) -> bool| {
            let counted = || outcomes.iter().filter(|(picture, _)| counts(*picture));
            let count = counted().count();
            (count >= PICTURE_SPOTS).then(|| counted().filter(|(_, agrees)| *agrees).count() as f32 / count as f32)
        };
        let agreement = share(&|_| true).unwrap_or(0.0);
        let last = outcomes.iter().filter_map(|(picture, _)| *picture).max().unwrap_or(0);
        let worst_picture = (0..=last).filter_map(|own| share(&|picture| picture == Some(own))).reduce(f32::min);
        let pixel_from_cell = *guess * Homography::from_matrix(warp.cast());
        Pose { pixel_from_cell, agreement, pictures_agreement: worst_picture.unwrap_or(agreement) }
    }
}

fn pyramid(image: &Image, pixel_from_cell: &Homography, window: Window) -> Result<Vec<Flat>> {
    let finest = Flat::of(image, pixel_from_cell, window)?.map(soft_log);
    Ok(std::iter::successors(Some(finest), |flat| (flat.window.per_cell > 2).then(|| flat.halved()))
        .map(|flat| flat.smoothed())
        .collect())
}

fn overall_light(image: &Image) -> Colour {
    const SAMPLES: usize = 2003;
    let samples = image.pixels().iter().step_by(image.pixels().len() / SAMPLES + 1);
    soft_log(median_colour(&samples.map(|pixel| Colour::from(pixel.map(f32::from)) / 255.0).collect::<Vec<_>>()))
}

/// On each side of `content`, the clearest line that runs its whole length.
fn board_edges(flat: &Flat, content: [Point2<f64>; 2]) -> [Point2<f64>; 2] {
    let (slopes, mut edges) = (flat.slopes(), content);
    for (axis, slopes) in slopes.iter().enumerate() {
        let position = |index: usize, axis: usize| flat.window.point((index, index))[axis];
        for (side, outwards) in [(0, -1.0), (1, 1.0)] {
            let lanes = slopes.axis_iter(ndarray::Axis(1 - axis)).enumerate();
            let beyond = lanes.filter(|(index, _)| (position(*index, axis) - content[side][axis]) * outwards > 0.0);
            let is_alongside =
                |index: usize| (content[0][1 - axis]..content[1][1 - axis]).contains(&position(index, 1 - axis));
            let clarity = beyond.map(|(index, lane)| {
                let alongside = lane.indexed_iter().filter(|(index, _)| is_alongside(*index));
                (quantile(alongside.map(|(_, slope)| slope.norm()), 0.3), position(index, axis))
            });
            edges[side][axis] = clarity.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(content[side][axis], |best| best.1);
        }
    }
    edges
}

/// Up to [`MOST_SPOTS`], spread over the steepest part of the print. At the coarsest level all of it counts.
fn steepest_spots(
    flat: &Flat,
    is_print: impl Fn(Point2<f64>) -> bool,
    picture_at: impl Fn(Point2<f64>) -> Option<usize>,
) -> Vec<Spot> {
    let ([right, down], steepness) = (flat.slopes(), flat.steepness());
    let mut print: Vec<(usize, usize)> =
        ndarray::indices(flat.window.dim()).into_iter().filter(|index| is_print(flat.window.point(*index))).collect();
    let least = quantile(print.iter().map(|index| steepness[*index]), 1.0 - 2.0 / flat.window.per_cell as f32);
    print.retain(|index| steepness[*index] >= least);
    let spot = |&index: &(usize, usize)| {
        let (at, slope) = (flat.window.point(index), Matrix3x2::from_columns(&[right[index], down[index]]) / 2.0);
        Spot { at: at.cast(), colour: flat.colours[index], slope, picture: picture_at(at) }
    };
    print.iter().step_by(print.len() / MOST_SPOTS + 1).map(spot).collect()
}
