//! Where the picture has edges, which way they run, and how far they stand out from the table's own.

use nalgebra::Vector2;
use ndarray::Array2;
use rayon::prelude::*;

use super::grain::{Grain, gradient_row};
use super::raster::Raster;

/// How fast agreement falls with the angle between two edges. It is gone at 26 degrees.
const ANGLE_STRICTNESS: f32 = 0.8;

/// A direction across an edge with its angle doubled, so that both ways across are the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Across(pub [f32; 2]);

impl Across {
    pub fn of(normal: Vector2<f32>) -> Self {
        Self([normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y])
    }

    pub fn strength(self) -> f32 {
        (self.0[0] * self.0[0] + self.0[1] * self.0[1]).sqrt()
    }

    /// This edge's strength, if it runs as the unit `model` does.
    pub fn agreement(self, model: Self) -> f32 {
        let ([x, y], [u, v]) = (self.0, model.0);
        (x * u + y * v - ANGLE_STRICTNESS * (x * v - y * u).abs()).max(0.0)
    }
}

pub struct Edges {
    /// Thin ridges along the edges, each from 0 to 1 whatever the contrast.
    pub ridges: Array2<Across>,
    /// 1 where a patterned table's pattern is missing, and below 0 on its lines. Over the table it averages 0.
    pub plainness: Array2<f32>,
}

impl Edges {
    pub fn find(pixels: &Array2<[u8; 3]>, (grain, channels): (Grain, [Array2<f32>; 3]), novelty: &Array2<u8>) -> Self {
        let (width, height, inner) = (pixels.ncols(), pixels.nrows(), pixels.ncols() - 2);

        // A speck of novelty is noise. Beside more of it, an edge is a part's, and the table's pattern is no excuse.
        let near_novelty = novelty.spread(u8::min).spread(u8::max).spread(u8::max).spread(u8::max);
        let (mut strength, mut plainness) = (Array2::zeros((height, width)), Array2::zeros((height, width)));
        let mut ridges = Array2::<Across>::default((height, width));
        let rows = strength
            .values_mut()
            .par_chunks_mut(width)
            .zip(plainness.values_mut().par_chunks_mut(width))
            .zip(ridges.values_mut().par_chunks_mut(width));
        let scratch = || [(); 3].map(|()| vec![Across::default(); inner]);
        rows.enumerate().take(height - 1).skip(1).for_each_init(
            scratch,
            |tensors, (y, ((strength, plainness), ridges))| {
                channels
                    .iter()
                    .zip(tensors.iter_mut())
                    .for_each(|(channel, tensor)| gradient_row(channel, pixels, y, tensor));
                let start = y * width + 1;
                let outputs = strength[1..].iter_mut().zip(&mut plainness[1..]).zip(&mut ridges[1..]);
                let inputs = tensors[0].iter().zip(&tensors[1]).zip(&tensors[2]).zip(&near_novelty.values()[start..]);
                for (((strength, plainness), ridge), (((along, second), third), &novelty)) in outputs.zip(inputs) {
                    let (muting, plain) = grain.judge(*along);
                    let novelty = f32::from(novelty) / 255.0;
                    let weight = (muting + (1.0 - muting) * novelty).powi(2);
                    let sum = Across([0, 1].map(|term| weight * along.0[term] + second.0[term] + third.0[term]));
                    let squared = sum.strength() + 1e-6;
                    (*strength, *plainness, *ridge) =
                        (squared.sqrt(), plain.max(-8.0 * (1.0 - novelty)), Across(sum.0.map(|term| term / squared)));
                }
            },
        );
        let half = grain.noise;
        let peak = strength.spread(|a, b| if a > b { a } else { b });
        for (ridge, (&strength, &peak)) in
            ridges.values_mut().iter_mut().zip(strength.values().iter().zip(peak.values()))
        {
            let height = strength * peak / (peak * peak + half * half);
            ridge.0 = ridge.0.map(|term| term * height);
        }
        Self { ridges, plainness }
    }

    /// From 0 to 1: whether an edge runs through a point as `model` does. `None` outside the picture.
    #[inline]
    pub fn agreement(&self, x: f32, y: f32, model: Across) -> Option<f32> {
        let (height, width) = self.ridges.dim();
        let (column, row) = (x as i32 as usize, y as i32 as usize);
        if x < 0.0 || y < 0.0 || column >= width - 1 || row >= height - 1 {
            return None;
        }
        let (right, down) = (x - column as i32 as f32, y - row as i32 as f32);
        let at = |y: usize, x: usize| self.ridges[[y, x]].0;
        let mix = |a: [f32; 2], b: [f32; 2], share: f32| [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
        let [upper, lower] = [row, row + 1].map(|y| mix(at(y, column), at(y, column + 1), right));
        Some(Across(mix(upper, lower, down)).agreement(model))
    }
}
