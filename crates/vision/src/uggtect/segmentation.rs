//! What each pixel shows, as the network sees it.

use std::sync::LazyLock;

use nalgebra::{Vector2, Vector3};
use ndarray::Array2;
use rayon::prelude::*;

use super::evidence::Raster;
use crate::network::{INPUTS, Network, STRIDE, Tensor, quarter, to_probabilities};
use crate::numbers::quantile;
use crate::{Image, Result};

/// Where the network's two numbers for an edge begin: its strength in its doubled direction.
pub const EDGE_CHANNELS: usize = Class::COUNT;
/// Where its two numbers for the way up begin, which it gives on the parts.
pub const UP_CHANNELS: usize = EDGE_CHANNELS + 2;
/// The numbers that it gives for each pixel.
pub const CHANNELS: usize = UP_CHANNELS + 2;
/// Room for them in the network's last layer.
const OUTPUTS: usize = CHANNELS.next_multiple_of(4);
/// The share of a probability's range that those four use, so that their ends need no endless odds.
pub const EDGE_RANGE: f32 = 0.8;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    blank_network().with_weights(include_bytes!("segmentation.weights")).expect("the weights are this network's")
});

/// What a pixel may show, if not the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say what they are")]
pub enum Class {
    LightSlab,
    DarkSlab,
    White,
    Yellow,
    Green,
    Blue,
    Red,
    /// A block of any other colour.
    OtherBlock,
    Hand,
}

impl Class {
    /// How many there are.
    pub const COUNT: usize = 9;
}

/// A picture, and what each of its pixels shows.
#[derive(Clone)]
pub(super) struct Segmentation {
    pub image: Image,
    /// Each class's probability, out of 255.
    pub classes: Array2<[u8; Class::COUNT]>,
    /// Thin ridges along the parts' outlines and creases: their strength from 0 to 1, in their doubled direction.
    pub ridges: Array2<[f32; 2]>,
    /// From -1 to 1: how well the parts' way up agrees with the picture's.
    pub uprightness: f32,
}

impl Segmentation {
    pub fn of(image: Image) -> Self {
        let _stage = tracing::debug_span!("segment").entered();
        let mut outputs = NETWORK.run_on(network_input(&image));
        let (width, shape) = (image.width(), (image.height(), image.width()));
        let (mut classes, mut ridges) = (Array2::default(shape), Array2::default(shape));
        let signed = |values: &[f32], first: usize| [0, 1].map(|axis| (2.0 * values[first + axis] - 1.0) / EDGE_RANGE);
        let pairs_of_rows =
            classes.values_mut().par_chunks_mut(2 * width).zip(ridges.values_mut().par_chunks_mut(2 * width));
        // For each pair of rows: how far its parts point up, and their area.
        let votes = outputs.par_rows_mut().zip(pairs_of_rows).map(|((_, squares), (classes, ridges))| {
            to_probabilities(squares, f32::MAX);
            let (pixels, mut vote) = (squares.as_chunks::<OUTPUTS>().0, Vector2::zeros());
            for (y, (classes, ridges)) in classes.chunks_mut(width).zip(ridges.chunks_mut(width)).enumerate() {
                for (x, (classes, ridge)) in classes.iter_mut().zip(ridges).enumerate() {
                    let values = &pixels[x / 2 * 4 + quarter(x, y)];
                    let sum: f32 = values[..Class::COUNT].iter().sum();
                    let (part, scale) = ((sum - values[Class::Hand as usize]).powi(2), 255.0 / sum.max(1.0));
                    vote += Vector2::new(-signed(values, UP_CHANNELS)[1], 1.0) * part;
                    *classes = std::array::from_fn(|class| (scale * values[class]) as u8);
                    *ridge = signed(values, EDGE_CHANNELS);
                }
            }
            vote
        });
        // In order, so that the sum is the same on any number of cores.
        let vote: Vector2<f32> = votes.collect::<Vec<_>>().iter().sum();
        Self { ridges, image, classes, uprightness: vote.x / (vote.y + 1.0) }
    }

    /// The network overlooks a faint white part at one scale that it sees at another, so this asks it twice.
    pub fn at_two_scales(image: Image) -> Result<Self> {
        /// The second scale, and how much of its white counts.
        const COARSE: (f32, f32) = (0.55, 0.85);
        let [width, height] = image.size().map(|side| ((side as f32 * COARSE.0) as usize).max(1));
        let small = image.resized(width, height)?;
        let (mut fine, coarse) = rayon::join(|| Self::of(image), || Self::of(small));
        let (rows, columns) = fine.classes.dim();
        for ((y, x), classes) in fine.classes.indexed_iter_mut() {
            let white = coarse.classes[[(2 * y + 1) * height / (2 * rows), (2 * x + 1) * width / (2 * columns)]]
                [Class::White as usize];
            let taken = classes.iter().fold(0_u8, |sum, share| sum.saturating_add(*share));
            classes[Class::White as usize] += ((COARSE.1 * f32::from(white)) as u8).saturating_sub(taken);
        }
        Ok(fine)
    }

    /// The picture with each class in a colour of its own, and the edges in black.
    pub fn picture(&self) -> Image {
        /// Blue, green and red, in the order of the classes. The table is brown.
        const INKS: [[f32; 3]; Class::COUNT] = [
            [180., 180., 180.],
            [90., 90., 90.],
            [255., 255., 255.],
            [0., 230., 255.],
            [0., 190., 0.],
            [255., 90., 0.],
            [0., 0., 255.],
            [255., 0., 200.],
            [170., 190., 255.],
        ];
        const TABLE: [f32; 3] = [50., 80., 110.];
        let mut picture = self.image.clone();
        for ((pixel, shares), ridge) in picture.pixels_mut().iter_mut().zip(&self.classes).zip(&self.ridges) {
            *pixel = [0, 1, 2].map(|channel| {
                let inks = shares
                    .iter()
                    .zip(INKS)
                    .map(|(share, ink)| f32::from(*share) / 255.0 * (ink[channel] - TABLE[channel]));
                ((TABLE[channel] + inks.sum::<f32>()) * (1.0 - ridge[0].hypot(ridge[1]))) as u8
            });
        }
        picture
    }
}

/// The network's shape, with every weight zero and every class rare.
pub fn blank_network() -> Network {
    /// Log odds.
    const RARE: f32 = -3.5;
    let mut network = Network::new([32, 32, 64, 64], 1, OUTPUTS);
    for biases in network.filters_mut().last().into_iter().flat_map(|last| last.biases.chunks_mut(OUTPUTS)) {
        biases[..Class::COUNT].fill(RARE);
    }
    network
}

/// A picture at one exposure, folded once. Each square of four pixels gives its mean, its three kinds of detail, and
/// how it differs from the picture's usual colour, all as brightness and two tints and of about one size. From
/// plain colours, whose differences are tiny beside their means, the network learns edges many times more slowly.
pub fn network_input(image: &Image) -> Tensor {
    /// One pixel in so many is enough to measure the light.
    const LIGHT_STEP: usize = 23;
    /// Share of the pixels that are darker than white, and the least level that white is taken to have.
    const WHITE: (f32, u8) = (0.985, 50);
    /// Added to a level between 0 and 1 before its logarithm, so that noise in the dark stays small.
    const BLACK_LEVEL: f32 = 0.12;
    const TINT_GAIN: f32 = 2.5;
    const DETAIL_GAIN: f32 = 3.0;
    let ([width, height], pixels) = (image.size(), image.pixels());
    let brightest = pixels.iter().step_by(LIGHT_STEP).map(|&[blue, green, red]| blue.max(green).max(red));
    let white = f32::from(quantile(brightest, WHITE.0).max(WHITE.1));
    let scale: [f32; 256] = std::array::from_fn(|level| (level as f32 / white + BLACK_LEVEL).ln());
    let colour = |at: usize| {
        let [blue, green, red] = pixels[at].map(|level| scale[usize::from(level)]);
        Vector3::new(
            0.5 * blue + green + red + 1.0,
            TINT_GAIN * (red - green),
            TINT_GAIN * (blue - (red + green) / 2.0),
        )
    };
    let samples: Vec<_> = (0..pixels.len()).step_by(LIGHT_STEP).map(colour).collect();
    let usual = Vector3::from_fn(|channel, _| quantile(samples.iter().map(|colour| colour[channel]), 0.5));
    let mut tensor = Tensor::new(image.size().map(|side| side.next_multiple_of(STRIDE) / 2), INPUTS);
    tensor.fill_with(|x, y, pixel| {
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|at| colour((2 * y + at / 2).min(height - 1) * width + (2 * x + at % 2).min(width - 1)));
        let (mean, detail) = ((a + b + c + d) / 4.0, DETAIL_GAIN / 2.0);
        let parts = [mean, (a - b + c - d) * detail, (a + b - c - d) * detail, (a - b - c + d) * detail, mean - usual];
        let (values, last) = pixel.split_at_mut(INPUTS - 1);
        values.copy_from_slice(parts.map(<[f32; 3]>::from).as_flattened());
        last[0] = (mean - usual).norm().sqrt() * 2.0 - 1.0;
    });
    tensor
}
