//! A ground, such as a table or a board's print, is told from the things on it by how far its colours are spread.

use crate::ubongo::cover::flat::Colour;

/// Colours on the soft log scale are binned by this step in each of two hues, and by this one in brightness.
const HUE_STEP: f32 = 0.1;
const BRIGHTNESS_STEP: f32 = 0.4;
const BINS: usize = 48;

/// The colours that show in many parts of something.
pub struct Widespread(Vec<bool>);

impl Widespread {
    /// Each sample is a colour and its part, of which there are at most 64.
    pub fn of(samples: impl Iterator<Item = (Colour, usize)>, least_parts: u32) -> Self {
        let mut parts = vec![0_u64; BINS.pow(3)];
        samples.for_each(|(colour, part)| parts[bin(colour)] |= 1 << part);
        // Light varies over a ground, so neighbouring bins count together.
        let mut joined = parts.clone();
        for (bin, own) in parts.iter().enumerate().filter(|(_, own)| **own != 0) {
            for near in [1, BINS, BINS * BINS].into_iter().flat_map(|step| [bin.wrapping_sub(step), bin + step]) {
                if let Some(parts) = joined.get_mut(near) {
                    *parts |= own;
                }
            }
        }
        Self(joined.iter().map(|parts| parts.count_ones() >= least_parts).collect())
    }

    pub fn holds(&self, colour: Colour) -> bool {
        self.0[bin(colour)]
    }
}

fn bin(colour: Colour) -> usize {
    let steps =
        [(colour[2] - colour[1]) / HUE_STEP, (colour[1] - colour[0]) / HUE_STEP, colour.mean() / BRIGHTNESS_STEP];
    steps.iter().fold(0, |bin, step| bin * BINS + ((step + BINS as f32 / 2.0) as usize).min(BINS - 1))
}
