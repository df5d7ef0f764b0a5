//! The loss on one example, and its gradient by backpropagation.

use tableref_vision::network::{Convolution, Layer, Network, Strided, Tensor, add_product, logistic, quarter};

use super::Example;

/// What one example teaches.
pub struct Lesson {
    /// The mean cross-entropy of each class.
    pub losses: Vec<f32>,
    /// How much of the example is grossly wrong. A blurred edge adds little.
    pub difficulty: f32,
    /// For each filter, the gradient of its weights and then of its biases.
    pub gradients: Vec<Vec<f32>>,
}

pub fn of<const N: usize>(network: &Network, input: Tensor, example: &Example<N>, importance: &[f32; N]) -> Lesson {
    let tensors = network.tensors(input, |_| true);
    let (losses, difficulty, mut error) = loss(&tensors[network.layers.len()], example, importance);
    let (mut gradients, mut skipped) = (Vec::new(), Vec::<(usize, Tensor)>::new());
    for (index, layer) in network.layers.iter().enumerate().rev() {
        let (input, output) = (&tensors[index], &tensors[index + 1]);
        if let Some((_, more)) = skipped.pop_if(|(tensor, _)| *tensor == index + 1) {
            error.values.iter_mut().zip(more.values).for_each(|(error, more)| *error += more);
        }
        error = match layer {
            Layer::Fold => {
                let mut before = Tensor::new(input.size, input.channels);
                for (x, y) in input.pixels() {
                    let part = &error.pixel(x / 2, y / 2)[quarter(x, y) * input.channels..][..input.channels];
                    before.pixel_mut(x, y).copy_from_slice(part);
                }
                before
            }
            Layer::Double { skip } => {
                let mut before = Tensor::new(input.size, input.channels);
                for (x, y) in error.pixels() {
                    let sums = before.pixel_mut(x / 2, y / 2);
                    sums.iter_mut().zip(error.pixel(x, y)).for_each(|(sum, part)| *sum += part);
                }
                skipped.push((*skip, error));
                before
            }
            Layer::Convolve(filter) => {
                if filter.is_rectified {
                    let pairs = error.values.iter_mut().zip(&output.values);
                    pairs.for_each(|(error, output)| *error = if *output > 0.0 { *error } else { 0.0 });
                }
                gradients.push(filter_gradient(filter, input, &error));
                if index > 0 { transposed(filter, input.channels).apply(&error) } else { error }
            }
        };
    }
    gradients.reverse();
    Lesson { losses, difficulty, gradients }
}

fn loss<const N: usize>(odds: &Tensor, example: &Example<N>, importance: &[f32; N]) -> (Vec<f32>, f32, Tensor) {
    /// One pixel in so many is enough for the figure that is reported.
    const REPORTED: usize = 53;
    let (side, count) = (example.image.width(), example.truth.len() as f32);
    let room = odds.channels / 4;
    let (mut truths, mut losses) = (Tensor::new(odds.size, odds.channels), vec![0.0; N]);
    for ((x, y), truth) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))).zip(&example.truth) {
        let truth = truth.map(|level| f32::from(level) / 255.0);
        truths.pixel_mut(x / 2, y / 2)[quarter(x, y) * room..][..N].copy_from_slice(&truth);
        for class in (0..N).take_while(|_| (y * side + x) % REPORTED == 0) {
            let odds = odds.pixel(x / 2, y / 2)[quarter(x, y) * room + class].clamp(-16.0, 16.0);
            losses[class] += (odds.exp().ln_1p() - odds * truth[class]) * REPORTED as f32 / count;
        }
    }
    let weight = |channel: usize| importance.get(channel % room).map_or(0.0, |importance| importance / count);
    let weights: Vec<f32> = (0..odds.channels).map(weight).collect();
    let (mut error, mut difficulties) = (truths, vec![0.0; odds.channels]);
    for (x, y) in odds.pixels() {
        let channels = error.pixel_mut(x, y).iter_mut().zip(odds.pixel(x, y)).zip(&weights).zip(&mut difficulties);
        for (((value, odds), weight), difficulty) in channels {
            let miss = logistic(odds.clamp(-16.0, 16.0)) - *value;
            *value = weight * miss;
            *difficulty += *value * miss * miss * miss;
        }
    }
    (losses, difficulties.iter().sum(), error)
}

fn filter_gradient(filter: &Convolution, input: &Tensor, error: &Tensor) -> Vec<f32> {
    /// Places that are summed at a time, so that they stay in the nearest cache.
    const RUN: usize = 96;
    let mut gradient = vec![0.0; filter.weights.len() + filter.biases.len()];
    let (weights, biases) = gradient.split_at_mut(filter.weights.len());
    for first in error.span().step_by(RUN) {
        let errors = &error.values[error.at(first..error.span().end.min(first + RUN))];
        for (values, sums) in filter.rows(input, first).zip(weights.chunks_mut(filter.weights.len() / filter.side)) {
            add_product(sums, &[Strided { values, row_step: 1, column_step: input.channels }], errors, error.channels);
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
    use tableref_vision::network::{OUTPUTS, input};

    const IMPORTANCE: [f32; 6] = [3.5, 1.2, 3.0, 3.5, 0.7, 0.4];

    #[test]
    fn the_gradient_says_how_the_loss_changes() {
        let (network, mut dice, mut image) =
            (crate::training::untrained(Network::default(), 1), Dice::new(1, 0), Image::new(32, 32));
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
        for (index, gradient) in
            of(&network, input(&example.image, None), &example, &IMPORTANCE).gradients.iter().enumerate()
        {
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
