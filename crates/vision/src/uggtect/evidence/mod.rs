//! What the pixels say, before any part is placed: soft colour likelihoods and oriented edges.
//!
//! Every score in the fit is in one unit: a pixel's length of model edge that lies on a clear image edge.

mod backdrop;
mod colours;
mod edges;
mod grain;
mod raster;

use ndarray::Array2;
use rayon::prelude::*;

pub use colours::Palette;
pub use edges::{Across, Edges};
pub use raster::Raster;

use super::kit::Kit;
use super::paint::Paint;
use grain::Grain;

/// Score of a pixel that has a part's hue and is not the table's colour.
const HUED_PIXEL: f32 = 0.12;
/// The same for white and grey, which paper, glare and shadow also show.
const NEUTRAL_PIXEL: f32 = 0.07;
/// Score of a pixel, put inside a part, that has the table's colour and not the part's.
const TABLE_PIXEL: f32 = -0.12;
/// The same for a pixel of another part's colour. That part may be in front, and not found yet.
const OTHER_PART_PIXEL: f32 = -0.05;
/// The same for a pixel that is neither table nor part, such as a hand.
const FOREIGN_PIXEL: f32 = -0.06;
/// The same for a pixel that may be either the table or the part, where all of the table suits the paint and
/// where none of it does. A stretch of such pixels is unlikely on a table that has other colours too.
const AMBIGUOUS_PIXEL: [f32; 2] = [-0.004, 0.048];
/// Added to such a pixel where the table's pattern is missing, since a part's faces are plain.
const PLAIN_PIXEL: f32 = 0.034;

/// The evidence for one paint.
pub struct Layer {
    /// From 0 to 255: whether the pixel may be this paint.
    pub own: Array2<u8>,
    /// What each pixel adds to the score of a part that covers it.
    pub gain: Array2<f32>,
    /// `gain` summed along each row, with a leading zero. A silhouette is a span in each row, so no integral image is needed.
    sums: Array2<f32>,
}

pub struct Evidence {
    pub pixels: Array2<[u8; 3]>,
    pub palette: Palette,
    pub edges: Edges,
    /// One for each of the kit's paints.
    pub layers: Vec<Layer>,
    pub paints: Vec<Paint>,
}

impl Evidence {
    pub fn gather(pixels: Array2<[u8; 3]>, kit: &Kit) -> Self {
        let (palette, grain) = rayon::join(|| Palette::of(&pixels), || Grain::of(&pixels));
        let novelty: Vec<_> = palette.novelty.iter().map(|novelty| (novelty * 255.0) as u8).collect();
        let edges = Edges::find(&pixels, grain, &palette.plane(&novelty));
        let paints = kit.expected_paints(&palette.light());
        let mut evidence = Self { pixels, palette, edges, layers: Vec::new(), paints: Vec::new() };
        evidence.repaint(&paints);
        evidence
    }

    pub fn repaint(&mut self, paints: &[Paint]) {
        let suiting: Vec<_> = paints.par_iter().map(|paint| self.palette.suiting(paint)).collect();
        let any_paint: Vec<_> = (0..self.palette.tones.len())
            .map(|colour| suiting.iter().map(|suits| suits[colour]).fold(0.0, f32::max))
            .collect();
        let is_new = |index: &usize| self.paints.get(*index) != Some(&paints[*index]);
        let fresh: Vec<_> = (0..paints.len())
            .into_par_iter()
            .filter(is_new)
            .map(|index| (index, self.layer(paints[index], &suiting[index], &any_paint)))
            .collect();
        for (index, layer) in fresh {
            self.layers.splice(index..(index + 1).min(self.layers.len()), [layer]);
        }
        self.paints = paints.to_vec();
    }

    fn layer(&self, paint: Paint, suits: &[f32], any_paint: &[f32]) -> Layer {
        let found = if paint.is_neutral() { NEUTRAL_PIXEL } else { HUED_PIXEL };
        let mix = |no: f32, yes: f32, share: f32| no + (yes - no) * share;
        let ambiguous = mix(AMBIGUOUS_PIXEL[1], AMBIGUOUS_PIXEL[0], self.palette.share_of_table(suits));
        let (own, gains): (Vec<u8>, Vec<[f32; 2]>) = (suits.iter().zip(&self.palette.novelty).zip(any_paint))
            .map(|((&suits, &novelty), &any_paint)| {
                let unsuited = mix(TABLE_PIXEL, mix(FOREIGN_PIXEL, OTHER_PART_PIXEL, any_paint), novelty);
                let gain = mix(unsuited, mix(ambiguous, found, novelty), suits);
                ((255.0 * suits * mix(0.6, 1.0, novelty)) as u8, [gain, PLAIN_PIXEL * suits * (1.0 - novelty)])
            })
            .unzip();
        let mut gain = self.edges.plainness.clone();
        for (gain, &colour) in gain.values_mut().iter_mut().zip(self.palette.indices.values()) {
            let [by_colour, if_plain] = gains[colour as usize];
            *gain = by_colour + if_plain * *gain;
        }
        let mut sums = Array2::zeros((gain.nrows(), gain.ncols() + 1));
        let width = gain.ncols();
        for (sums, gains) in sums.values_mut().chunks_exact_mut(width + 1).zip(gain.values().chunks_exact(width)) {
            let mut sum = 0.0;
            for (slot, gain) in sums[1..].iter_mut().zip(gains) {
                sum += gain;
                *slot = sum;
            }
        }
        Layer { own: self.palette.plane(&own), gain, sums }
    }
}

impl Layer {
    /// The gain of row `y` between two columns, which may be fractions or lie outside the picture.
    pub fn span_gain(&self, y: usize, [left, right]: [f32; 2]) -> f32 {
        let sums = self.sums.row_values(y);
        let up_to = |x: f32| {
            let x = (x + 0.5).clamp(0.0, self.gain.ncols() as f32 - 1e-3);
            let column = x as i32;
            let (before, after) = (sums[column as usize], sums[column as usize + 1]);
            before + (after - before) * (x - column as f32)
        };
        up_to(right) - up_to(left)
    }
}
