//! A small trial, which fails if accuracy drops. Its seed has no part in training, fitting or the manual's figures.

use tableref_trials::ubongo::score;
use tableref_trials::ubongo::{Case, Hardship, Task};

const SEED: u64 = 3;
/// The least share that is right and the most that are wrong: what was measured, less a few cases for other processors.
const FLOORS: [(Task, f64, usize); 3] = [(Task::Read, 0.94, 0), (Task::Judge, 0.89, 0), (Task::Alone, 0.81, 5)];

#[test]
fn accuracy_holds_under_every_hardship() {
    let (homes, tasks) = (Vec::from_iter(0..4 * Hardship::all().len() as u64), [Task::Read, Task::Judge, Task::Alone]);
    let answers = score::run(SEED, &homes, &tasks, None).unwrap();
    for (task, least_right, most_wrong) in FLOORS {
        let tally = score::tally(&answers, |answer| answer.task == task);
        assert!(tally.share() >= least_right && tally.wrong <= most_wrong, "{}", score::table(&answers, &tasks));
    }
}

#[test]
fn a_seed_gives_the_same_answers_each_time() {
    let costs = |seed: u64| {
        let answers = Case::draw(seed, 0).unwrap().ask(Task::Judge).unwrap();
        answers.iter().map(|answer| answer.explanations[0].cost()).collect::<Vec<_>>()
    };
    assert_eq!(costs(SEED), costs(SEED));
    assert_ne!(costs(SEED), costs(SEED + 1));
}
