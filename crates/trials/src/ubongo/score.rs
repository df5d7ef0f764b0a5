//! Runs many cases, and tallies the answers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::attempt::Attempt;
use super::case::{Answer, Case, Grade, Task};
use crate::tally::{Tally, word};

/// The answers for some homes of one seed. Each miss is written to the folder `misses`, and printed.
pub fn run(seed: u64, homes: &[u64], tasks: &[Task], misses: Option<&Path>) -> Result<Vec<Answer>> {
    let answers_of = |number: &u64| {
        let case = Case::draw(seed, *number)?;
        let answers = tasks.iter().map(|task| case.ask(*task)).collect::<Result<Vec<_>>>()?.concat();
        for (answer, folder) in
            answers.iter().filter(|answer| is_miss(answer)).filter_map(|answer| Some((answer, misses?)))
        {
            let Answer { grade, doubt, hardships, .. } = answer;
            println!("{}  # {grade:?} {doubt:?} {hardships:?}", case.save(answer, folder)?);
        }
        Ok(answers)
    };
    Ok(homes.par_iter().map(answers_of).collect::<Result<Vec<_>>>()?.concat())
}

/// With a hand in the way, an unsure is as good as the right verdict.
fn is_miss(answer: &Answer) -> bool {
    answer.grade == Grade::Wrong || (answer.grade == Grade::Unsure && answer.is_clear)
}

/// How the answers that are `wanted` fared.
pub fn tally(answers: &[Answer], wanted: impl Fn(&Answer) -> bool) -> Tally {
    let wanted = answers.iter().filter(|answer| wanted(answer));
    Tally::of(wanted.map(|answer| (answer.is_clear, answer.grade == Grade::Right, answer.grade == Grade::Wrong)))
}

/// In Markdown: the clear views that were right, and all that were wrong, by attempt and by main hardship.
pub fn table(answers: &[Answer], tasks: &[Task]) -> String {
    let row = |name: &str, wanted: &dyn Fn(&Answer) -> bool| {
        let cell = |task: &Task| tally(answers, |answer| answer.task == *task && wanted(answer)).to_string();
        format!("| {name} | {} |\n", tasks.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let heading = |task: &Task| match task {
        Task::Read => "empty board read",
        Task::Judge => "judged with the empty board",
        Task::Alone => "judged from one photo",
    };
    let mut table = format!("| | {} |\n", tasks.iter().map(heading).collect::<Vec<_>>().join(" | "));
    table += &format!("|{}\n", " --- |".repeat(tasks.len() + 1));
    table += &row("**all**", &|_| true);
    table += &row("**right covers**", &|answer| answer.attempt == Attempt::Right);
    table += &row("**flawed covers**", &|answer| Attempt::FLAWS.contains(&answer.attempt));
    for flaw in Attempt::FLAWS {
        table += &row(&format!("flaw: {}", word(&flaw)), &|answer| answer.attempt == flaw);
    }
    let hardships: BTreeMap<_, _> =
        answers.iter().map(|answer| answer.hardships.main()).map(|main| (main, word(&main))).collect();
    hardships.iter().fold(table, |table, (main, name)| table + &row(name, &|answer| answer.hardships.main() == *main))
}
