//! How the tiles of this box look, learnt from their pictures, from loose tiles, and from right covers.

use std::collections::BTreeMap;

use nalgebra::{Point2, Vector2, Vector3};
use tableref_referee::ubongo::{Cell, Shape};

use super::cells::{extent, middle};
use super::segmentation::{Class, Patch};
use crate::Homography;
use crate::boxes::holds;
use crate::numbers::quantile;

/// Palettes that are kept for each shape: a picture, two faces, and some changes of light.
const MAX_PALETTES: usize = 6;
/// By how much one paint may differ between two places, on a log scale: in brightness, and in hue.
const BRIGHTNESS_SPREAD: f32 = 0.25;
const HUE_SPREAD: f32 = 0.11;
/// Added to a level before its logarithm, so that noise in black print stays small.
const BLACK_LEVEL: f32 = 25.0;
/// Cells around an area whose print shows what the light is.
const PRINT_REACH: f64 = 1.2;

/// A colour relative to the board's print in the same picture, in units of the spreads.
type Tone = Vector3<f32>;

fn tone(colour: [u8; 3]) -> Tone {
    let [blue, green, red] = colour.map(|level| (f32::from(level) + BLACK_LEVEL).ln());
    let hue = [(red - blue) / 2.0_f32.sqrt(), (2.0 * green - red - blue) / 6.0_f32.sqrt()];
    Tone::new((red + green + blue) / 3.0 / BRIGHTNESS_SPREAD, hue[0] / HUE_SPREAD, hue[1] / HUE_SPREAD)
}

/// The light in one picture: the tone of the print around an area.
#[derive(Clone, Copy)]
pub(super) struct Light(Tone);

impl Light {
    pub fn around(patch: &Patch, area: &Shape) -> Self {
        let points = ndarray::indices(patch.window.dim()).into_iter().step_by(7).map(|index| patch.window.point(index));
        let is_print = |at: &Point2<f64>| {
            let covered: f32 = [Class::Paper, Class::Tile, Class::Hand].map(|class| patch.at(class, *at)).iter().sum();
            holds(&extent(area), *at, PRINT_REACH) && patch.at(Class::Board, *at) - covered > 0.5
        };
        let tones: Vec<Tone> = points.filter(is_print).filter_map(|at| patch.colour(at)).map(tone).collect();
        Self(Tone::from_fn(|axis, _| quantile(tones.iter().map(|tone| tone[axis]), 0.5)))
    }
}

/// Samples of something's colours.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Palette(Vec<Tone>);

impl Palette {
    /// Of some `cells` that `placed` puts on the patch.
    pub fn of(patch: &Patch, light: Light, cells: &[Cell], placed: &Homography) -> Self {
        const SAMPLES: [[f64; 2]; 5] = [[0.0, 0.0], [-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]];
        let points =
            cells.iter().flat_map(|cell| SAMPLES.map(|step| placed.apply(middle(*cell) + Vector2::from(step))));
        Self(points.filter_map(|at| patch.colour(at)).map(|colour| tone(colour) - light.0).collect())
    }

    fn density(&self, at: &Tone) -> f32 {
        /// The density of a colour that is like none of the samples.
        const STRAY: f32 = 0.01;
        let kernel = |sample: &Tone| (1.0 + (sample - at).norm_squared() / 4.0).powi(-2);
        self.0.iter().map(kernel).sum::<f32>() / self.0.len().max(1) as f32 + STRAY
    }

    /// The log odds that `seen` is a part of this thing, and not just any part of `everything`.
    pub fn likeness(&self, seen: &Self, everything: &Self) -> f32 {
        let odds = seen.0.iter().map(|tone| (0.5 + 0.5 * self.density(tone) / everything.density(tone)).ln());
        odds.sum::<f32>() / seen.0.len().max(1) as f32
    }
}

/// The latest palettes of each tile.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Looks(BTreeMap<Shape, Vec<Palette>>);

impl Looks {
    pub fn learn(&mut self, tile: &Shape, palette: Palette) {
        let known = self.0.entry(tile.canonical_tile()).or_default();
        known.retain(|other| *other != palette);
        known.insert(0, palette);
        known.truncate(MAX_PALETTES);
    }

    pub fn learn_all(&mut self, other: &Self) {
        for (tile, palettes) in &other.0 {
            palettes.iter().rev().for_each(|palette| self.learn(tile, palette.clone()));
        }
    }

    /// For a tile in its canonical form.
    pub fn of(&self, tile: &Shape) -> &[Palette] {
        self.0.get(tile).map_or(&[], Vec::as_slice)
    }
}
