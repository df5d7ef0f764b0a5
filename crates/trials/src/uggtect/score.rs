//! Runs many monuments, and tallies the answers.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use tableref_referee::Verdict;

use super::case::{Answer, Case, Given, Hardship};
use super::flaws::FLAWS;
use crate::tally::{Tally, word};

impl Answer {
    pub(super) fn is_right(&self, verdict: Verdict) -> bool {
        verdict == if self.flaw.is_some() { Verdict::Invalid } else { Verdict::Valid }
    }

    pub(super) fn is_wrong(&self, verdict: Verdict) -> bool {
        verdict != Verdict::Unsure && !self.is_right(verdict)
    }
}

/// The answers for some cases of one seed. The stages of each miss are written into a folder in `misses`.
pub fn run(
    seed: u64,
    numbers: &[u64],
    hardships: &[Hardship],
    givens: &[Given],
    misses: Option<&Path>,
) -> Result<Vec<Answer>> {
    let answers_of = |number: &u64| {
        let case = Case::draw(seed, *number, hardships)?;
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
