//! A board seen from straight above, with a whole number of pixels to a cell.

use std::ops::Range;

use nalgebra::{Matrix3, Point2, Vector2, Vector3};
use ndarray::Array2;
use opencv::core::{BORDER_REPLICATE, Mat, Scalar};
use opencv::imgproc;
use opencv::prelude::*;
use tableref_referee::ubongo::Cell;

use crate::numbers::quantile;
use crate::{Homography, Image, Result};

/// Blue, green and red, from 0 to 1.
pub type Colour = Vector3<f32>;
/// One number for each pixel of a [`Flat`].
pub type Map = Array2<f32>;

/// The most samples along one side of a flat pixel. More would only average noise.
const MOST_SAMPLES: f64 = 3.0;
/// Added before a logarithm, so that noise in black print stays small.
const DARK_FLOOR: f32 = 0.1;

/// On this scale, more or less light adds about the same to every channel.
pub fn soft_log(colour: Colour) -> Colour {
    colour.map(|value| (value + DARK_FLOOR).ln())
}

/// The median of each channel.
pub fn median_colour(colours: &[Colour]) -> Colour {
    Colour::from_fn(|channel, _| quantile(colours.iter().map(|colour| colour[channel]), 0.5))
}

/// A rectangle of whole cells, and how finely it is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub first: Cell,
    pub columns: i32,
    pub rows: i32,
    pub per_cell: i32,
}

impl Window {
    /// The smallest window that holds the rectangle between two points.
    pub fn over([low, high]: [Point2<f64>; 2], per_cell: i32) -> Self {
        let first = (low.x.floor() as i32, low.y.floor() as i32);
        Self { first, columns: high.x.ceil() as i32 - first.0, rows: high.y.ceil() as i32 - first.1, per_cell }
    }

    pub fn widened(self, cells: i32) -> Self {
        let first = (self.first.0 - cells, self.first.1 - cells);
        Self { first, columns: self.columns + 2 * cells, rows: self.rows + 2 * cells, ..self }
    }

    /// Rows and columns of pixels.
    pub fn dim(self) -> (usize, usize) {
        ((self.rows * self.per_cell) as usize, (self.columns * self.per_cell) as usize)
    }

    /// Where the middle of a pixel lies, in cells.
    pub fn point(self, (row, column): (usize, usize)) -> Point2<f64> {
        let along = |first: i32, index: usize| f64::from(first) + (index as f64 + 0.5) / f64::from(self.per_cell);
        Point2::new(along(self.first.0, column), along(self.first.1, row))
    }

    /// The column and row of a cell's top left pixel.
    pub fn corner(self, (x, y): Cell) -> (i32, i32) {
        ((x - self.first.0) * self.per_cell, (y - self.first.1) * self.per_cell)
    }

    pub fn cell_at(self, (row, column): (usize, usize)) -> Cell {
        (self.first.0 + column as i32 / self.per_cell, self.first.1 + row as i32 / self.per_cell)
    }
}

/// How many pixels long a cell is near `at`, on average over its two sides.
pub fn cell_pixels(pixel_from_cell: &Homography, at: Point2<f64>) -> f64 {
    let side = |step: Vector2<f64>| (pixel_from_cell.apply(at + step) - pixel_from_cell.apply(at)).norm();
    (side(Vector2::x()) + side(Vector2::y())) / 2.0
}

/// The colours in a window.
#[derive(Clone, Debug)]
pub struct Flat {
    pub window: Window,
    pub colours: Array2<Colour>,
}

impl Flat {
    /// Beyond the picture, its edge is repeated.
    pub fn of(image: &Image, pixel_from_cell: &Homography, window: Window) -> Result<Self> {
        let (rows, columns) = window.dim();
        let shrink = cell_pixels(pixel_from_cell, window.point((rows / 2, columns / 2))) / f64::from(window.per_cell);
        let samples = (shrink.round().min(MOST_SAMPLES) as usize).max(1);
        let fine = Window { per_cell: window.per_cell * samples as i32, ..window };
        let (step, origin) = (1.0 / f64::from(fine.per_cell), fine.point((0, 0)));
        let from_fine =
            pixel_from_cell.matrix() * Matrix3::new(step, 0.0, origin.x, 0.0, step, origin.y, 0.0, 0.0, 1.0);
        let matrix = Mat::from_slice_2d(&[0, 1, 2].map(|row| [0, 1, 2].map(|column| from_fine[(row, column)])))?;
        let mut warped = Image::new(columns * samples, rows * samples);
        let (size, flags) = (warped.mat()?.size()?, imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP);
        let black = Scalar::default();
        imgproc::warp_perspective(
            &image.mat()?,
            &mut warped.mat_mut()?,
            &matrix,
            size,
            flags,
            BORDER_REPLICATE,
            black,
        )?;
        let small = if samples > 1 { warped.resized(columns, rows)? } else { warped };
        let pixels = small.pixels();
        let colour =
            |(row, column): (usize, usize)| Colour::from(pixels[row * columns + column].map(f32::from)) / 255.0;
        Ok(Self { window, colours: Array2::from_shape_fn((rows, columns), colour) })
    }

    pub fn map(&self, change: impl Fn(Colour) -> Colour) -> Self {
        Self { window: self.window, colours: self.colours.mapv(change) }
    }

    /// With half as many pixels along a cell.
    pub fn halved(&self) -> Self {
        let window = Window { per_cell: self.window.per_cell / 2, ..self.window };
        let mean = |(row, column): (usize, usize)| {
            let four = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(y, x)| self.colours[(2 * row + y, 2 * column + x)]);
            four.iter().sum::<Colour>() / 4.0
        };
        Self { window, colours: Array2::from_shape_fn(window.dim(), mean) }
    }

    /// Each pixel averaged with its neighbours, by weights 1 2 1 both ways.
    pub fn smoothed(&self) -> Self {
        let pass = |colours: &Array2<Colour>, axis| {
            with_neighbours(colours, axis, |before, here, after| (before + here + here + after) / 4.0)
        };
        Self { window: self.window, colours: pass(&pass(&self.colours, 0), 1) }
    }

    /// The change over two pixels, to the right and downwards.
    pub fn slopes(&self) -> [Array2<Colour>; 2] {
        [1, 0].map(|axis| with_neighbours(&self.colours, axis, |before, _, after| after - before))
    }

    /// The length of [`Self::slopes`].
    pub fn steepness(&self) -> Map {
        let [right, down] = self.slopes();
        ndarray::Zip::from(&right).and(&down).map_collect(|a, b| (a.norm_squared() + b.norm_squared()).sqrt())
    }

    /// The colour at a point given in cells, if the window holds it.
    pub fn sample(&self, at: Point2<f32>) -> Option<Colour> {
        let along = |value: f32, first: i32| (value - first as f32) * self.window.per_cell as f32 - 0.5;
        let (x, y) = (along(at.x, self.window.first.0), along(at.y, self.window.first.1));
        let (rows, columns) = self.colours.dim();
        (x >= 0.0 && y >= 0.0 && x < (columns - 1) as f32 && y < (rows - 1) as f32).then(|| {
            let (row, column) = (y as usize, x as usize);
            let across = |row| self.colours[(row, column)].lerp(&self.colours[(row, column + 1)], x - column as f32);
            across(row).lerp(&across(row + 1), y - row as f32)
        })
    }
}

fn with_neighbours(
    colours: &Array2<Colour>,
    axis: usize,
    mix: impl Fn(Colour, Colour, Colour) -> Colour,
) -> Array2<Colour> {
    let (rows, columns) = colours.dim();
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        let (before, after) = match axis {
            0 => ((row.saturating_sub(1), column), ((row + 1).min(rows - 1), column)),
            _ => ((row, column.saturating_sub(1)), (row, (column + 1).min(columns - 1))),
        };
        mix(colours[before], colours[(row, column)], colours[after])
    })
}

/// For the debug stages.
pub fn picture(colours: &Array2<Colour>) -> Image {
    let mut image = Image::new(colours.ncols(), colours.nrows());
    for (pixel, colour) in image.pixels_mut().iter_mut().zip(colours) {
        *pixel = colour.map(|value| (value * 255.0) as u8).into();
    }
    image
}

/// The mean of any rectangle of a [`Map`], in constant time.
pub struct Means(Map);

impl Means {
    pub fn of(map: &Map) -> Self {
        let mut sums = Map::zeros((map.nrows() + 1, map.ncols() + 1));
        for (row, values) in map.rows().into_iter().enumerate() {
            let mut run = 0.0;
            for (column, value) in values.iter().enumerate() {
                run += value;
                sums[(row + 1, column + 1)] = sums[(row, column + 1)] + run;
            }
        }
        Self(sums)
    }

    /// Pixels beyond the map are left out.
    pub fn over(&self, columns: Range<i32>, rows: Range<i32>) -> f32 {
        let [left, right] = [columns.start, columns.end].map(|x| (x.max(0) as usize).min(self.0.ncols() - 1));
        let [top, bottom] = [rows.start, rows.end].map(|y| (y.max(0) as usize).min(self.0.nrows() - 1));
        let sum = self.0[(bottom, right)] - self.0[(bottom, left)] - self.0[(top, right)] + self.0[(top, left)];
        sum / ((right - left) * (bottom - top)).max(1) as f32
    }

    /// The square that reaches `reach` pixels each way.
    pub fn around(&self, (row, column): (usize, usize), reach: i32) -> f32 {
        let span = |middle: usize| middle as i32 - reach..middle as i32 + reach + 1;
        self.over(span(column), span(row))
    }
}
