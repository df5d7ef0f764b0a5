//! The print around an area, seen from straight above, and the small polyominoes in it.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::Shape;

use super::PicturedTile;
use super::blobs::{Blob, Bounds};
use super::fit::Fit;
use super::grid;
use super::lattice::Lattice;
use super::look::{Look, hush};
use super::patch::Patch;
use super::raster::{self, Colour, difference};
use crate::boxes::corners;
use crate::ubongo::cells::extent;
use crate::{Homography, Image, Result, draw};

/// Pixels for each cell of the area. The smallest pictured cell then has five.
const CELL: f32 = 24.0;
/// Cells beyond the area within which tiles are pictured.
const REACH: f32 = 5.5;
/// The smallest pictured cell that is tried, over the area's cell.
const LEAST_SCALE: f32 = 0.17;
/// From each size of pictured cell to the next: the ends of a long tile move by a tenth of a cell.
const SCALE_STEP: f32 = 1.05;
/// The largest is then 0.58, well below a loose tile's 1.
pub(super) const SCALES: usize = 26;
/// Colours that are tried as the ground on which tiles are pictured.
pub(super) const MOST_GROUNDS: usize = 6;
/// Pixels by which the bounds of a blob may move, in all, without its being read again.
const SAME_BLOB: usize = 1;
/// Blobs that are read on each ground, at most. An original board has about 120.
const MOST_BLOBS: usize = 400;
/// [`Fit::quality`] below which a reading is dropped.
const LEAST_QUALITY: f32 = 0.25;
/// The same, as a share of the blob's best quality at any scale.
const LEAST_RELATIVE_QUALITY: f32 = 0.72;

/// One reading of one blob.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub fit: Fit,
    /// See [`Fit::tile`].
    pub tile: u64,
    /// Index of its size of cell.
    pub scale: usize,
    /// Its least and greatest x and y, in the area's cells.
    pub bounds: [Point2<f64>; 2],
    pub ground: Colour,
    pub contrast: f32,
    pub clearance: f32,
}

impl Mark {
    /// Whether `other` lies within its bounds, give or take half a cell.
    pub fn holds(&self, other: &Self) -> bool {
        let slack = Vector2::repeat(self.cell() / 2.0);
        self.bounds[0] - slack <= other.bounds[0] && other.bounds[1] <= self.bounds[1] + slack
    }

    /// The room between their bounds, in the area's cells. It is negative if they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        (self.bounds[0] - other.bounds[1]).sup(&(other.bounds[0] - self.bounds[1])).max()
    }

    /// The side of one of its cells, in the area's cells.
    pub fn cell(&self) -> f64 {
        f64::from(self.fit.cell / CELL)
    }
}

pub(super) struct Surroundings<'a> {
    photo: &'a Image,
    lattice: &'a Lattice,
    flat: Image,
    pub marks: Vec<Mark>,
}

fn cell_from_flat([x, y]: [f32; 2]) -> Point2<f64> {
    Point2::new(x, y).map(|at| f64::from(at / CELL - REACH))
}

impl<'a> Surroundings<'a> {
    pub fn new(photo: &'a Image, lattice: &'a Lattice) -> Result<Self> {
        let size =
            [lattice.shape.width(), lattice.shape.height()].map(|cells| ((cells as f32 + 2.0 * REACH) * CELL) as usize);
        let cell_from_pixel = Homography::scaling(f64::from(1.0 / CELL), cell_from_flat([0.5; 2]).coords);
        let flat = raster::straighten(photo, lattice.pixel_from_cell * cell_from_pixel, size)?;
        Ok(Self { photo, lattice, flat, marks: Vec::new() })
    }

    pub fn area(&self) -> &Shape {
        &self.lattice.shape
    }

    fn is_in_photo(&self, cell: Point2<f64>) -> bool {
        raster::is_inside(self.photo, self.lattice.pixel_from_cell.apply(cell))
    }

    /// The colour at a point given in the area's cells.
    pub fn colour(&self, cell: Point2<f64>) -> Option<Colour> {
        let pixel = cell.map(|at| (at + f64::from(REACH)) * f64::from(CELL) - 0.5);
        raster::colour_at(&self.flat, pixel).filter(|_| self.is_in_photo(cell))
    }

    /// Whether the ground runs from one mark to the other, with no edge of a board across it.
    pub fn share_a_ground(&self, one: &Mark, other: &Mark) -> bool {
        /// Levels by which the ground may vary, and cells between its samples.
        const ALIKE: u8 = 30;
        const STEP: f64 = 0.08;
        let [from, to] = [one, other].map(|mark| mark.bounds[0].lerp(&mark.bounds[1], 0.5));
        let ahead = (to - from).normalize();
        let is_on_a_mark = |at: Point2<f64>| {
            [one, other].iter().any(|mark| {
                let slack = Vector2::repeat(2.0 * STEP);
                mark.bounds[0] - slack <= at && at <= mark.bounds[1] + slack
            })
        };
        let is_ground = |at: Point2<f64>| self.colour(at).is_some_and(|colour| difference(colour, one.ground) <= ALIKE);
        let is_crossed = |at: Point2<f64>| {
            !(-3..=3).any(|step| is_ground(at + Vector2::new(ahead.y, -ahead.x) * f64::from(step) * STEP))
        };
        let way = (0..((to - from).norm() / STEP) as i32).map(|step| from + ahead * f64::from(step) * STEP);
        !way.filter(|&at| !is_on_a_mark(at)).any(is_crossed)
    }

    /// The colours that tiles may be pictured on: those of flat stretches, the nearer to the area the sooner.
    pub fn grounds(&self) -> Vec<Colour> {
        const STRIDE: usize = 7;
        /// A panel fills about 3% of the surroundings.
        const LEAST_SHARE: f32 = 0.01;
        /// Levels by which a flat stretch may differ over two pixels.
        const FLAT: u8 = 16;
        let (width, pixels) = (self.flat.width(), self.flat.pixels());
        let [least, most] = extent(self.area());
        let mut samples = Vec::new();
        for y in (0..self.flat.height() - 2).step_by(STRIDE) {
            for x in (0..width - 2).step_by(STRIDE) {
                let (at, cell) = (y * width + x, cell_from_flat([x as f32, y as f32]));
                let beyond = (least - cell).sup(&(cell - most));
                let is_flat = [2, 2 * width].iter().all(|step| difference(pixels[at], pixels[at + step]) <= FLAT);
                if beyond.max() > 0.2 && beyond.min() < 1.5 && is_flat && self.is_in_photo(cell) {
                    samples.push((pixels[at], 1.0 / (1.0 + beyond.max() as f32)));
                }
            }
        }
        raster::common_colours(samples, MOST_GROUNDS, LEAST_SHARE)
    }

    /// Adds the readings of the blobs that one way of looking shows.
    pub fn look(&mut self, look: &Look) {
        let hushed = look.pattern.map(|samples| hush(&self.flat, samples));
        let view = hushed.as_ref().unwrap_or(&self.flat);
        let mut blobs = look.blobs(view);
        blobs.retain(|blob| self.may_be_a_picture(blob.bounds));
        // A patterned cloth has thousands of blobs, which must not crowd out those on the board.
        let off_centre =
            |blob: &Blob, axis: usize| (blob.bounds[0][axis] + blob.bounds[1][axis]).abs_diff(view.size()[axis]);
        blobs.sort_by_key(|blob| {
            (off_centre(blob, 0).pow(2) + off_centre(blob, 1).pow(2)).isqrt() / (4 * CELL as usize)
        });
        let mut seen: Vec<Blob> = Vec::new();
        for blob in blobs {
            if seen.len() < MOST_BLOBS
                && seen.iter().all(|other| blob.shift_from(other) > SAME_BLOB)
                && let Some(patch) = Patch::around(view, &blob, look)
            {
                self.marks.extend(marks_of(&patch));
                seen.push(blob);
            }
        }
    }

    fn may_be_a_picture(&self, blob: Bounds) -> bool {
        let [least, most] = blob.map(|end| cell_from_flat(end.map(|at| at as f32)));
        let (size, scale) = (most - least, f64::from(LEAST_SCALE));
        let beyond = (-most.coords).sup(&(least - extent(self.area())[1]));
        size.min() >= 0.8 * scale
            && (1.7 * scale..3.2).contains(&size.max())
            && beyond.max() > -0.2
            && beyond.min() < 2.5
            && corners([least, most]).iter().all(|&corner| self.is_in_photo(corner))
    }

    pub fn tile(&self, mark: &Mark) -> PicturedTile {
        let [blue, green, red] = mark.fit.colour(&self.flat);
        PicturedTile { shape: mark.fit.shape(), corner: mark.bounds[0], cell: mark.cell(), colour: [red, green, blue] }
    }

    /// Enlarged, with the outlines of `tiles`.
    pub fn picture<'t>(&self, tiles: impl Iterator<Item = &'t PicturedTile>) -> Result<Image> {
        const ZOOM: usize = 2;
        let mut picture = self.flat.resized(self.flat.width() * ZOOM, self.flat.height() * ZOOM)?;
        let cell = f64::from(CELL) * ZOOM as f64;
        let pixel_from_cell = Homography::scaling(cell, Vector2::repeat(f64::from(REACH) * cell - 0.5));
        let strokes: Vec<_> = tiles.flat_map(|tile| tile.lattice(pixel_from_cell).strokes()).collect();
        draw::lines(&mut picture, &strokes, draw::PLAIN)?;
        Ok(picture)
    }
}

/// The good readings of a patch, at every scale.
fn marks_of(patch: &Patch) -> Vec<Mark> {
    let cells =
        std::iter::successors(Some(CELL * LEAST_SCALE), |cell| Some(cell * SCALE_STEP)).take(SCALES).enumerate();
    let fits: Vec<(usize, Fit)> =
        cells.flat_map(|(scale, cell)| grid::fits(patch, cell).into_iter().map(move |fit| (scale, fit))).collect();
    let least = LEAST_QUALITY.max(LEAST_RELATIVE_QUALITY * fits.iter().map(|(_, fit)| fit.quality).fold(0.0, f32::max));
    let mark = |(scale, fit): (usize, Fit)| Mark {
        tile: fit.tile(),
        bounds: fit.bounds().map(cell_from_flat),
        fit,
        scale,
        ground: patch.ground,
        contrast: patch.contrast,
        clearance: patch.clearance,
    };
    fits.into_iter().filter(|(_, fit)| fit.quality >= least).map(mark).collect()
}
