//! What each pixel shows, as the network sees it.

use nalgebra::Vector3;

use crate::Image;
use crate::network::{INPUTS, Network, STRIDE, Tensor};
use crate::numbers::quantile;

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
    for (x, y) in tensor.pixels() {
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|at| colour((2 * y + at / 2).min(height - 1) * width + (2 * x + at % 2).min(width - 1)));
        let (mean, detail) = ((a + b + c + d) / 4.0, DETAIL_GAIN / 2.0);
        let parts = [mean, (a - b + c - d) * detail, (a + b - c - d) * detail, (a - b - c + d) * detail, mean - usual];
        let (values, last) = tensor.pixel_mut(x, y).split_at_mut(INPUTS - 1);
        values.copy_from_slice(parts.map(<[f32; 3]>::from).as_flattened());
        last[0] = (mean - usual).norm().sqrt() * 2.0 - 1.0;
    }
    tensor
}
