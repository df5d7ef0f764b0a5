//! Finds a remembered board again, by the print around its area.
//!
//! This is inverse compositional Lucas-Kanade on a homography, coarse to fine. Its weights are robust, so hands
//! and loose tiles on the print drop out.

use std::collections::BTreeMap;

use nalgebra::{Matrix2, Matrix3, Matrix3x2, Point2, Rotation2, SMatrix, SVector, Vector2};

use super::colours::{Colour, Rectified, median_colour, soft_log};
use crate::boxes::{Bounds, corners, holds};
use crate::numbers::quantile;
use crate::ubongo::cells::is_near;
use crate::ubongo::segmentation::{COVER_SCALE, Class, Patch};
use crate::ubongo::view::cell_sides;
use crate::ubongo::window::Window;
use crate::ubongo::{Board, PicturedTile};
use crate::{Homography, Image, Result};

/// Pixels to a cell at the finest level. It places a board to about a fiftieth of a cell.
const PER_CELL: i32 = 8;
const LEVELS: usize = 3;
const MAX_SPOTS: usize = 900;
/// Pixels along a block, in which the light is taken to be even.
const BLOCK: usize = 14;
/// A change of colour over two pixels that is more than noise, and one beyond which an edge gains no more say. A bold
/// tablecloth must not outvote faint print.
const MIN_STEEPNESS: f32 = 0.07;
const BOLD: f32 = 0.2;
const MAX_STEPS: usize = 14;
/// A step shorter than this many pixels ends a level.
const SETTLED: f32 = 0.03;
/// Cells around the area that loose tiles may cover.
const TILE_REACH: f64 = 0.4;
/// Cells that stand for a length of 1 in the equations, which keeps them well scaled.
const RADIUS: f32 = 5.0;
/// Holds shear, scale and perspective where little print is in view: a share of the weight on sliding, at the
/// finest level. It is [`STIFFENING`] times more at each coarser one.
const STIFFNESS: f32 = 0.002;
const STIFFENING: f32 = 8.0;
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
const SURE_AGREEMENT: f32 = 0.8;
const MIN_AGREEMENT: f32 = 0.4;
/// The same for each pictured tile. Two boards may differ in only one.
const SAME_PICTURES: f32 = 0.6;
/// A pictured tile with fewer spots has no say.
const PICTURE_SPOTS: usize = 6;

/// A point of the print.
struct Spot {
    at: Point2<f32>,
    colour: Colour,
    /// Change of colour for a step of one pixel, right and down.
    gradient: Matrix3x2<f32>,
    /// The pictured tile that it is part of.
    picture: Option<usize>,
}

/// Where a board lies in a picture.
#[derive(Clone, Debug)]
pub struct Pose {
    pub pixel_from_cell: Homography,
    /// The share of the print's edges that are seen again.
    agreement: f32,
    /// The pictured tiles that are not. They tell one board of a set from another.
    unlike: Vec<usize>,
    /// The share by which the board is stretched or sheared from the guess, at most.
    bending: f32,
}

impl Pose {
    pub fn is_found(&self) -> bool {
        self.agreement >= MIN_AGREEMENT
    }

    pub fn is_sure(&self) -> bool {
        self.agreement >= SURE_AGREEMENT
    }

    /// Whether it is this very board, and not another with the same artwork.
    pub fn is_same_board(&self) -> bool {
        self.is_found() && self.unlike.is_empty()
    }

    pub fn or_better(self, other: Self) -> Self {
        if (other.is_same_board(), other.agreement) > (self.is_same_board(), self.agreement) { other } else { self }
    }
}

/// The print of one board.
pub struct Print {
    /// The board's edges, and the box around each picture, in cells.
    bounds: Bounds,
    pictures: Vec<Bounds>,
    /// Finest first.
    levels: Vec<Vec<Spot>>,
    /// The whole picture's colour, to guess how the light has changed.
    light: Colour,
}

impl Print {
    pub fn of(image: &Image, board: &Board) -> Self {
        let (area, bounds) = (&board.puzzle.area, board.card);
        let pictures: Vec<Bounds> = board.pictured.iter().flatten().map(PicturedTile::bounds).collect();
        let spots = |level: &Rectified| {
            let pixel = 1.0 / f64::from(level.window.per_cell);
            let is_print = |at: Point2<f64>| {
                let is_hidden = board.under_hand.contains(&(at.x.floor() as i32, at.y.floor() as i32));
                holds(&bounds, at, pixel) && !is_near(area, at, TILE_REACH + pixel / 2.0) && !is_hidden
            };
            steepest_spots(level, is_print, |at| pictures.iter().position(|picture| holds(picture, at, pixel)))
        };
        let levels = pyramid(image, &board.pixel_from_cell, bounds).iter().map(spots).collect();
        Self { bounds, pictures, levels, light: overall_light(image) }
    }

    /// For a print that was taken from a part of the picture that `whole` was.
    pub fn take_light_of(&mut self, whole: &Self) {
        self.light = whole.light;
    }

    /// The pose near `guess`, which may be off by about half a cell.
    pub fn follow(&self, image: &Image, guess: &Homography) -> Pose {
        let _stage = tracing::debug_span!("follow print").entered();
        let levels_seen = pyramid(image, guess, self.bounds);
        let refined = |levels: usize| {
            let finer = |warp, level: usize| self.refine(&self.levels[level], &levels_seen[level], warp);
            self.pose(&levels_seen[0], guess, (0..levels).rev().fold(Matrix3::identity(), finer))
        };
        let near = refined(1);
        if near.is_sure() { near } else { near.or_better(refined(LEVELS)) }
    }

    /// The pose to which following leads if it is repeated. One round is held near its guess, and a camera that
    /// was moved needs several.
    pub fn settle(&self, image: &Image, mut pose: Pose) -> Pose {
        const MAX_ROUNDS: usize = 4;
        /// The [`Pose::bending`] that noise gives.
        const STILL: f32 = 0.012;
        let _stage = tracing::debug_span!("settle print").entered();
        for _ in 0..MAX_ROUNDS {
            if pose.bending < STILL || !pose.is_found() {
                break;
            }
            let next = self.follow(image, &pose.pixel_from_cell);
            if next.agreement < pose.agreement {
                break;
            }
            pose = next;
        }
        pose
    }

    /// Whether the print is there, and each picture that is not seen again has a hand or a tile on it.
    pub fn may_be_hidden(&self, image: &Image, pose: &Pose) -> Result<bool> {
        /// The share of a picture's box that is enough to make it unlike itself.
        const COVERED: f32 = 0.12;
        if !pose.is_found() {
            return Ok(false);
        }
        let patch = Patch::of(image, &pose.pixel_from_cell, Window::over(self.bounds, COVER_SCALE).widened(1))?;
        Ok(pose.unlike.iter().all(|picture| {
            let points = ndarray::indices(patch.window.dim()).into_iter().map(|index| patch.window.point(index));
            let within = points.filter(|at| holds(&self.pictures[*picture], *at, 0.1));
            let covers: Vec<f32> = within.map(|at| patch.at(Class::Hand, at) + patch.at(Class::Tile, at)).collect();
            covers.iter().sum::<f32>() > COVERED * covers.len() as f32
        }))
    }

    /// The pose after the board was slid and turned on the table by some cells.
    pub fn search(&self, image: &Image, guess: &Homography) -> Pose {
        let _stage = tracing::debug_span!("search print").entered();
        let window = Window::over(self.bounds, PER_CELL / 2).widened(SEARCH_CELLS + 2);
        let patch = Rectified::of(image, guess, window).halved().smoothed();
        let (spots, relight) = (&self.levels[LEVELS - 1], overall_light(image) - self.light);
        let (per_cell, centre) = (patch.window.per_cell, self.centre());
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
                    let seen = patch.colours.get((top + row, left + column));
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

    /// Improves `warp`, which takes the remembered board's cells to `patch`'s.
    fn refine(&self, spots: &[Spot], patch: &Rectified, mut warp: Matrix3<f32>) -> Matrix3<f32> {
        let (centre, pixels) = (self.centre(), RADIUS * patch.window.per_cell as f32);
        let cell_from_unit = Matrix3::new_scaling(RADIUS).append_translation(&centre.coords);
        let unit_from_cell = Matrix3::new_translation(&-centre.coords).append_scaling(1.0 / RADIUS);
        let mut moved = SVector::<f32, 8>::zeros();
        for _ in 0..MAX_STEPS {
            let difference = |spot: &Spot| Some(patch.sample(warp.transform_point(&spot.at))? - spot.colour);
            let (seen, differences): (Vec<&Spot>, Vec<Colour>) =
                spots.iter().filter_map(|spot| Some((spot, difference(spot)?))).unzip();
            let errors = less_local_light(&seen, &differences, patch.window.per_cell);
            let scale = quantile(errors.iter().map(Colour::norm_squared), 0.4).max(NOISE.powi(2)) * 3.0;
            let (mut normal, mut pull) = (SMatrix::<f32, 8, 8>::zeros(), SVector::<f32, 8>::zeros());
            for (spot, error) in seen.iter().zip(errors) {
                let unit = (spot.at - centre) / RADIUS;
                let weight = (1.0 + error.norm_squared() / scale).powi(-2)
                    / (1.0 + 4.0 * spot.gradient.norm_squared() / (BOLD * BOLD));
                let (x, y) = (unit.x, unit.y);
                let motion = SMatrix::<f32, 8, 2>::from([
                    [1.0, 0.0, -y, x, 0.0, y, -x * x, -x * y],
                    [0.0, 1.0, x, 0.0, y, x, -x * y, -y * y],
                ]);
                let texture: Matrix2<f32> = spot.gradient.tr_mul(&spot.gradient) * weight;
                normal += motion * texture * motion.transpose();
                pull += motion * (spot.gradient.tr_mul(&error) * weight);
            }
            let stiffness = STIFFNESS
                * STIFFENING.powi((PER_CELL / patch.window.per_cell).ilog2() as i32)
                * (normal[(0, 0)] + normal[(1, 1)]);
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

    fn pose(&self, patch: &Rectified, guess: &Homography, warp: Matrix3<f32>) -> Pose {
        let pixel = 1.0 / PER_CELL as f32;
        let agrees = |spot: &Spot| {
            let seen = |step: Vector2<f32>| patch.sample(warp.transform_point(&(spot.at + step * pixel)));
            let gradient = |step: Vector2<f32>| Some((seen(step)? - seen(-step)?) / 2.0);
            let gradient = Matrix3x2::from_columns(&[gradient(Vector2::x())?, gradient(Vector2::y())?]);
            Some(
                (gradient - spot.gradient).norm_squared()
                    < 0.3 * (gradient.norm_squared() + spot.gradient.norm_squared()),
            )
        };
        let outcomes: Vec<_> = self.levels[0].iter().map(|spot| (spot.picture, agrees(spot) == Some(true))).collect();
        let share = |counts: &dyn Fn(Option<usize>) -> bool| {
            let counted = || outcomes.iter().filter(|(picture, _)| counts(*picture));
            let count = counted().count();
            (count >= PICTURE_SPOTS).then(|| counted().filter(|(_, agrees)| *agrees).count() as f32 / count as f32)
        };
        let agreement = share(&|_| true).unwrap_or(0.0);
        let is_unlike =
            |own: &usize| share(&|picture| picture == Some(*own)).is_some_and(|share| share < SAME_PICTURES);
        let unlike = (0..self.pictures.len()).filter(is_unlike).collect();
        let warp = Homography::from_matrix(warp.cast());
        let sides = corners(self.bounds).into_iter().flat_map(|corner| cell_sides(&warp, corner));
        let bending = sides.map(|side| (side - 1.0).abs()).fold(0.0, f64::max) as f32;
        Pose { pixel_from_cell: *guess * warp, agreement, unlike, bending }
    }
}

/// Takes from each difference that of the spots around it, so that a shadow's edge does not pull the board along.
fn less_local_light(spots: &[&Spot], differences: &[Colour], per_cell: i32) -> Vec<Colour> {
    /// The spots that it takes to measure the light.
    const MIN_SPOTS: usize = 8;
    let block = |spot: &Spot| <[i32; 2]>::from(spot.at.map(|at| (at * per_cell as f32 / BLOCK as f32).floor() as i32));
    let mut blocks: BTreeMap<_, Vec<Colour>> = BTreeMap::new();
    spots
        .iter()
        .zip(differences)
        .for_each(|(spot, difference)| blocks.entry(block(spot)).or_default().push(*difference));
    let overall = median_colour(differences);
    let light = |within: &Vec<Colour>| if within.len() < MIN_SPOTS { overall } else { median_colour(within) };
    let lights: BTreeMap<_, _> = blocks.iter().map(|(block, within)| (block, light(within))).collect();
    spots.iter().zip(differences).map(|(spot, difference)| difference - lights[&block(spot)]).collect()
}

fn pyramid(image: &Image, pixel_from_cell: &Homography, bounds: Bounds) -> Vec<Rectified> {
    let finest = Rectified::of(image, pixel_from_cell, Window::over(bounds, PER_CELL).widened(1));
    let levels = std::iter::successors(Some(finest), |level| Some(level.halved()));
    levels.take(LEVELS).map(|level| level.smoothed()).collect()
}

fn overall_light(image: &Image) -> Colour {
    const SAMPLES: usize = 2003;
    let samples = image.pixels().iter().step_by(image.pixels().len() / SAMPLES + 1);
    soft_log(median_colour(&samples.map(|pixel| Colour::from(pixel.map(f32::from)) / 255.0).collect::<Vec<_>>()))
}

/// Up to [`MAX_SPOTS`] of the steepest in each block of the print. At the coarsest level all of it counts.
fn steepest_spots(
    patch: &Rectified,
    is_print: impl Fn(Point2<f64>) -> bool,
    picture_at: impl Fn(Point2<f64>) -> Option<usize>,
) -> Vec<Spot> {
    let ([right, down], steepness) = (patch.gradients(), patch.steepness());
    let (rows, columns) = patch.window.dim();
    let steepest_in = |(row, column): (usize, usize)| {
        let along = |block: usize, end: usize| block * BLOCK..end.min((block + 1) * BLOCK);
        let block = along(row, rows).flat_map(|y| along(column, columns).map(move |x| (y, x)));
        let mut print: Vec<_> =
            block.filter(|index| is_print(patch.window.point(*index))).map(|index| (steepness[index], index)).collect();
        print.sort_by(|a, b| b.0.total_cmp(&a.0));
        print.truncate(2 * print.len() / patch.window.per_cell as usize);
        print.into_iter().map(|(_, index)| index)
    };
    let print: Vec<_> = ndarray::indices((rows.div_ceil(BLOCK), columns.div_ceil(BLOCK)))
        .into_iter()
        .flat_map(steepest_in)
        .filter(|index| patch.window.per_cell < PER_CELL || steepness[*index] > MIN_STEEPNESS)
        .collect();
    let spot = |&index: &(usize, usize)| {
        let (at, gradient) = (patch.window.point(index), Matrix3x2::from_columns(&[right[index], down[index]]) / 2.0);
        Spot { at: at.cast(), colour: patch.colours[index], gradient, picture: picture_at(at) }
    };
    print.iter().step_by(print.len() / MAX_SPOTS + 1).map(spot).collect()
}
