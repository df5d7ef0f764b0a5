//! Seeded chance, in few words.

use std::ops::Range;

use rand::distr::uniform::{SampleRange, SampleUniform};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

/// The same seed throws the same numbers on every machine.
#[derive(Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The `number`th of the independent dice that one seed gives.
    pub fn new(seed: u64, number: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(number);
        Self(generator)
    }

    /// Dice whose use does not change what these throw next.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.random(), 0)
    }

    /// Evenly from a range.
    pub fn among<T: SampleUniform>(&mut self, range: impl SampleRange<T>) -> T {
        self.0.random_range(range)
    }

    /// Evenly from a range of real numbers.
    pub fn within(&mut self, range: Range<f32>) -> f32 {
        self.among(range)
    }

    /// Evenly on a log scale.
    pub fn scale(&mut self, range: Range<f32>) -> f32 {
        self.within(range.start.ln()..range.end.ln()).exp()
    }

    /// Up to `reach` to either side of zero.
    pub fn around(&mut self, reach: f32) -> f32 {
        self.within(-1.0..1.0) * reach
    }

    /// True in this share of throws.
    pub fn chance(&mut self, share: f32) -> bool {
        self.within(0.0..1.0) < share
    }

    /// One of some items, of which there must be one.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.among(0..items.len())].clone()
    }
}
