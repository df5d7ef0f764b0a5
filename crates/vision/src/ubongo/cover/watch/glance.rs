//! A very small picture, for telling cheaply what has changed.

use ndarray::{Array2, Zip};

use crate::ubongo::cover::colours::{Colour, median_colour};

/// A difference on the soft log scale that noise and compression stay under.
const CHANGE: f32 = 0.2;
/// How much brighter or darker the bands of a mains lamp, or a passing shadow, make one part than the rest.
const LIGHT_SLACK: f32 = 0.15;
/// One pixel in so many is enough to measure the light.
const LIGHT_STEP: usize = 5;

/// Colours on the soft log scale.
#[derive(Clone, Default)]
pub struct Glance(pub Array2<Colour>);

impl Glance {
    /// Which pixels differ, once a change of light over the whole is taken out.
    pub fn changes(&self, before: &Self) -> Array2<bool> {
        if self.0.dim() != before.0.dim() {
            return Array2::from_elem(self.0.dim(), true);
        }
        let relight = self.light_since(before);
        Zip::from(&self.0).and(&before.0).map_collect(|now, before| is_change(now - before - relight))
    }

    /// For glances of one size.
    pub fn light_since(&self, before: &Self) -> Colour {
        let differences = self.0.iter().zip(&before.0).step_by(LIGHT_STEP).map(|(now, before)| now - before);
        median_colour(&differences.collect::<Vec<_>>())
    }
}

pub fn is_change(difference: Colour) -> bool {
    less_light(difference, LIGHT_SLACK).norm_squared() > CHANGE * CHANGE
}

/// What is left of a difference if the light may have changed by `slack`.
pub fn less_light(difference: Colour, slack: f32) -> Colour {
    difference.add_scalar(-difference.mean().clamp(-slack, slack))
}
