//! Trains the network on drawn scenes.

mod gradient;
mod optimiser;
mod pool;

use anyhow::Result;
use rayon::prelude::*;
use tableref_vision::Image;
use tableref_vision::network::{Network, Tensor};

use self::optimiser::Optimiser;
use self::pool::Pool;
use crate::dice::Dice;

/// Pixels along a training patch. A smaller example is used whole.
const PATCH: usize = 128;
/// Patches for each step.
const BATCH: usize = 6;
/// Scenes that are drawn at a time, and before the first step.
const SCENES_AT_ONCE: usize = 16;
const FIRST_SCENES: usize = 160;
/// Steps between reports.
const REPORT_PERIOD: usize = 500;

/// What one network is taught, which gives `N` numbers for each pixel.
pub struct Course<const N: usize> {
    /// What the network makes of an example first.
    pub input: fn(&Example<N>) -> Tensor,
    /// How much each counts in the loss.
    pub importance: [f32; N],
    /// The share of patches that are turned. The rest are at most mirrored.
    pub turning: f32,
    /// A pixel's truth in a flipped patch.
    pub flipped: fn([u8; N], Flip) -> [u8; N],
    /// Examples that are kept. Each is used several times, cut, turned and tinted anew.
    pub pool: usize,
    /// Steps between two new scenes.
    pub steps_per_scene: usize,
}

/// What is done to a patch, in this order.
#[derive(Clone, Copy)]
pub struct Flip {
    /// Left and right are exchanged.
    pub is_mirrored: bool,
    /// Top and bottom are.
    pub is_upturned: bool,
    /// Rows and columns are.
    pub is_transposed: bool,
}

/// A square picture, and for each pixel what the network should say, out of 255.
#[derive(Clone)]
pub struct Example<const N: usize> {
    /// What the network is shown.
    pub image: Image,
    /// The same view with no tiles on the board, if it is shown that too.
    pub empty: Option<Image>,
    /// Row after row.
    pub truth: Vec<[u8; N]>,
}

impl<const N: usize> Example<N> {
    /// A random part, turned or mirrored, in slightly other light.
    fn patch(&self, dice: &mut Dice, course: &Course<N>) -> Self {
        let side = self.image.width();
        let size = PATCH.min(side);
        let [left, top] = [0; 2].map(|_| dice.among(0..=side - size));
        let turning = if dice.chance(course.turning) { 0.5 } else { 0.0 };
        let flip = Flip {
            is_mirrored: dice.chance(0.5),
            is_upturned: dice.chance(turning),
            is_transposed: dice.chance(turning),
        };
        let source = |at: usize| {
            let (x, y) = if flip.is_transposed { (at / size, at % size) } else { (at % size, at / size) };
            let flipped = |at: usize, is_flipped: bool| if is_flipped { size - 1 - at } else { at };
            (top + flipped(y, flip.is_upturned)) * side + left + flipped(x, flip.is_mirrored)
        };
        let (gamma, gain) = (dice.scale(0.8..1.3), dice.scale(0.88..1.1));
        let curves: [[u8; 256]; 3] = [0; 3].map(|_| {
            let gain = 255.0 * gain * dice.scale(0.94..1.06);
            std::array::from_fn(|level| ((level as f32 / 255.0).powf(gamma) * gain) as u8)
        });
        let cut = |whole: &Image| {
            let (mut image, pixels) = (Image::new(size, size), whole.pixels());
            for (at, pixel) in image.pixels_mut().iter_mut().enumerate() {
                *pixel = std::array::from_fn(|channel| curves[channel][usize::from(pixels[source(at)][channel])]);
            }
            image
        };
        let truth = (0..size * size).map(|at| (course.flipped)(self.truth[source(at)], flip)).collect();
        Self { image: cut(&self.image), empty: self.empty.as_ref().map(cut), truth }
    }
}

/// Random weights that keep the signal's size from layer to layer.
pub fn untrained(mut network: Network, seed: u64) -> Network {
    let mut dice = Dice::new(seed, u64::MAX);
    for filter in network.filters_mut() {
        let inputs = (filter.weights.len() / filter.biases.len()) as f32;
        let reach = (6.0 / inputs).sqrt() * if filter.is_residual { 0.3 } else { 0.8 };
        filter.weights.iter_mut().for_each(|weight| *weight = dice.around(reach));
    }
    network
}

/// Takes `steps` steps, at `pace` times the usual rate, on the examples that `draw` gives for each number. Now and then, `report` gets the step, the
/// loss of each class since the last time, and the network.
pub fn train<const N: usize>(
    mut network: Network,
    course: &Course<N>,
    seed: u64,
    steps: usize,
    pace: f32,
    draw: impl Fn(u64) -> Result<Vec<Example<N>>> + Sync,
    mut report: impl FnMut(usize, &[f32], &Network) -> Result<()>,
) -> Result<()> {
    let (mut optimiser, mut dice) = (Optimiser::new(&network), Dice::new(seed, u64::MAX - 1));
    let (mut pool, mut scenes) = (Pool::new(course.pool), 0);
    let mut losses = [0.0; N];
    for step in 1..=steps {
        if scenes < FIRST_SCENES + step / course.steps_per_scene {
            let numbers = scenes..(scenes + SCENES_AT_ONCE).max(FIRST_SCENES);
            scenes = numbers.end;
            let drawn: Result<Vec<_>> = numbers.into_par_iter().map(|number| draw(number as u64)).collect();
            pool.extend(drawn?.into_iter().flatten());
        }
        let picks: Vec<(usize, Dice)> = (0..BATCH).map(|_| (pool.pick(&mut dice), dice.fork())).collect();
        let learn = |(index, dice): &(usize, Dice)| {
            let patch = pool.example(*index).patch(&mut dice.clone(), course);
            gradient::of(&network, (course.input)(&patch), &patch, &course.importance)
        };
        let lessons: Vec<gradient::Lesson> = picks.par_iter().map(learn).collect();
        for ((index, _), lesson) in picks.iter().zip(&lessons) {
            pool.rate(*index, lesson.difficulty);
            losses.iter_mut().zip(&lesson.losses).for_each(|(sum, loss)| *sum += loss / (BATCH * REPORT_PERIOD) as f32);
        }
        optimiser.step(&mut network, &lessons, step as f32 / steps as f32, pace);
        if step % REPORT_PERIOD == 0 || step == steps {
            report(step, &std::mem::replace(&mut losses, [0.0; N]), &network)?;
        }
    }
    Ok(())
}
