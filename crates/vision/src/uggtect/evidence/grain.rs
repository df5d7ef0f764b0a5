//! The table's own pattern. Wood grain and checks change along one axis of colour and run in few
//! directions, so an edge that does either differently stands out even when it is faint.

use std::f32::consts::TAU;

use nalgebra::{Matrix3, Vector3};
use ndarray::Array2;

use super::backdrop::rim;
use super::edges::Across;
use super::raster::Raster;
use crate::numbers::{quantile, ramp};

/// Grey levels a pixel, at mid brightness, at which an edge is half believed.
const FAINT_EDGE: f32 = 2.8;
/// Shadows and grain change brightness most, so a change of colour counts this much more.
const COLOUR_WEIGHT: f32 = 1.5;
const SAMPLES: usize = 6000;
/// Stretches of the rim that are measured apart.
const SIDES: usize = 8;
const DIRECTIONS: usize = 16;
/// Share of the table's pixels that may have an edge in about one direction that is more than half believed.
const CHANCE_EDGES: f32 = 0.025;
/// Cells on a side of the table that gives an edge's direction without an arc tangent.
const LOOKUP: usize = 16;

pub struct Grain {
    /// For each direction, how strong the table's edges are, in units of `noise`.
    strengths: [[f32; LOOKUP]; LOOKUP],
    /// The mean of `presence` over the table.
    usual_presence: f32,
    /// From 0 for a plain table to 1 for a boldly patterned one.
    boldness: f32,
    /// The strength at which an edge is half believed: that of the table's edges in any colour and direction.
    pub noise: f32,
}

/// Brightness and two opponent colours.
fn opponent([blue, green, red]: [f32; 3]) -> Vector3<f32> {
    let colour = COLOUR_WEIGHT / 2.0;
    Vector3::new(0.2 * blue + 0.5 * green + 0.3 * red, colour * (red - green), colour * (blue - (red + green) / 2.0))
}

/// The same edge has less contrast in the dark.
fn exposure(pixel: [u8; 3]) -> f32 {
    200.0 / (f32::from(pixel[1].max(pixel[2])) + 80.0)
}

/// The Sobel gradient at the middle of three rows, as its squared size in its doubled direction.
fn tensor([above, level, below]: [[f32; 3]; 3], exposure: f32) -> Across {
    let dx = (above[2] - above[0] + 2.0 * (level[2] - level[0]) + below[2] - below[0]) * exposure / 8.0;
    let dy = (below[0] - above[0] + 2.0 * (below[1] - above[1]) + below[2] - above[2]) * exposure / 8.0;
    Across([dx * dx - dy * dy, 2.0 * dx * dy])
}

/// Fills `tensors` for row `y` of a channel, less its first and last pixel.
pub fn gradient_row(channel: &Array2<f32>, pixels: &Array2<[u8; 3]>, y: usize, tensors: &mut [Across]) {
    let count = tensors.len();
    let (rows, pixels) =
        ([y - 1, y, y + 1].map(|y| &channel.row_values(y)[..count + 2]), &pixels.row_values(y)[1..=count]);
    for x in 0..count {
        tensors[x] = tensor(rows.map(|row| [row[x], row[x + 1], row[x + 2]]), exposure(pixels[x]));
    }
}

fn direction_of([cos, sin]: [f32; 2]) -> usize {
    ((sin.atan2(cos) / TAU + 1.0) * DIRECTIONS as f32 + 0.5) as usize % DIRECTIONS
}

fn median_of(values: impl Iterator<Item = f32>) -> f32 {
    quantile(values, 0.55)
}

/// For each direction, the strength that few gradients exceed, in units of [`FAINT_EDGE`] and at least 1.
fn strengths_by_direction(tensors: &[Across]) -> [f32; DIRECTIONS] {
    let mut sizes: [Vec<f32>; DIRECTIONS] = Default::default();
    for tensor in tensors {
        // Perspective turns the pattern a little across the picture.
        let direction = direction_of(tensor.0);
        for turn in [DIRECTIONS - 1, 0, 1] {
            sizes[(direction + turn) % DIRECTIONS].push(tensor.strength().sqrt());
        }
    }
    sizes.map(|sizes| {
        let share = 1.0 - CHANCE_EDGES * tensors.len() as f32 / sizes.len().max(1) as f32;
        (quantile(sizes, share.max(0.0)) / FAINT_EDGE).max(1.0)
    })
}

impl Grain {
    /// Also gives the picture as three channels, of which the first is the pattern's axis of colour.
    pub fn of(pixels: &Array2<[u8; 3]>) -> (Self, [Array2<f32>; 3]) {
        let points: Vec<_> = rim(pixels.ncols() - 2, pixels.nrows() - 2, SAMPLES).map(|(at, _)| at).collect();
        let colour = |x: usize, y: usize| opponent(pixels[[y, x]].map(f32::from));
        let changes = points
            .iter()
            .flat_map(|&[y, x]| [colour(x + 2, y + 1) - colour(x, y + 1), colour(x + 1, y + 2) - colour(x + 1, y)]);
        let scatter: Matrix3<f32> = changes.map(|change| change * change.transpose() / (change.norm() + 4.0)).sum();
        let axes =
            (scatter + Matrix3::from_diagonal(&Vector3::x())).svd(true, false).u.unwrap_or_else(Matrix3::identity);
        let channels = [0, 1, 2].map(|axis| {
            let [b, g, r] =
                [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|unit| opponent(unit).dot(&axes.column(axis)));
            pixels.map(|pixel| b * f32::from(pixel[0]) + g * f32::from(pixel[1]) + r * f32::from(pixel[2]))
        });

        let tensors = |channel: &Array2<f32>| -> Vec<Across> {
            let at = |&[y, x]: &[usize; 2]| {
                tensor(
                    [0, 1, 2].map(|down| [0, 1, 2].map(|right| channel[[y + down, x + right]])),
                    exposure(pixels[[y + 1, x + 1]]),
                )
            };
            points.iter().map(at).collect()
        };
        let along = tensors(&channels[0]);
        // The median over the rim's sides leaves out the table's own edge, which is no pattern.
        let sides: Vec<_> = along.chunks(SAMPLES / SIDES).map(strengths_by_direction).collect();
        let by_direction: [f32; DIRECTIONS] =
            std::array::from_fn(|direction| median_of(sides.iter().map(|side| side[direction])));
        let coordinate = |cell: usize| cell as f32 + 0.5 - LOOKUP as f32 / 2.0;
        let strengths = std::array::from_fn(|x| {
            std::array::from_fn(|y| by_direction[direction_of([coordinate(x), coordinate(y)])])
        });
        let across = tensors(&channels[1]).into_iter().map(|tensor| tensor.strength().sqrt());

        let (least, most) =
            by_direction.iter().fold((f32::MAX, 0.0f32), |(least, most), &one| (least.min(one), most.max(one)));
        let noise = quantile(across, 0.9).max(least * FAINT_EDGE);
        let strengths = strengths
            .map(|row: [f32; LOOKUP]| row.map(|strength| (strength * FAINT_EDGE / noise.max(FAINT_EDGE)).max(1.0)));
        let mut grain = Self {
            strengths,
            usual_presence: 1.0,
            boldness: ramp(most / least, 1.2, 2.6),
            noise: noise.max(FAINT_EDGE),
        };
        let presence =
            |side: &[Across]| side.iter().map(|tensor| grain.presence(*tensor).1).sum::<f32>() / side.len() as f32;
        grain.usual_presence = median_of(along.chunks(SAMPLES / SIDES).map(presence)) + 1e-3;
        grain.boldness *= ramp(grain.usual_presence, 0.02, 0.1);
        (grain, channels)
    }

    /// The table's strength in an edge's direction, and from 0 to 1 whether the edge is like the table's.
    fn presence(&self, along: Across) -> (f32, f32) {
        let squared = along.strength() + 1e-6;
        let [x, y] = along.0.map(|term| (((term / squared + 1.0) * LOOKUP as f32 / 2.0) as usize).min(LOOKUP - 1));
        let usual = self.strengths[x][y];
        (usual, squared / (squared + (0.5 * usual * self.noise).powi(2)) * (1.0 - 1.0 / (usual * usual)))
    }

    /// For a gradient along the pattern's axis of colour: the share of it that counts, and the pixel's plainness.
    pub fn judge(&self, along: Across) -> (f32, f32) {
        let (usual, presence) = self.presence(along);
        (1.0 / usual, self.boldness * (1.0 - presence / self.usual_presence))
    }
}
