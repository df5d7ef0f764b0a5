//! A small trial of monuments, which fails if accuracy drops. Its seed has no part in training, fitting or the
//! manual's figures.

use tableref_trials::uggtect::{Given, Hardship, score};

const SEED: u64 = 3;
/// For each: how many are drawn, the least share that is right, and the most that are wrong. The shares are
/// what was measured, less two cases for other processors.
const FLOORS: [(Given, u64, f64, usize); 3] =
    [(Given::Camera, 48, 0.85, 0), (Given::Card, 48, 0.72, 0), (Given::Print, 16, 0.55, 0)];

#[test]
fn accuracy_holds_under_every_hardship() {
    for (given, count, least_right, most_wrong) in FLOORS {
        let answers = score::run(SEED, &Vec::from_iter(0..count), &Hardship::usual(), &[given], None).unwrap();
        let tally = score::tally(&answers, |_| true);
        assert!(tally.share() >= least_right && tally.wrong <= most_wrong, "{}", score::table(&answers, &[given]));
    }
}

#[test]
fn a_card_that_is_read_the_wrong_way_up_convicts_nobody() {
    let answers = score::run(2, &[94, 154], &Hardship::usual(), &[Given::Print], None).unwrap();
    assert_eq!(score::tally(&answers, |_| true).wrong, 0);
}

#[test]
fn a_right_monument_is_not_blamed_for_a_hand_a_sleeve_or_its_parts_file() {
    let answers = score::run(SEED, &Vec::from_iter(0..12), &Hardship::TRAPS, &[Given::Camera], None).unwrap();
    assert_eq!(score::tally(&answers, |_| true).wrong, 0, "{}", score::table(&answers, &[Given::Camera]));
}
