//! The print around an area, seen from straight above, and the small polyominoes in it.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::Shape;

use super::PicturedTile;
use super::lattice::{Lattice, extent};
use super::patch::{Fit, Patch};
use super::raster::{self, Colour, Levels, difference};
use crate::{Homography, Image, Result, draw};

/// Pixels for each cell of the area. The smallest pictured cell then has five.
const CELL: f32 = 24.0;
/// Cells beyond the area within which tiles are pictured.
const REACH: f32 = 5.5;
/// The smallest pictured cell that is tried, over the area's cell.
const LEAST_SCALE: f32 = 0.17;
/// From each size of pictured cell to the next: the ends of a long tile move by a tenth of a cell.
const SCALE_STEP: f32 = 1.05;
/// The largest is then 0.63, well below a loose tile's 1.
pub(super) const SCALES: usize = 28;
/// Colours that are tried as the ground on which tiles are pictured.
const MOST_GROUNDS: usize = 7;
/// Differences from the ground at which blobs are traced.
const LEVELS: [u8; 6] = [13, 20, 30, 45, 68, 102];
/// Blobs that are read on each ground, at most. An original board has about 120.
const MOST_BLOBS: usize = 400;
/// [`Fit::quality`] below which a reading is dropped.
const LEAST_QUALITY: f32 = 0.2;
/// The same, as a share of the blob's best quality at any scale.
const LEAST_RELATIVE_QUALITY: f32 = 0.62;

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
}

impl Mark {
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
    /// The boxes of the blobs read so far.
    seen: Vec<[[usize; 2]; 2]>,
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
        Ok(Self { photo, lattice, flat, marks: Vec::new(), seen: Vec::new() })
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

    /// The colours that tiles may be pictured on: those of flat stretches, the nearer to the area the sooner.
    pub fn grounds(&self) -> Vec<Colour> {
        const STRIDE: usize = 7;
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
        raster::common_colours(samples, MOST_GROUNDS)
    }

    /// Adds the readings of the blobs that stand on `ground`.
    pub fn look_on(&mut self, ground: Colour) -> Result<()> {
        let levels = Levels::of(&self.flat, |colour| difference(colour, ground));
        let mut budget = MOST_BLOBS;
        for level in LEVELS {
            for outline in levels.outlines(level, (4.0 * LEAST_SCALE * CELL) as usize)? {
                let [least, most] = raster::bounds(outline);
                let blob = [least, most + Vector2::repeat(1.0)].map(|end| [end.x as usize, end.y as usize]);
                if budget > 0
                    && self.may_be_a_picture(blob)
                    && let Some(patch) = Patch::new(&self.flat, blob, ground, level)
                {
                    budget -= 1;
                    self.seen.push(blob);
                    self.read(&patch);
                }
            }
        }
        Ok(())
    }

    fn may_be_a_picture(&self, blob: [[usize; 2]; 2]) -> bool {
        let [least, most] = blob.map(|end| cell_from_flat(end.map(|at| at as f32)));
        let (size, scale) = (most - least, f64::from(LEAST_SCALE));
        let beyond = (-most.coords).sup(&(least - extent(self.area())[1]));
        let is_seen = |other: &[[usize; 2]; 2]| {
            blob.as_flattened().iter().zip(other.as_flattened()).map(|(a, b)| a.abs_diff(*b)).sum::<usize>() <= 2
        };
        size.min() >= 0.8 * scale
            && (1.7 * scale..3.2).contains(&size.max())
            && beyond.max() > -0.2
            && beyond.min() < 2.5
            && raster::corners([least, most]).iter().all(|&corner| self.is_in_photo(corner))
            && !self.seen.iter().any(is_seen)
    }

    fn read(&mut self, patch: &Patch) {
        let at_scale = |scale: usize| {
            patch.fits(CELL * LEAST_SCALE * SCALE_STEP.powi(scale as i32)).into_iter().map(move |fit| (scale, fit))
        };
        let fits: Vec<(usize, Fit)> = (0..SCALES).flat_map(at_scale).collect();
        let best = fits.iter().map(|(_, fit)| fit.quality).fold(0.0, f32::max);
        let good = fits.into_iter().filter(|(_, fit)| fit.quality >= LEAST_QUALITY.max(LEAST_RELATIVE_QUALITY * best));
        self.marks.extend(good.map(|(scale, fit)| {
            let bounds = fit.bounds().map(cell_from_flat);
            Mark { tile: fit.tile(), fit, scale, bounds, ground: patch.ground, contrast: patch.contrast }
        }));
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
