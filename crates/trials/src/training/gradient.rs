//! The loss on one example, and its gradient by backpropagation.

use tableref_vision::network::{Convolution, Layer, Network, OUTPUTS, Strided, Tensor, add_product, quarter};
use tableref_vision::ubongo::Class;

use super::Example;

/// In the order of [`Class`]. Thin and small things count more, since they have few pixels.
const IMPORTANCE: [f32; Class::COUNT] = [3.5, 1.2, 3.0, 3.5, 0.7, 0.4];

/// What one example teaches.
pub struct Lesson {
    /// The mean cross-entropy of each class.
    pub losses: [f32; Class::COUNT],
    /// For each filter, the gradient of its weights and then of its biases.
    pub gradients: Vec<Vec<f32>>,
}

pub fn of(network: &Network, example: &Example) -> Lesson {
    let tensors = network.tensors(&example.image, example.empty.as_ref(), |_| true);
    let (losses, mut error) = loss(&tensors[network.layers.len()], example);
    let (mut gradients, mut skipped) = (Vec::new(), Vec::<(usize, Tensor)>::new());
    for (index, layer) in network.layers.iter().enumerate().rev() {
        let (input, output) = (&tensors[index], &tensors[index + 1]);
        if let Some((_, more)) = skipped.pop_if(|(tensor, _)| *tensor == index + 1) {
            error.values.iter_mut().zip(more.values).for_each(|(error, more)| *error += more);
        }
        let mut before = Tensor::new(input.size, input.channels);
        match layer {
            Layer::Fold => {
                for (x, y) in input.pixels() {
                    let part = &error.pixel(x / 2, y / 2)[quarter(x, y) * input.channels..][..input.channels];
                    before.pixel_mut(x, y).copy_from_slice(part);
                }
            }
            Layer::Double { skip } => {
                for (x, y) in error.pixels() {
                    before
                        .pixel_mut(x / 2, y / 2)
                        .iter_mut()
                        .zip(error.pixel(x, y))
                        .for_each(|(sum, part)| *sum += part);
                }
                skipped.push((*skip, error));
            }
            Layer::Convolve(filter) => {
                if filter.is_rectified {
                    let pairs = error.values.iter_mut().zip(&output.values);
                    pairs.for_each(|(error, output)| *error = if *output > 0.0 { *error } else { 0.0 });
                }
                gradients.push(filter_gradient(filter, input, &error));
                if index > 0 {
                    before = transposed(filter, input.channels).apply(&error);
                }
            }
        }
        error = before;
    }
    gradients.reverse();
    Lesson { losses, gradients }
}

fn loss(odds: &Tensor, example: &Example) -> ([f32; Class::COUNT], Tensor) {
    /// One pixel in so many is enough for the figure that is reported.
    const REPORTED: usize = 13;
    let (side, count) = (example.image.width(), example.truth.len() as f32);
    let (mut losses, mut error) = ([0.0; Class::COUNT], Tensor::new(odds.size, odds.channels));
    for (at, truth) in example.truth.iter().enumerate() {
        let (x, y) = (at % side, at / side);
        let first = quarter(x, y) * OUTPUTS;
        let (odds, error) = (&odds.pixel(x / 2, y / 2)[first..], &mut error.pixel_mut(x / 2, y / 2)[first..]);
        for class in 0..Class::COUNT {
            let (odds, truth) = (odds[class].clamp(-16.0, 16.0), f32::from(truth[class]) / 255.0);
            error[class] = IMPORTANCE[class] * (1.0 / (1.0 + (-odds).exp()) - truth) / count;
            if at % REPORTED == 0 {
                losses[class] += (odds.exp().ln_1p() - odds * truth) * REPORTED as f32 / count;
            }
        }
    }
    (losses, error)
}

fn filter_gradient(filter: &Convolution, input: &Tensor, error: &Tensor) -> Vec<f32> {
    /// Places that are summed at a time, so that they stay in the nearest cache.
    const RUN: usize = 96;
    let mut gradient = vec![0.0; filter.weights.len() + filter.biases.len()];
    let (weights, biases) = gradient.split_at_mut(filter.weights.len());
    for first in error.span().step_by(RUN) {
        let errors = &error.values[error.at(first..error.span().end.min(first + RUN))];
        for (values, sums) in filter.rows(input, first).zip(weights.chunks_mut(filter.weights.len() / filter.side)) {
            add_product(sums, Strided { values, row_step: 1, column_step: input.channels }, errors, error.channels);
        }
        for pixel in errors.chunks_exact(error.channels) {
            biases.iter_mut().zip(pixel).for_each(|(sum, error)| *sum += error);
        }
    }
    gradient
}

/// The filter that carries an error from the output back to the input.
fn transposed(filter: &Convolution, inputs: usize) -> Convolution {
    let (outputs, mut weights) = (filter.biases.len(), Vec::with_capacity(filter.weights.len()));
    for tap in filter.weights.chunks(inputs * outputs).rev() {
        for output in 0..outputs {
            weights.extend(tap[output..].iter().step_by(outputs));
        }
    }
    Convolution { weights, biases: vec![0.0; inputs], is_rectified: false, ..*filter }
}

#[cfg(test)]
mod tests {
    use tableref_vision::Image;

    use super::*;
    use crate::dice::Dice;

    #[test]
    fn the_gradient_says_how_the_loss_changes() {
        let (network, mut dice, mut image) = (crate::training::untrained(1), Dice::new(1, 0), Image::new(32, 32));
        image.pixels_mut().as_flattened_mut().fill_with(|| dice.among(0..=255));
        let example = Example {
            image,
            empty: None,
            truth: (0..32 * 32).map(|_| [0; 6].map(|_| dice.pick(&[0, 0, 255]))).collect(),
        };
        let total = |network: &Network| {
            let odds = network.run(&example.image, example.empty.as_ref());
            let of_pixel = |(at, truth): (usize, &[u8; 6])| {
                let odds = &odds.pixel(at % 32 / 2, at / 64)[quarter(at % 32, at / 32) * OUTPUTS..];
                let of_class = |class: usize| odds[class].exp().ln_1p() - odds[class] * f32::from(truth[class] / 255);
                (0..6).map(|class| f64::from(IMPORTANCE[class] * of_class(class))).sum::<f64>()
            };
            example.truth.iter().enumerate().map(of_pixel).sum::<f64>() / 1024.0
        };
        for (index, gradient) in of(&network, &example).gradients.iter().enumerate() {
            let length = gradient.iter().map(|value| value * value).sum::<f32>().sqrt();
            let [down, up] = [-0.002, 0.002].map(|step| {
                let mut nudged = network.clone();
                let filter = nudged.filters_mut().nth(index).unwrap();
                let values = filter.weights.iter_mut().chain(&mut filter.biases);
                values.zip(gradient).for_each(|(value, slope)| *value += step * slope / length);
                total(&nudged)
            });
            let slope = (up - down) / 0.004;
            assert!((slope / f64::from(length) - 1.0).abs() < 0.05, "filter {index}: {slope} for {length}");
        }
    }
}
