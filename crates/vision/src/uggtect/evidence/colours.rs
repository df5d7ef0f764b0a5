//! Sorts pixels by paint. Each distinct colour is worked out once.

use ndarray::Array2;

use super::backdrop::{Backdrop, rim};
use super::raster::Raster;
use crate::numbers::quantile;
use crate::uggtect::paint::{Light, Paint, Tone};

/// Low bits of a channel that are ignored. They are mostly noise.
const DROPPED_BITS: u32 = 2;
const KEPT_BITS: u32 = 8 - DROPPED_BITS;
const RIM_SAMPLES: usize = 500;
/// Share of pixels that are no brighter than the brightest things. The rest are glints.
const BRIGHT_QUANTILE: f32 = 0.995;

/// A picture as indices into a short list of colours.
pub struct Palette {
    pub indices: Array2<u32>,
    pub tones: Vec<Tone>,
    /// For each colour, from 0 if the table has it to 1 if it does not.
    pub novelty: Vec<f32>,
}

impl Palette {
    pub fn of(pixels: &Array2<[u8; 3]>) -> Self {
        let mut known = vec![0u32; 1 << (3 * KEPT_BITS)];
        let mut tones = Vec::new();
        let indices = pixels.map(|pixel| {
            let coarse = pixel.map(|channel| channel >> DROPPED_BITS);
            let slot = &mut known[coarse.iter().fold(0, |key, &channel| (key << KEPT_BITS) | usize::from(channel))];
            if *slot == 0 {
                tones.push(Tone::of(coarse.map(|channel| (f32::from(channel) + 0.4) * (1 << DROPPED_BITS) as f32)));
                *slot = tones.len() as u32;
            }
            *slot - 1
        });
        let backdrop = Backdrop::learn(pixels);
        let novelty = tones.iter().map(|tone| backdrop.novelty(tone)).collect();
        Self { indices, tones, novelty }
    }

    /// For each colour, how well it suits `paint`.
    pub fn suiting(&self, paint: &Paint) -> Vec<f32> {
        self.tones.iter().map(|tone| paint.suits(tone)).collect()
    }

    /// The mean over the table of a value given for each colour.
    pub fn share_of_table(&self, values: &[f32]) -> f32 {
        let on_rim =
            rim(self.indices.ncols(), self.indices.nrows(), RIM_SAMPLES).map(|(at, _)| self.indices[at] as usize);
        let (sum, count) = on_rim.fold((0.0, 1e-6), |(sum, count), colour| {
            let is_table = 1.0 - self.novelty[colour];
            (sum + values[colour] * is_table, count + is_table)
        });
        sum / count
    }

    /// Spreads a value for each colour over the picture.
    pub fn plane<T: Copy>(&self, values: &[T]) -> Array2<T> {
        self.indices.map(|&index| values[index as usize])
    }

    pub fn light(&self) -> Light {
        let levels = self.indices.values().iter().step_by(13).map(|&index| self.tones[index as usize].level);
        let table =
            |axis: usize| self.share_of_table(&self.tones.iter().map(|tone| tone.tint[axis]).collect::<Vec<_>>());
        Light { bright: quantile(levels, BRIGHT_QUANTILE), table_tint: [table(0), table(1)].into() }
    }
}
