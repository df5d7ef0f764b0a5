//! Slides the picture of a part, at each of its attitudes, over what is left to explain.

use multiversion::multiversion;
use nalgebra::{Point2, Point3, UnitQuaternion, Vector2, Vector3};
use ndarray::Array2;
use tableref_referee::uggtect::Pose;

use super::leftover::{DIRECTIONS, Leftover, MARGIN, UNIT, direction_of};
use super::piece::Piece;
use super::pinhole::NEAREST_MM;
use super::silhouette::Silhouette;

use super::{Fit, Pinhole};
use crate::uggtect::evidence::{Across, Raster};

/// Cells on the side of a tile, which is scored at once and shares one perspective.
const TILE: usize = 16;
/// Most tiles searched for one kind of part.
const MOST_TILES: usize = 14;
/// A tile is tried if a part over it could gain this much, and this share of the best tile's.
const LEAST_PROMISE: [f32; 2] = [14.0, 0.25];
/// A proposal needs this score. Refinement adds much to a faint part's.
const LEAST_SCORE: f32 = -10.0;
/// Pixels between a part and the rest of its monument, at most.
const NEAR_PIXELS: f64 = 20.0;
/// Proposals nearer than this many cells and radians are one.
const SAME_PROPOSAL: (f64, f64) = (2.5, 0.4);

/// Where parts are supposed to be until their depth is known: on an upright plane that faces the camera,
/// or on the table in front of it.
#[derive(Clone, Copy)]
pub struct Stage {
    pub camera: Pinhole,
    pub through: Point3<f64>,
    /// All parts are known to lie on the table.
    pub is_flat: bool,
    /// The share of a colour's gain that counts while proposing.
    pub colour_share: f32,
    /// The least and greatest pixel of what a part must come near to, if that is known.
    pub near: Option<[Vector2<f32>; 2]>,
}

impl Stage {
    pub fn upright(camera: Pinhole, through: Point3<f64>) -> Self {
        Self { camera, through, is_flat: false, colour_share: 1.0, near: None }
    }

    /// The best `count` rough pieces of one kind.
    pub fn propose(&self, fit: Fit, leftover: &Leftover, kind: usize, count: usize) -> Vec<Piece> {
        propose(fit, self, leftover, kind, (count, MOST_TILES))
    }

    /// The piece of this attitude whose centre shows at `pixel`.
    fn place(&self, fit: Fit, kind: usize, attitude: UnitQuaternion<f64>, pixel: Point2<f64>) -> Piece {
        let piece = Piece { kind, pose: Pose::from_parts(Vector3::zeros().into(), attitude) };
        let (eye, ray, usual) =
            (self.camera.eye(), self.camera.ray(pixel), self.camera.depth(&self.through).max(NEAREST_MM));
        // Leaning the plane back a little keeps it in sight from above.
        let facing = self.camera.forward().push(-0.25);
        let to_plane = ((self.through - eye).dot(&facing) / ray.dot(&facing)).clamp(0.6 * usual, 1.5 * usual);
        let to_table = (-piece.bottom(fit.kit) - eye.z) / ray.z;
        let depth = if self.is_flat && to_table > 0.0 {
            to_table
        } else if to_table > 0.6 * usual {
            to_plane.min(to_table)
        } else {
            to_plane
        };
        piece.shifted((eye + ray * depth).coords)
    }
}

/// Offsets into a [`Leftover`] to add and to take away.
struct Template {
    plus: Vec<isize>,
    minus: Vec<isize>,
}

/// The best `count` rough pieces of one kind, from the most promising `tiles`.
pub fn propose(
    fit: Fit,
    stage: &Stage,
    leftover: &Leftover,
    kind: usize,
    (count, tiles): (usize, usize),
) -> Vec<Piece> {
    let cell = leftover.cell as f64;
    let pixel_of = |x: usize, y: usize| Point2::new((x as f64 + 0.5) * cell - 0.5, (y as f64 + 0.5) * cell - 0.5);
    let radius =
        fit.kit.kinds[kind].part.size.max() / 2.0 * stage.camera.focal / stage.camera.depth(&stage.through) / cell;
    let mut found = Vec::new();
    let is_near = |x: usize, y: usize| {
        let (pixel, reach) = (pixel_of(x, y).coords.cast::<f32>(), (radius * cell + NEAR_PIXELS) as f32);
        stage.near.is_none_or(|[low, high]| (pixel - pixel.sup(&low).inf(&high)).norm() < reach)
    };
    for (left, top) in
        promising_tiles(leftover, is_near, radius as usize, tiles + 2 * fit.kit.kinds[kind].members.len())
    {
        let middle = pixel_of(left + TILE / 2, top + TILE / 2);
        for &attitude in &fit.kit.kinds[kind].attitudes {
            let template =
                Template::of(fit, &stage.camera, &stage.place(fit, kind, attitude, middle), middle, cell, leftover);
            let (score, x, y) = template.best_in_tile(leftover, left, top);
            if score >= LEAST_SCORE && is_near(x, y) {
                found.push((score, pixel_of(x, y), attitude));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<(f32, Point2<f64>, UnitQuaternion<f64>)> = Vec::new();
    for (score, pixel, attitude) in found {
        let near =
            |other: &&(f32, Point2<f64>, UnitQuaternion<f64>), cells: f64| (other.1 - pixel).norm() < cells * cell;
        let same = |other: &(f32, Point2<f64>, UnitQuaternion<f64>)| {
            near(&other, SAME_PROPOSAL.0) && fit.kit.kinds[kind].outline_turn(&other.2, &attitude) < SAME_PROPOSAL.1
        };
        // One spot must not take every place: the best may be a spare, or clutter.
        let crowded = stage.near.is_none()
            && kept.iter().filter(|other| near(other, radius)).count() * (fit.kit.kinds[kind].members.len() + 2)
                >= 2 * count.max(2);
        if kept.len() < count && !crowded && !kept.iter().any(same) {
            kept.push((score, pixel, attitude));
        }
    }
    kept.into_iter().map(|(_, pixel, attitude)| stage.place(fit, kind, attitude, pixel)).collect()
}

/// The top left cells of the tiles that are worth trying, for a part of `radius` cells.
fn promising_tiles(
    leftover: &Leftover,
    is_near: impl Fn(usize, usize) -> bool,
    radius: usize,
    most: usize,
) -> Vec<(usize, usize)> {
    const BLOCK: usize = 4;
    let blocks = leftover.promise.pooled(BLOCK, |sum: f32, promise| sum + promise);
    let (reach, each) = ((radius * 2 / 3).div_ceil(BLOCK), TILE / BLOCK);
    let around = |x: usize, y: usize| -> f32 {
        let columns = x.saturating_sub(reach)..(x + reach + 1).min(blocks.ncols());
        (y.saturating_sub(reach)..(y + reach + 1).min(blocks.nrows()))
            .map(|y| blocks.row_values(y)[columns.clone()].iter().sum::<f32>())
            .sum()
    };
    let best_around = Array2::from_shape_fn(
        (blocks.nrows().next_multiple_of(each), blocks.ncols().next_multiple_of(each)),
        |(y, x)| {
            if x < blocks.ncols() && y < blocks.nrows() && is_near(x * BLOCK, y * BLOCK) { around(x, y) } else { 0.0 }
        },
    );
    let best = best_around.pooled(each, f32::max);
    let mut tiles: Vec<_> = best.indexed_iter().map(|((y, x), &promise)| (promise, x * TILE, y * TILE)).collect();
    tiles.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = tiles.first().map_or(0.0, |best| best.0 * LEAST_PROMISE[1]).max(LEAST_PROMISE[0]);
    tiles.into_iter().take(most).filter(|tile| tile.0 >= least).map(|(_, x, y)| (x, y)).collect()
}

impl Template {
    fn of(fit: Fit, camera: &Pinhole, piece: &Piece, middle: Point2<f64>, cell: f64, leftover: &Leftover) -> Self {
        let (middle, cell) = (middle.coords.cast::<f32>(), cell as f32);
        let most = (MARGIN - TILE - 1) as f32;
        let cells = |pixels: f32| ((pixels / cell).clamp(-most, most) + 100.5) as isize - 100;
        let lines = piece.lines(fit.kit, camera);
        let silhouette = Silhouette::of(&lines);
        let mut template = Self { plus: Vec::with_capacity(160), minus: Vec::with_capacity(64) };
        for down in cells(silhouette.bounds[0].y - middle.y)..=cells(silhouette.bounds[1].y - middle.y) {
            let [left, right] = silhouette.span((middle.y + down as f32 * cell + 0.5) as i32);
            if left < right {
                template.minus.push(down * leftover.stride as isize + cells(left - middle.x + cell / 2.0));
                template.plus.push(down * leftover.stride as isize + cells(right - middle.x + cell / 2.0));
            }
        }
        // Short lines, as on a cylinder's rim, share points, so that each point stands for the same length.
        let mut owed = cell;
        for line in &lines {
            owed += line.length;
            let count = (owed / (2.0 * cell)) as usize;
            owed -= count as f32 * 2.0 * cell;
            if count > 0 {
                let plane =
                    (1 + (direction_of(Across::of(line.normal)) + 0.5) as usize % DIRECTIONS) * leftover.plane_length;
                template.plus.extend(line.points(line.length / count as f32).map(|(_, pixel, _)| {
                    plane as isize + cells(pixel.y - middle.y) * leftover.stride as isize + cells(pixel.x - middle.x)
                }));
            }
        }
        template
    }

    /// The best score in a tile, and its cell.
    fn best_in_tile(&self, leftover: &Leftover, left: usize, top: usize) -> (f32, usize, usize) {
        const ROWS: usize = 4;
        let mut best = (i16::MIN, 0, 0);
        for first in (top..top + TILE).step_by(ROWS) {
            let corner = ((first + MARGIN) * leftover.stride + left + MARGIN) as isize;
            let plus = sum_blocks::<ROWS>(leftover, corner, &self.plus);
            let minus = sum_blocks::<ROWS>(leftover, corner, &self.minus);
            for row in 0..ROWS {
                let scores: [i16; TILE] = std::array::from_fn(|x| plus[row][x].wrapping_sub(minus[row][x]));
                let most = scores.into_iter().fold(i16::MIN, i16::max);
                if most > best.0 {
                    best =
                        (most, left + scores.iter().position(|&score| score == most).unwrap_or_default(), first + row);
                }
            }
        }
        (f32::from(best.0) / UNIT, best.1, best.2)
    }
}

/// The innermost loop of the search. Its fixed sizes let the sums stay in vector registers.
#[multiversion(targets("x86_64+avx2"))]
fn sum_blocks<const ROWS: usize>(leftover: &Leftover, corner: isize, offsets: &[isize]) -> [[i16; TILE]; ROWS] {
    let mut sums = [[0i16; TILE]; ROWS];
    for offset in offsets {
        let block = &leftover.values[(corner + offset) as usize..][..(ROWS - 1) * leftover.stride + TILE];
        for (row, sums) in sums.iter_mut().enumerate() {
            for (sum, value) in sums.iter_mut().zip(&block[row * leftover.stride..][..TILE]) {
                *sum = sum.wrapping_add(*value);
            }
        }
    }
    sums
}
