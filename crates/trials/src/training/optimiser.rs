//! Muon: each filter moves along its averaged gradient, with that matrix's singular values evened out. Biases move
//! as in Adam.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use tableref_vision::network::{Convolution, Network};

use super::gradient::Lesson;

/// The greatest step of a filter, as a singular value, and of a bias.
const FILTER_RATE: f32 = 0.006;
const BIAS_RATE: f32 = 0.002;
/// Draws the weights towards zero, for each unit of step.
const DECAY: f32 = 0.02;
/// The shares of the old averages of the gradient, and of its square, that a step keeps.
const MOMENTUM: f32 = 0.93;
const SQUARE_MOMENTUM: f32 = 0.99;
/// The shares of the training over which the rate rises at the start, and falls to nothing at the end.
const WARM_UP: f32 = 0.01;
const COOL_DOWN: f32 = 0.9;

pub struct Optimiser(Vec<Averages>);

struct Averages {
    gradient: Vec<f32>,
    bias_squares: Vec<f32>,
}

impl Optimiser {
    pub fn new(network: &Network) -> Self {
        let averages = |filter: &Convolution| Averages {
            gradient: vec![0.0; filter.weights.len() + filter.biases.len()],
            bias_squares: vec![0.0; filter.biases.len()],
        };
        Self(network.filters().map(averages).collect())
    }

    /// `progress` goes from 0 to 1 over the training.
    pub fn step(&mut self, network: &mut Network, lessons: &[Lesson], progress: f32, top_pace: f32) {
        let pace = top_pace * (progress / WARM_UP).min((1.0 - progress) / COOL_DOWN).min(1.0);
        let filters: Vec<_> = network.filters_mut().zip(&mut self.0).enumerate().collect();
        filters.into_par_iter().for_each(|(index, (filter, averages))| {
            let mut gradient = lessons[0].gradients[index].clone();
            for lesson in &lessons[1..] {
                gradient.iter_mut().zip(&lesson.gradients[index]).for_each(|(sum, part)| *sum += part);
            }
            averages.step(filter, gradient, pace);
        });
    }
}

impl Averages {
    fn step(&mut self, filter: &mut Convolution, mut gradient: Vec<f32>, pace: f32) {
        let (count, outputs) = (filter.weights.len(), filter.biases.len());
        for (square, slope) in self.bias_squares.iter_mut().zip(&gradient[count..]) {
            *square += (slope * slope - *square) * (1.0 - SQUARE_MOMENTUM);
        }
        for (average, slope) in self.gradient.iter_mut().zip(&mut gradient) {
            *average += (*slope - *average) * (1.0 - MOMENTUM);
            // Nesterov's look ahead.
            *slope += (*average - *slope) * MOMENTUM;
        }
        for ((bias, slope), square) in filter.biases.iter_mut().zip(&gradient[count..]).zip(&self.bias_squares) {
            *bias -= pace * BIAS_RATE * slope / (square.sqrt() + 1e-9);
        }
        let matrix = ArrayView2::from_shape((count / outputs, outputs), &gradient[..count]).expect("that is its shape");
        for (weight, step) in filter.weights.iter_mut().zip(&orthogonalised(matrix)) {
            *weight -= pace * FILTER_RATE * (step + DECAY * *weight);
        }
    }
}

/// Brings every singular value near 1, by the Newton-Schulz iteration with Muon's published coefficients.
fn orthogonalised(matrix: ArrayView2<f32>) -> Array2<f32> {
    const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    const ROUNDS: usize = 5;
    let matrix = &matrix / (matrix.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12);
    // Each round multiplies by a polynomial of the small Gram matrix, so only that need be carried along.
    let identity = Array2::<f32>::eye(matrix.ncols());
    let (mut gram, mut factor) = (matrix.t().dot(&matrix), identity.clone());
    for _ in 0..ROUNDS {
        let polynomial = &identity * COEFFICIENTS[0] + &gram * COEFFICIENTS[1] + gram.dot(&gram) * COEFFICIENTS[2];
        gram = polynomial.dot(&gram).dot(&polynomial);
        factor = factor.dot(&polynomial);
    }
    matrix.dot(&factor)
}
