//! Ways of telling tiles from their ground. No single one suits every print, so they are tried in turn.

use nalgebra::{Matrix3, Vector3};

use super::blobs::{Blob, Levels};
use super::raster::{Colour, difference, median_colour};
use crate::Image;

/// Differences from the ground at which blobs are traced.
const LEVELS: [u8; 6] = [13, 20, 30, 45, 68, 102];
/// The same for the change of colour across a pixel.
const EDGE_LEVELS: [u8; 4] = [12, 19, 30, 48];
/// Pixels in the smallest blob: most of two of the smallest cells.
const LEAST_PIXELS: usize = 22;
/// Pixels in the smallest blob that can show a faint rim. On a smaller one, it is blur.
const LEAST_PIXELS_WITH_A_RIM: usize = 160;

/// One way to look for tiles.
#[derive(Clone, Copy, Default)]
pub(super) struct Look<'a> {
    /// Blobs are what differs from this. With none they are traced by their edges, which no shadow moves,
    /// but which join tiles that are pictured close together.
    pub ground: Option<Colour>,
    /// Counts a faint difference from the ground as wholly tile, for a pale animal on a tile of the ground's colour.
    pub is_keen: bool,
    /// Samples of a patterned ground, for [`hush`].
    pub pattern: Option<&'a [Colour]>,
}

impl Look<'_> {
    /// Whether long straight lines are taken away first. That frees a tile that touches the border of its panel,
    /// but wears down tiles that are packed in columns.
    pub fn drops_lines(&self) -> bool {
        self.ground.is_none() || self.is_keen
    }

    /// The blobs in `image`, at each level in turn.
    pub fn blobs(&self, image: &Image) -> Vec<Blob> {
        let (levels, cuts, halo) = match self.ground {
            Some(ground) => (Levels::of(image, |colour| difference(colour, ground)), &LEVELS[..], 0),
            None => (Levels::edges_of(image), &EDGE_LEVELS[..], 1),
        };
        let levels = if self.drops_lines() { levels.without_long_lines() } else { levels };
        let least_pixels = if self.is_keen { LEAST_PIXELS_WITH_A_RIM } else { LEAST_PIXELS };
        let mut blobs: Vec<Blob> = cuts.iter().flat_map(|&level| levels.blobs(level, least_pixels)).collect();
        blobs.retain(|blob| blob.size().iter().all(|&side| side > 2 * halo));
        for Blob { bounds: [least, most], .. } in &mut blobs {
            (*least, *most) = (least.map(|at| at + halo), most.map(|at| at - halo));
        }
        blobs
    }
}

/// Plays down the change of colour that is commonest among `samples` of a patterned ground, and plays up
/// the others. Leaves, mottling and grain fade, and a tile of much the same colour comes out.
pub(super) fn hush(image: &Image, samples: &[Colour]) -> Image {
    const PATTERN_GAIN: f32 = 0.4;
    const OTHER_GAIN: f32 = 1.7;
    let (middle, pattern) = main_change(samples);
    let gains = Matrix3::identity() * OTHER_GAIN + pattern * pattern.transpose() * (PATTERN_GAIN - OTHER_GAIN);
    let mut hushed = image.clone();
    for pixel in hushed.pixels_mut() {
        *pixel = (middle + gains * (vector(*pixel) - middle)).map(|level| level as u8).into();
    }
    hushed
}

/// The median of some colours, and the direction in which they differ most from it.
pub(super) fn main_change(samples: &[Colour]) -> (Vector3<f32>, Vector3<f32>) {
    let middle = vector(median_colour(samples));
    let scatter: Matrix3<f32> =
        samples.iter().map(|&colour| vector(colour) - middle).map(|off| off * off.transpose()).sum();
    let grey = Vector3::repeat(1.0).normalize();
    let pattern = (0..8).fold(grey, |axis, _| (scatter * axis).try_normalize(1e-6).unwrap_or(axis));
    (middle, pattern)
}

fn vector(colour: Colour) -> Vector3<f32> {
    colour.map(f32::from).into()
}
