//! Trains the network on drawn scenes.

mod gradient;
mod optimiser;

use anyhow::Result;
use rayon::prelude::*;
use tableref_vision::Image;
use tableref_vision::network::Network;
use tableref_vision::ubongo::Class;

use self::optimiser::Optimiser;
use crate::dice::Dice;

/// Pixels along a training patch.
const PATCH: usize = 128;
/// Patches for each step.
const BATCH: usize = 6;
/// Examples that are kept, and steps between two scenes. Drawing an example costs more than learning from it, so
/// each is used about four times, cut, turned and tinted anew.
const POOL: usize = 6000;
const STEPS_PER_SCENE: usize = 3;
/// Scenes that are drawn at a time, and before the first step.
const SCENES_AT_ONCE: usize = 16;
const FIRST_SCENES: usize = 160;
/// Steps between reports.
const REPORT_PERIOD: usize = 500;

/// A square picture, and for each pixel the share of each class out of 255.
#[derive(Clone)]
pub struct Example {
    /// What the network is shown.
    pub image: Image,
    /// The same view with no tiles on the board, if it is shown that too.
    pub empty: Option<Image>,
    /// Row after row.
    pub truth: Vec<[u8; Class::COUNT]>,
}

impl Example {
    /// A random part, turned or mirrored, in slightly other light.
    fn patch(&self, dice: &mut Dice) -> Self {
        let side = self.image.width();
        let [left, top] = [0; 2].map(|_| dice.among(0..=side - PATCH));
        let [transposed, mirrored, upturned] = [0; 3].map(|_| dice.chance(0.5));
        let source = |at: usize| {
            let (x, y) = if transposed { (at / PATCH, at % PATCH) } else { (at % PATCH, at / PATCH) };
            (top + if upturned { PATCH - 1 - y } else { y }) * side + left + if mirrored { PATCH - 1 - x } else { x }
        };
        let (gamma, gain) = (dice.scale(0.8..1.3), dice.scale(0.88..1.1));
        let curves: [[u8; 256]; 3] = [0; 3].map(|_| {
            let gain = 255.0 * gain * dice.scale(0.94..1.06);
            std::array::from_fn(|level| ((level as f32 / 255.0).powf(gamma) * gain) as u8)
        });
        let cut = |whole: &Image| {
            let (mut image, pixels) = (Image::new(PATCH, PATCH), whole.pixels());
            for (at, pixel) in image.pixels_mut().iter_mut().enumerate() {
                *pixel = std::array::from_fn(|channel| curves[channel][usize::from(pixels[source(at)][channel])]);
            }
            image
        };
        let truth = (0..PATCH * PATCH).map(|at| self.truth[source(at)]).collect();
        Self { image: cut(&self.image), empty: self.empty.as_ref().map(cut), truth }
    }
}

/// Random weights that keep the signal's size from layer to layer.
pub fn untrained(seed: u64) -> Network {
    let (mut network, mut dice) = (Network::default(), Dice::new(seed, u64::MAX));
    for filter in network.filters_mut() {
        let inputs = (filter.weights.len() / filter.biases.len()) as f32;
        let reach = (6.0 / inputs).sqrt() * if filter.is_residual { 0.3 } else { 0.8 };
        filter.weights.iter_mut().for_each(|weight| *weight = dice.around(reach));
    }
    network
}

/// Takes `steps` steps, at `pace` times the usual rate, on the examples that `draw` gives for each number. Now and then, `report` gets the step, the
/// loss of each class since the last time, and the network.
pub fn train(
    mut network: Network,
    seed: u64,
    steps: usize,
    pace: f32,
    draw: impl Fn(u64) -> Result<Vec<Example>> + Sync,
    mut report: impl FnMut(usize, [f32; Class::COUNT], &Network) -> Result<()>,
) -> Result<()> {
    let (mut optimiser, mut dice) = (Optimiser::new(&network), Dice::new(seed, u64::MAX - 1));
    let (mut pool, mut scenes) = (std::collections::VecDeque::new(), 0);
    let mut losses = [0.0; Class::COUNT];
    for step in 1..=steps {
        if scenes < FIRST_SCENES + step / STEPS_PER_SCENE {
            let numbers = scenes..(scenes + SCENES_AT_ONCE).max(FIRST_SCENES);
            scenes = numbers.end;
            let drawn: Result<Vec<_>> = numbers.into_par_iter().map(|number| draw(number as u64)).collect();
            pool.extend(drawn?.into_iter().flatten());
            pool.drain(..pool.len().saturating_sub(POOL));
        }
        let picks: Vec<(&Example, Dice)> =
            (0..BATCH).map(|_| (&pool[dice.among(0..pool.len())], dice.fork())).collect();
        let lessons: Vec<gradient::Lesson> = picks
            .into_par_iter()
            .map(|(example, mut dice)| gradient::of(&network, &example.patch(&mut dice)))
            .collect();
        for lesson in &lessons {
            losses.iter_mut().zip(lesson.losses).for_each(|(sum, loss)| *sum += loss / (BATCH * REPORT_PERIOD) as f32);
        }
        optimiser.step(&mut network, &lessons, step as f32 / steps as f32, pace);
        if step % REPORT_PERIOD == 0 || step == steps {
            report(step, std::mem::take(&mut losses), &network)?;
        }
    }
    Ok(())
}
