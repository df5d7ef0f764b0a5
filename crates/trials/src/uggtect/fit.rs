//! Fits the weights of the verdict on a monument to the answers of a trial.

use nalgebra::{SMatrix, SVector};
use tableref_referee::uggtect::{Cues, Weights, weigh};
use tableref_vision::network::logistic;

use super::case::Answer;

/// Steps of Newton's method. It has settled after half as many.
const NEWTON_STEPS: usize = 20;
/// Unsure answers on clear views that one wrong call is as bad as.
const WRONG_CALL: f32 = 25.0;
/// The factors on a weight that are tried, and the rounds of trying them.
const STEPS: [f32; 6] = [0.7, 0.85, 0.95, 1.05, 1.2, 1.4];
const ROUNDS: usize = 4;
/// The weights are judged at these factors too, so that they do not settle just beside a wrong call.
const JOLTS: [f32; 3] = [0.85, 1.0, 1.15];

/// The weight of each cue, by logistic regression over the views that accuse a monument.
pub fn cues(answers: &[Answer]) -> Cues {
    let charges = answers.iter().flat_map(|answer| {
        let views = answer.testimonies.iter().filter(|view| view.obstacle.is_none());
        views.filter_map(|view| Some((view.charge(&Weights::USUAL)?.cues, answer.flaw.is_some())))
    });
    regression(&charges.collect::<Vec<_>>())
}

/// A cue that has a usual size of 1 is held near a weight of 0, as firmly as by about four examples.
fn regression<const N: usize>(examples: &[(SVector<f32, N>, bool)]) -> SVector<f32, N> {
    let squares: SVector<f32, N> = examples.iter().map(|(cues, _)| cues.component_mul(cues)).sum();
    let stiffness = (squares / examples.len().max(1) as f32).add_scalar(1e-4);
    let mut weights = SVector::zeros();
    for _ in 0..NEWTON_STEPS {
        let (mut slope, mut curvature) = (stiffness.component_mul(&weights), SMatrix::from_diagonal(&stiffness));
        for (cues, is_so) in examples {
            let chance = logistic(cues.dot(&weights));
            slope += cues * (chance - f32::from(*is_so));
            curvature.ger(chance * (1.0 - chance), cues, cues, 1.0);
        }
        let Some(factors) = curvature.cholesky() else { break };
        weights -= factors.solve(&slope);
    }
    weights
}

fn each_weight(weights: &mut Weights) -> Vec<&mut f32> {
    vec![
        &mut weights.valid_margin,
        &mut weights.trust,
        &mut weights.min_visible,
        &mut weights.min_lead,
        &mut weights.invalid_odds,
        &mut weights.max_misreading,
        &mut weights.border_margin,
        &mut weights.surplus_margin,
        &mut weights.max_unexplained,
        &mut weights.right_side_odds,
        &mut weights.wrong_side_odds,
        &mut weights.min_fit,
    ]
}

/// The thresholds that cost least on these answers, found one at a time from today's.
pub fn thresholds(answers: &[Answer]) -> Weights {
    let cost = |weights: &Weights| -> f32 {
        let of = |answer: &Answer| match weigh(&answer.testimonies.iter().collect::<Vec<_>>(), weights).verdict {
            verdict if answer.is_wrong(verdict) => WRONG_CALL,
            verdict => f32::from(answer.is_clear && !answer.is_right(verdict)),
        };
        answers.iter().map(of).sum()
    };
    let scaled = |mut weights: Weights, index: usize, factor: f32| {
        *each_weight(&mut weights)[index] *= factor;
        weights
    };
    let mut best = Weights::USUAL;
    for index in (0..ROUNDS).flat_map(|_| 0..each_weight(&mut { Weights::USUAL }).len()) {
        let steady = |factor: f32| JOLTS.iter().map(|jolt| cost(&scaled(best, index, factor * jolt))).sum::<f32>();
        // A step must save a whole case, or noise would move the weights.
        let least = STEPS.into_iter().map(|step| (steady(step) + JOLTS.len() as f32, step)).chain([(steady(1.0), 1.0)]);
        best = scaled(best, index, least.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |least| least.1));
    }
    best
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;
    use crate::Dice;

    #[test]
    fn the_regression_finds_the_weights_that_made_its_examples() {
        let (mut dice, truth) = (Dice::new(1, 0), Vector3::new(1.0, -8.0, 0.0));
        let example = |_| {
            let cues = Vector3::new(1.0, dice.around(0.3), dice.around(2.0));
            (cues, dice.chance(logistic(cues.dot(&truth))))
        };
        let weights = regression(&(0..20_000).map(example).collect::<Vec<_>>());
        assert!((weights - truth).amax() < 0.3, "{weights}");
    }
}
