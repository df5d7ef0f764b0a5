//! A very small picture, for telling cheaply what has changed.

use ndarray::{Array2, Zip};

use crate::ubongo::cover::colours::{Colour, median_colour};

/// A difference on the soft log scale that noise and compression stay under.
const CHANGE: f32 = 0.2;
/// How much brighter or darker the bands of a mains lamp, or a passing shadow, make one part than the rest.
const LIGHT_SLACK: f32 = 0.15;
/// As much again between two frames, in which a bright band and a dark one may have traded places.
const BAND_SLACK: f32 = LIGHT_SLACK;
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
        Zip::from(&self.0)
            .and(&before.0)
            .map_collect(|now, before| is_change(less_light(now - before - relight, BAND_SLACK)))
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

/// Stricter than being no change, which a pale tile under a bright band can pass for.
pub fn is_same(difference: Colour) -> bool {
    less_light(difference, LIGHT_SLACK).norm() < CHANGE / 2.0
}

/// What is left of a difference if the light may have changed by `slack`.
pub fn less_light(difference: Colour, slack: f32) -> Colour {
    difference.add_scalar(-difference.mean().clamp(-slack, slack))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn bands_that_trade_places_are_no_change_but_a_hand_is() {
        let banded = |phase: f32| {
            Glance(Array2::from_shape_fn((24, 24), |(row, _)| {
                Colour::repeat(0.17 * (row as f32 * PI / 6.0 + phase).sin())
            }))
        };
        let mut now = banded(PI);
        assert!(!now.changes(&banded(0.0)).iter().any(|has_changed| *has_changed));
        now.0[(5, 5)] += Colour::new(-0.5, -0.3, -0.05);
        assert!(now.changes(&banded(0.0))[(5, 5)]);
    }

    #[test]
    fn a_pale_tile_is_not_the_paper_under_it() {
        assert!(is_same(Colour::repeat(LIGHT_SLACK)));
        assert!(!is_same(Colour::new(-0.02, -0.15, -0.22)));
    }
}
