//! The plain colours of a window, on a scale on which a change of light is a shift.

use std::sync::LazyLock;

use nalgebra::{Point2, Vector2, Vector3};
use ndarray::Array2;

use crate::numbers::quantile;
use crate::ubongo::view::cell_sides;
use crate::ubongo::window::Window;
use crate::{Homography, Image};

/// Blue, green and red, from 0 to 1.
pub type Colour = Vector3<f32>;

/// The most samples along one side of a pixel. More would only average noise.
const MAX_SAMPLES: f64 = 3.0;
/// Added before a logarithm, so that noise in black print stays small.
const DARK_FLOOR: f32 = 0.1;

/// [`soft_log`] in even steps from 0 to 1.
const LOG_STEPS: usize = 1020;
static SOFT_LOG: LazyLock<[f32; LOG_STEPS + 1]> =
    LazyLock::new(|| std::array::from_fn(|step| (step as f32 / LOG_STEPS as f32 + DARK_FLOOR).ln()));

/// On this scale, more or less light adds about the same to every channel.
pub fn soft_log(colour: Colour) -> Colour {
    colour.map(|value| (value + DARK_FLOOR).ln())
}

/// The median of each channel.
pub fn median_colour(colours: &[Colour]) -> Colour {
    Colour::from_fn(|channel, _| quantile(colours.iter().map(|colour| colour[channel]), 0.5))
}

/// The colours in a window.
#[derive(Clone, Debug)]
pub struct Rectified {
    pub window: Window,
    pub colours: Array2<Colour>,
}

impl Rectified {
    /// On the soft log scale. Beyond the picture, its edge is repeated.
    pub fn of(image: &Image, pixel_from_cell: &Homography, window: Window) -> Self {
        /// Places are in fixed point, since casting each sample's takes most of the time.
        const FRACTION_BITS: i32 = 8;
        let fixed = |pixels: f32| i64::from((pixels * (1 << FRACTION_BITS) as f32) as i32);
        let ([width, height], (rows, columns)) = (image.size(), window.dim());
        let shrink = cell_sides(pixel_from_cell, window.point((rows / 2, columns / 2)))[1] / f64::from(window.per_cell);
        let samples = shrink.ceil().clamp(1.0, MAX_SAMPLES) as usize;
        let (pixel_from_window, pixels) = (*pixel_from_cell * window.cell_from_pixel(), image.pixels());
        let (scale, to_step) = (&*SOFT_LOG, LOG_STEPS as f32 / (255 * samples * samples) as f32);
        let mut colours = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            // Steps change little along a row, and only spread the samples.
            let steps = pixel_from_window.steps_at(Point2::new(columns / 2, row).cast()).cast::<f32>() / samples as f32;
            let from_middle = |sample: usize| {
                Vector2::new(sample % samples, sample / samples).cast::<f32>().add_scalar((1.0 - samples as f32) / 2.0)
            };
            let spread: Vec<_> =
                (0..samples * samples).map(|sample| (steps * from_middle(sample)).add_scalar(0.5).map(fixed)).collect();
            colours.extend((0..columns).map(|column| {
                let centre = pixel_from_window.apply(Point2::new(column as f64, row as f64)).map(|at| fixed(at as f32));
                let mut sum = [0_u16; 3];
                for step in &spread {
                    let whole = |at: i64, side: usize| ((at >> FRACTION_BITS).max(0) as usize).min(side - 1);
                    let pixel = pixels[whole(centre.y + step.y, height) * width + whole(centre.x + step.x, width)];
                    sum = [sum[0] + u16::from(pixel[0]), sum[1] + u16::from(pixel[1]), sum[2] + u16::from(pixel[2])];
                }
                let level = |channel: usize| scale[(f32::from(sum[channel]) * to_step + 0.5) as u16 as usize];
                Colour::new(level(0), level(1), level(2))
            }));
        }
        Self { window, colours: Array2::from_shape_vec((rows, columns), colours).expect("that is its size") }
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
    pub fn gradients(&self) -> [Array2<Colour>; 2] {
        [1, 0].map(|axis| with_neighbours(&self.colours, axis, |before, _, after| after - before))
    }

    /// The length of [`Self::gradients`].
    pub fn steepness(&self) -> Array2<f32> {
        let [right, down] = self.gradients();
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
