//! Fits the cover judge's weights, so that the true account of each picture is the likeliest.

use tableref_vision::ubongo::{Account, Cue, Cues};

use super::attempt::Attempt;
use super::case::Answer;

const STEPS: usize = 4000;
/// The factor of e by which a weight changes in a step, at most.
const RATE: f32 = 0.002;
/// Holds a weight that the cases say little about near its present value: nats for each factor of e, squared.
const STIFFNESS: f32 = 8.0;

/// The cues of each rival explanation of one picture, the true one first.
fn rivals(answer: &Answer) -> Option<Vec<Cues>> {
    let truth = if answer.attempt == Attempt::Right { Account::Exact } else { Account::Faulty };
    let mut all: Vec<_> = answer.explanations.iter().collect();
    all.sort_by_key(|explanation| explanation.account != truth);
    (answer.is_clear && all.len() > 1 && all[0].account == truth).then(|| all.iter().map(|rival| rival.cues).collect())
}

/// By multinomial logistic regression on a log scale, which keeps each weight positive. The rivals were found with
/// the present weights, so a second round may improve on the first.
pub fn weights(answers: &[Answer]) -> Cues {
    fitted(Cues::from(Cue::ALL.map(Cue::weight)), &answers.iter().filter_map(rivals).collect::<Vec<_>>())
}

fn fitted(present: Cues, pictures: &[Vec<Cues>]) -> Cues {
    let mut change = Cues::zeros();
    for _ in 0..STEPS {
        let weights = present.component_mul(&change.map(f32::exp));
        let slope = |rivals: &Vec<Cues>| {
            let least = rivals.iter().map(|cues| cues.dot(&weights)).fold(f32::INFINITY, f32::min);
            let odds = |cues: &Cues| (least - cues.dot(&weights)).exp();
            rivals[0] - rivals.iter().map(|cues| cues * odds(cues)).sum::<Cues>() / rivals.iter().map(odds).sum::<f32>()
        };
        let gradient = pictures.iter().map(slope).sum::<Cues>().component_mul(&weights) + change * STIFFNESS;
        change -= gradient.map(|slope| RATE * slope.clamp(-1.0, 1.0));
    }
    present.component_mul(&change.map(f32::exp))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_that_tells_gains_weight_and_one_that_misleads_loses_it() {
        let pictures = vec![vec![Cues::ith(0, 1.0), Cues::ith(1, 1.0)]; 50];
        let weights = fitted(Cues::repeat(1.0), &pictures);
        assert!(weights[0] < 0.8 && weights[1] > 1.5 && weights[2] == 1.0, "{weights}");
    }
}
