//! The examples at hand. Most teach little after a first look, so the difficult ones are drawn more often.

use std::collections::VecDeque;

use super::Example;
use crate::dice::Dice;

/// The priority of an example that was never used: well above the usual difficulty.
const FRESH: f32 = 0.15;
/// The least and the greatest difficulty that count. The easy ones must not be forgotten, and some cannot be learnt.
const DIFFICULTY: [f32; 2] = [0.008, 0.12];
/// The share of its priority that an example keeps with each use, so that none is learnt by heart.
const WEAR: f32 = 0.9;
/// The factor on a view with the empty board, which is what games are judged by.
const WITH_EMPTY: f32 = 2.0;

struct Entry<const N: usize> {
    example: Example<N>,
    priority: f32,
    uses: i32,
}

pub struct Pool<const N: usize> {
    entries: VecDeque<Entry<N>>,
    capacity: usize,
}

impl<const N: usize> Pool<N> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: VecDeque::new(), capacity }
    }

    pub fn extend(&mut self, examples: impl Iterator<Item = Example<N>>) {
        self.entries.extend(examples.map(|example| Entry { example, priority: FRESH, uses: 0 }));
        self.entries.drain(..self.entries.len().saturating_sub(self.capacity));
    }

    /// An index, with a chance in proportion to its priority.
    pub fn pick(&self, dice: &mut Dice) -> usize {
        let mut left = dice.within(0.0..self.entries.iter().map(|entry| entry.priority).sum());
        let is_reached = |entry: &Entry<N>| {
            left -= entry.priority;
            left < 0.0
        };
        self.entries.iter().position(is_reached).unwrap_or(0)
    }

    pub fn example(&self, index: usize) -> &Example<N> {
        &self.entries[index].example
    }

    /// Takes note of how an example went.
    pub fn rate(&mut self, index: usize, difficulty: f32) {
        let entry = &mut self.entries[index];
        let worth = if entry.example.empty.is_some() { WITH_EMPTY } else { 1.0 };
        entry.uses += 1;
        entry.priority = worth * difficulty.clamp(DIFFICULTY[0], DIFFICULTY[1]) * WEAR.powi(entry.uses);
    }
}
