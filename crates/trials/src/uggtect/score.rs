//! Runs many monuments, tallies the answers, and fits the verdict's weights to them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Weights, weigh};

use super::case::{Answer, Case, Given};
use super::flaws::FLAWS;
use crate::tally::{Tally, word};

/// Unsure answers on clear views that one wrong call is as bad as.
const WRONG_CALL: f32 = 25.0;
/// The factors on a weight that are tried, and the rounds of trying them.
const STEPS: [f32; 6] = [0.7, 0.85, 0.95, 1.05, 1.2, 1.4];
const ROUNDS: usize = 4;
/// The weights are judged at these factors too, so that they do not settle just beside a wrong call.
const JOLTS: [f32; 3] = [0.85, 1.0, 1.15];

impl Answer {
    fn is_right(&self, verdict: Verdict) -> bool {
        verdict == if self.flaw.is_some() { Verdict::Invalid } else { Verdict::Valid }
    }

    fn is_wrong(&self, verdict: Verdict) -> bool {
        verdict != Verdict::Unsure && !self.is_right(verdict)
    }
}

/// The answers for some cases of one seed. The stages of each miss are written into a folder in `misses`.
pub fn run(seed: u64, numbers: &[u64], givens: &[Given], misses: Option<&Path>) -> Result<Vec<Answer>> {
    let answers_of = |number: &u64| {
        let case = Case::draw(seed, *number)?;
        let answer_with = |given: &Given| {
            let answer = case.ask(*given, None)?;
            let is_miss = answer.is_wrong(answer.verdict) || (answer.is_clear && !answer.is_right(answer.verdict));
            if let Some(folder) =
                misses.filter(|_| is_miss).map(|folder| folder.join(format!("{number}-{}", word(given))))
            {
                std::fs::create_dir_all(&folder)?;
                case.ask(*given, Some(&folder))?;
                std::fs::write(folder.join("testimony.txt"), format!("{:#.2?}\n", answer.testimonies))?;
                println!("{}  # {:?} for {:?}, {:?}", folder.display(), answer.verdict, case.flaw, case.hardship);
            }
            Ok(answer)
        };
        givens.iter().map(answer_with).collect::<Result<Vec<_>>>()
    };
    Ok(numbers.par_iter().map(answers_of).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// How the answers that are `wanted` fared.
pub fn tally(answers: &[Answer], wanted: impl Fn(&Answer) -> bool) -> Tally {
    let wanted = answers.iter().filter(|answer| wanted(answer));
    Tally::of(wanted.map(|answer| (answer.is_clear, answer.is_right(answer.verdict), answer.is_wrong(answer.verdict))))
}

/// In Markdown: the clear views that were right, and all that were wrong, by flaw and by hardship.
pub fn table(answers: &[Answer], givens: &[Given]) -> String {
    let row = |name: &str, wanted: &dyn Fn(&Answer) -> bool| {
        let cell = |given: &Given| tally(answers, |answer| answer.given == *given && wanted(answer)).to_string();
        format!("| {name} | {} |\n", givens.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let heading = |given: &Given| match given {
        Given::Camera => "card, parts and camera files",
        Given::Card => "card and parts files",
        Given::Print => "printed card and parts file",
        Given::Nothing => "printed card alone",
    };
    let mut table = format!("| | {} |\n", givens.iter().map(heading).collect::<Vec<_>>().join(" | "));
    table += &format!("|{}\n", " --- |".repeat(givens.len() + 1));
    table += &row("**all**", &|_| true);
    table += &row("**right monuments**", &|answer| answer.flaw.is_none());
    table.extend(FLAWS.map(|flaw| row(&format!("flaw: {}", flaw.word()), &|answer| answer.flaw == Some(flaw))));
    let hardships: BTreeSet<_> = answers.iter().map(|answer| answer.hardship).collect();
    table.extend(hardships.iter().map(|hardship| row(&word(hardship), &|answer| answer.hardship == *hardship)));
    table
}

fn each_weight(weights: &mut Weights) -> Vec<&mut f32> {
    vec![
        &mut weights.valid_margin,
        &mut weights.trust,
        &mut weights.min_visible,
        &mut weights.invalid_margin,
        &mut weights.shaky_margin,
        &mut weights.border_margin,
        &mut weights.surplus_margin,
        &mut weights.max_unexplained,
        &mut weights.right_side_odds,
        &mut weights.wrong_side_odds,
        &mut weights.max_missing_trace,
        &mut weights.min_fit,
        &mut weights.min_fit_to_accuse,
    ]
}

/// The weights that cost least on these answers, found one at a time from today's.
pub fn fit(answers: &[Answer]) -> Weights {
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
