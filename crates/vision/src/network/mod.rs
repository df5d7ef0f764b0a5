//! A small U-Net that says what each pixel shows. `crates/trials` trains it.

mod product;
mod tensor;

use half::f16;
use half::slice::HalfFloatSliceExt;
use multiversion::multiversion;
use nalgebra::Vector3;
pub use product::{LANES, Strided, add_product};
use rayon::prelude::*;
pub use tensor::{Tensor, quarter};

use crate::Image;
use crate::numbers::quantile;

/// Pixels of the picture along one of the coarsest layer.
pub const STRIDE: usize = 16;
/// Values that it gives for each pixel.
pub const OUTPUTS: usize = 8;
/// Channels at a half, a quarter, an eighth and a sixteenth of the picture's size.
const WIDTHS: [usize; 4] = [16, 32, 48, 64];
/// Added to a level between 0 and 1 before its logarithm, so that noise in dark print stays small.
const BLACK_LEVEL: f32 = 0.25;
/// Channels of the input: four pixels' colours, their mean change since an earlier picture, and how small that is.
pub const INPUTS: usize = 4 * 3 + 3 + 1;

/// One step. Tensor 0 is the picture, and step `n` makes tensor `n + 1` from tensor `n`.
#[derive(Clone, Debug)]
pub enum Layer {
    /// See [`Tensor::folded`].
    Fold,
    /// See [`Tensor::add_doubled`].
    Double {
        /// The earlier tensor that is added to.
        skip: usize,
    },
    /// See [`Convolution`].
    Convolve(Convolution),
}

/// A square filter.
#[derive(Clone, Debug)]
pub struct Convolution {
    /// Pixels along its side: 1 or 3.
    pub side: usize,
    /// By row, column, input channel and output channel.
    pub weights: Vec<f32>,
    /// One for each output channel.
    pub biases: Vec<f32>,
    /// Whether the input is added to the result.
    pub is_residual: bool,
    /// Whether negative results become zero.
    pub is_rectified: bool,
}

impl Convolution {
    /// The input as each row of the filter sees it, from the place `first` on.
    pub fn rows<'a>(&self, input: &'a Tensor, first: usize) -> impl Iterator<Item = &'a [f32]> + use<'a> {
        let corner = first - self.side / 2 * (input.pitch() + 1);
        (0..self.side).map(move |row| &input.values[(corner + row * input.pitch()) * input.channels..])
    }

    /// The filtered tensor.
    pub fn apply(&self, input: &Tensor) -> Tensor {
        /// Places that are finished at a time, so that they stay in the nearest cache.
        const RUN: usize = 96;
        /// Products that are worth handing to another core.
        const MIN_SHARE: usize = 2_000_000;
        let mut output = Tensor::new(input.size, self.biases.len());
        let (span, channels) = (input.span(), output.channels);
        let places = output.at(span.clone());
        let runs = output.values[places].par_chunks_mut(RUN * channels).enumerate();
        runs.with_min_len(MIN_SHARE.div_ceil(RUN * self.weights.len())).for_each(|(index, sums)| {
            let first = span.start + index * RUN;
            if self.is_residual {
                sums.copy_from_slice(&input.values[first * channels..][..sums.len()]);
            }
            let row = |values| Strided { values, row_step: input.channels, column_step: 1 };
            add_product(sums, &self.rows(input, first).map(row).collect::<Vec<_>>(), &self.weights, channels);
            let floor = if self.is_rectified { 0.0 } else { f32::MIN };
            for pixel in sums.chunks_exact_mut(channels) {
                for (sum, bias) in pixel.iter_mut().zip(&self.biases) {
                    *sum = if *sum + bias > floor { *sum + bias } else { floor };
                }
            }
        });
        output.clear_border();
        output
    }
}

/// The layers, with their weights.
#[derive(Clone, Debug)]
pub struct Network {
    /// From the picture to the outputs.
    pub layers: Vec<Layer>,
}

impl Default for Network {
    /// With every weight zero.
    fn default() -> Self {
        Self::new(WIDTHS, 2, OUTPUTS)
    }
}

/// Turns log odds, held within `limit` either way, into probabilities.
#[multiversion(targets("x86_64+avx2"))]
pub fn to_probabilities(values: &mut [f32], limit: f32) {
    for value in values {
        *value = logistic(value.clamp(-limit, limit));
    }
}

/// The probability that has these log odds, to within a millionth. Unlike `exp`, it vectorises.
#[inline(always)]
pub fn logistic(odds: f32) -> f32 {
    // A short series gives the sixteenth root of the odds.
    let power = odds.clamp(-16.0, 16.0) / -16.0;
    let root = [6.0, 5.0, 4.0, 3.0, 2.0, 1.0].into_iter().fold(1.0, |sum, term: f32| 1.0 + sum * power * term.recip());
    1.0 / (1.0 + root.powi(16))
}

impl Network {
    /// With every weight zero. `widths` are the channels at a half, a quarter, an eighth and a sixteenth of the
    /// picture's size, `stem` the filters before the first halving, and `outputs` the values for each pixel.
    pub fn new(widths: [usize; 4], stem: usize, outputs: usize) -> Self {
        let filter = |side: usize, inputs: usize, outputs: usize, is_rectified: bool| {
            let (weights, biases) = (vec![0.0; side * side * inputs * outputs], vec![0.0; outputs]);
            Convolution { side, weights, biases, is_residual: false, is_rectified }
        };
        let convolve =
            |side, inputs, outputs, is_rectified| Layer::Convolve(filter(side, inputs, outputs, is_rectified));
        let block = |width: usize| Layer::Convolve(Convolution { is_residual: true, ..filter(3, width, width, true) });
        let mut layers = vec![convolve(3, INPUTS, widths[0], true)];
        layers.extend((1..stem).map(|_| block(widths[0])));
        let mut skips = Vec::new();
        for pair in widths.windows(2) {
            skips.push((layers.len(), pair[0], pair[1]));
            layers.extend([Layer::Fold, convolve(1, 4 * pair[0], pair[1], true), block(pair[1]), block(pair[1])]);
        }
        for (skip, fine, coarse) in skips.into_iter().rev() {
            layers.extend([convolve(1, coarse, fine, false), Layer::Double { skip }, block(fine)]);
        }
        layers.extend([convolve(1, widths[0], 2 * LANES, true), convolve(1, 2 * LANES, 4 * outputs, false)]);
        Self { layers }
    }

    /// From what [`Self::to_bytes`] gave. `None` if that was another network's.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::default().with_weights(bytes)
    }

    /// The same, for a network of this one's shape.
    pub fn with_weights(self, bytes: &[u8]) -> Option<Self> {
        let mut network = self;
        let halves: Vec<f16> = bytes.as_chunks().0.iter().map(|pair| f16::from_le_bytes(*pair)).collect();
        let mut stored = &halves[..];
        for filter in network.filters_mut() {
            for values in [&mut filter.weights, &mut filter.biases] {
                stored.split_off(..values.len())?.convert_to_f32_slice(values);
            }
        }
        stored.is_empty().then_some(network)
    }

    /// Every weight, at half precision.
    pub fn to_bytes(&self) -> Vec<u8> {
        let values = self.filters().flat_map(|filter| filter.weights.iter().chain(&filter.biases));
        values.flat_map(|value| f16::from_f32(*value).to_le_bytes()).collect()
    }

    /// The layers that have weights.
    pub fn filters(&self) -> impl Iterator<Item = &Convolution> {
        self.layers.iter().filter_map(|layer| if let Layer::Convolve(filter) = layer { Some(filter) } else { None })
    }

    /// The same, to change them.
    pub fn filters_mut(&mut self) -> impl Iterator<Item = &mut Convolution> {
        self.layers.iter_mut().filter_map(|layer| if let Layer::Convolve(filter) = layer { Some(filter) } else { None })
    }

    /// For each square of four pixels, [`OUTPUTS`] log odds for each [`quarter`]. `empty` is the same view of the
    /// board with no tiles on it.
    pub fn run(&self, image: &Image, empty: Option<&Image>) -> Tensor {
        self.run_on(input(image, empty))
    }

    /// The same for a picture that has been folded into a tensor already.
    pub fn run_on(&self, input: Tensor) -> Tensor {
        let is_skipped =
            |tensor: usize| self.layers.iter().any(|layer| matches!(layer, Layer::Double { skip } if *skip == tensor));
        // From within the pool, no layer has to wake it.
        rayon::scope(|_| self.tensors(input, is_skipped)).pop().expect("the network has layers")
    }

    /// The same after every tensor on the way there. Those that are not `kept` are left empty, which saves memory.
    pub fn tensors(&self, input: Tensor, kept: impl Fn(usize) -> bool) -> Vec<Tensor> {
        let mut tensors = vec![input];
        for (index, layer) in self.layers.iter().enumerate() {
            tensors.push(match layer {
                Layer::Fold => tensors[index].folded(),
                Layer::Convolve(filter) => filter.apply(&tensors[index]),
                Layer::Double { skip } => {
                    let mut sum = tensors[*skip].clone();
                    sum.add_doubled(&tensors[index]);
                    sum
                }
            });
            if !kept(index) {
                tensors[index].values = Vec::new();
            }
        }
        tensors
    }
}

/// The picture, folded once. Its edge is repeated up to a multiple of [`STRIDE`].
pub fn input(image: &Image, empty: Option<&Image>) -> Tensor {
    /// One pixel in so many is enough to measure the light.
    const LIGHT_STEP: usize = 23;
    /// The squared length of a change that noise alone can make.
    const NOISE: f32 = 0.12;
    // On a log scale, more light adds about the same everywhere.
    let scale: [f32; 256] = std::array::from_fn(|level| 2.5 * (level as f32 / 255.0 + BLACK_LEVEL).ln() + 0.9);
    let colour = |image: &Image, at: usize| Vector3::from(image.pixels()[at].map(|level| scale[usize::from(level)]));
    let [width, height] = image.size();
    let relit = empty.map(|empty| {
        let changes = (0..width * height).step_by(LIGHT_STEP).map(|at| colour(image, at) - colour(empty, at));
        (empty, Vector3::from_fn(|channel, _| quantile(changes.clone().map(|change| change[channel]), 0.5)))
    });
    let mut tensor = Tensor::new(image.size().map(|side| side.next_multiple_of(STRIDE) / 2), INPUTS);
    tensor.fill_with(|x, y, pixel| {
        let four = [0, 1, 2, 3]
            .map(|quarter| (2 * y + quarter / 2).min(height - 1) * width + (2 * x + quarter % 2).min(width - 1));
        let (colours, change) = pixel.split_at_mut(4 * 3);
        colours.copy_from_slice(four.map(|at| <[f32; 3]>::from(colour(image, at))).as_flattened());
        if let Some((empty, light)) = relit {
            let sum: Vector3<f32> = four.iter().map(|at| colour(image, *at) - colour(empty, *at) - light).sum();
            let sameness = NOISE / (NOISE + (sum / 2.0).norm_squared());
            // Never zero, which says that there is no earlier picture.
            change.copy_from_slice((sum / 2.0).push(0.4 + sameness).as_slice());
        }
    });
    tensor
}
