use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Event::*;
use super::*;
use crate::{Entry, History};

fn played(settings: Settings, events: &[(f64, Event)]) -> Game {
    let mut game = Game::new(settings).unwrap();
    for (time, event) in events {
        game.apply(*time, event).unwrap();
    }
    game
}

fn timed(players: usize) -> Settings {
    Settings::new(players, Some(10.0))
}

#[test]
fn gems_go_by_order_and_a_tie_skips_a_place() {
    let events = [(0.0, RoundStarted), (5.0, Finished(0)), (3.0, Finished(2)), (3.0, Finished(1))];
    let game = played(timed(4), &events);
    assert_eq!(game.scores(), [2, 4, 4, 0]);
    assert_eq!(game.leaders(), [1, 2]);
}

#[test]
fn the_hourglass_is_turned_again_only_if_nobody_finished() {
    let mut idle = played(timed(2), &[(0.0, RoundStarted)]);
    assert!(idle.rounds()[0].in_second_turn(11.0) && !idle.rounds()[0].is_over(19.0));
    assert!(idle.apply(20.5, &Finished(0)).is_err());
    assert!(idle.apply(19.0, &Finished(0)).is_ok());

    let mut won = played(timed(2), &[(0.0, RoundStarted), (9.0, Finished(0))]);
    assert!(won.rounds()[0].is_over(10.0));
    assert!(won.apply(11.0, &Finished(1)).is_err());
}

#[test]
fn solo_has_one_turn_and_one_gem_a_board() {
    let mut game = played(timed(1), &[(0.0, RoundStarted), (9.0, Finished(0)), (20.0, RoundStarted)]);
    assert!(game.apply(31.0, &Finished(0)).is_err());
    assert_eq!(game.scores(), [1]);
}

#[test]
fn the_box_hourglass_runs_until_a_player_says_so() {
    let mut game = played(Settings::new(2, None), &[(0.0, RoundStarted), (500.0, SandRanOut)]);
    assert!(game.rounds()[0].in_second_turn(501.0) && !game.rounds()[0].is_over(9000.0));
    game.apply(600.0, &SandRanOut).unwrap();
    assert!(game.rounds()[0].is_over(600.0));
    assert!(game.apply(601.0, &SandRanOut).is_err());
}

#[test]
fn extra_time_keeps_the_round_open_for_that_player_alone() {
    let settings = Settings { extra_time: [0.0, 0.0, 5.0, 0.0], ..timed(3) };
    let mut game = played(settings, &[(0.0, RoundStarted), (2.0, Finished(0))]);
    assert!(!game.rounds()[0].is_over(12.0));
    assert!(game.apply(12.0, &Finished(1)).is_err());
    game.apply(14.0, &Finished(2)).unwrap();
    assert_eq!(game.scores(), [3, 0, 2]);
}

#[test]
fn overruling_an_old_round_moves_the_others_up() {
    let events = [(0.0, RoundStarted), (1.0, Finished(0)), (2.0, Finished(1)), (30.0, RoundStarted), (1.0, Struck(0))];
    let mut game = played(timed(2), &events);
    assert_eq!(game.scores(), [0, 2]);
    game.apply(25.0, &Awarded(0)).unwrap();
    assert_eq!(game.scores(), [1, 2]);
}

#[test]
fn a_game_has_seven_rounds_or_six_when_mixed_and_the_start_moves_left() {
    for (mixed, rounds) in [(false, 7), (true, 6)] {
        let starts: Vec<_> = (0..rounds).map(|round| (f64::from(round) * 30.0, RoundStarted)).collect();
        let mut game = played(Settings { mixed, oldest: 2, ..timed(3) }, &starts);
        assert!(!game.is_over(f64::from(rounds - 1) * 30.0) && game.is_over(999.0));
        assert!(game.apply(999.0, &RoundStarted).is_err());
        assert_eq!([1, 2, 3].map(|round| game.starting_player(round)), [2, 0, 1]);
    }
}

#[test]
fn impossible_settings_are_refused() {
    for settings in [timed(0), timed(5), Settings::new(2, Some(f64::NAN)), Settings { oldest: 2, ..timed(2) }] {
        assert!(Game::new(settings).is_err());
    }
}

fn events() -> impl Strategy<Value = Vec<(f64, Event)>> {
    let event = prop_oneof![
        2 => Just(RoundStarted),
        6 => (0..5usize).prop_map(Finished),
        1 => (0..5usize).prop_map(Awarded),
        1 => (0..5usize).prop_map(Struck),
        1 => Just(SandRanOut),
    ];
    prop::collection::vec((-3..8, event), 0..60).prop_map(|steps| {
        let advance = |now: &mut f64, (step, event)| {
            *now += f64::from(step);
            Some((*now, event))
        };
        steps.into_iter().scan(0.0, advance).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn awards_fall_with_time_and_nobody_takes_two(players in 1..=4usize, events in events()) {
        let mut game = Game::new(timed(players)).unwrap();
        for (time, event) in events {
            let before = game.clone();
            if game.apply(time, &event).is_err() {
                prop_assert_eq!(&game, &before);
            }
        }
        for awards in game.rounds().iter().map(Round::awards) {
            prop_assert!(awards.first().is_none_or(|first| first.gems as usize == players));
            for (place, award) in awards.iter().enumerate() {
                prop_assert!(award.gems as usize >= players - place);
                for earlier in &awards[..place] {
                    prop_assert_ne!(earlier.player, award.player);
                    prop_assert_eq!(earlier.time < award.time, earlier.gems > award.gems);
                }
            }
        }
    }

    #[test]
    fn undo_walks_back_through_every_state(events in events()) {
        let mut history = History::new(Game::new(timed(3)).unwrap());
        let mut states = Vec::new();
        for (time, event) in events {
            let before = history.game().clone();
            states.extend(history.add(Entry::Event(time, event)).ok().map(|()| before));
        }
        while let Some(state) = states.pop() {
            history.add(Entry::Undo).unwrap();
            prop_assert_eq!(history.game(), &state);
        }
        prop_assert!(history.add(Entry::Undo).is_err());
    }
}
