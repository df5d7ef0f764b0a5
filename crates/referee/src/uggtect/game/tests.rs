use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Event::*;
use super::*;
use crate::{Entry, History};

fn face(name: usize, points: u32) -> Face {
    Face { name: format!("card-{name}"), points }
}

fn two_teams() -> Game {
    Game::new(Settings::new(vec![2, 4], 24)).unwrap()
}

fn play(game: &mut Game, events: impl IntoIterator<Item = Event>) {
    for event in events {
        game.apply(1.0, &event).unwrap();
    }
}

fn claim(team: usize, card: usize, points: u32) -> [Event; 2] {
    [Dealt { team, face: Some(face(card, points)) }, Claimed { team }]
}

fn build(game: &mut Game, team: usize, card: usize, points: u32) {
    play(game, claim(team, card, points));
    play(game, [Judged { team, verdict: Verdict::Valid }]);
}

#[test]
fn every_discard_costs_a_point_and_a_fall_costs_none() {
    let mut game = two_teams();
    for cause in [Discard::GivenUp, Discard::WrongSigns, Discard::Touched] {
        play(&mut game, [Dealt { team: 0, face: None }, Discarded { team: 0, cause }]);
    }
    play(&mut game, claim(0, 1, 4));
    play(&mut game, [Fell { team: 0 }, Claimed { team: 0 }, Judged { team: 0, verdict: Verdict::Invalid }]);
    assert_eq!(game.scores(), [-4, 0]);
    play(&mut game, [Overruled { call: 3, outcome: Outcome::Built }]);
    assert_eq!(game.scores(), [1, 0]);
}

#[test]
fn a_protest_needs_more_than_half_of_the_opponents() {
    for (protests, score) in [(2, 5), (3, -1)] {
        let mut game = two_teams();
        play(&mut game, claim(0, 1, 5));
        play(&mut game, [Judged { team: 0, verdict: Verdict::Unsure }]);
        assert!(game.is_stopped() && game.apply(1.0, &Dealt { team: 1, face: None }).is_err());
        play(&mut game, [Voted { team: 0, protests }]);
        assert_eq!(game.scores()[0], score);
    }
}

#[test]
fn victory_comes_before_the_next_deal_and_the_loser_pays_nothing() {
    let mut game = two_teams();
    play(&mut game, [Dealt { team: 1, face: None }]);
    build(&mut game, 0, 1, 5);
    build(&mut game, 0, 2, 5);
    assert_eq!((game.ending(1.0), game.scores()), (Some(Ending::Victory), vec![10, 0]));
    assert!(game.apply(2.0, &Dealt { team: 0, face: None }).is_err());
    assert!(game.apply(2.0, &Claimed { team: 1 }).is_err());
}

#[test]
fn teams_that_declare_together_are_both_judged() {
    for (points, winners) in [(5, vec![0, 1]), (6, vec![1])] {
        let mut game = two_teams();
        build(&mut game, 0, 1, 5);
        build(&mut game, 1, 2, 5);
        play(&mut game, [Dealt { team: 1, face: Some(face(3, points)) }]);
        play(&mut game, claim(0, 4, 5));
        play(&mut game, [Claimed { team: 1 }, Judged { team: 0, verdict: Verdict::Valid }]);
        assert_eq!(game.ending(1.0), None);
        play(&mut game, [Judged { team: 1, verdict: Verdict::Valid }]);
        assert_eq!((game.ending(1.0), game.leaders()), (Some(Ending::Victory), winners));
    }
}

#[test]
fn a_single_team_plays_past_ten_points_until_the_time_or_the_deck_ends() {
    let mut game = Game::new(Settings::new(vec![3], 4)).unwrap();
    (1..=3).for_each(|card| build(&mut game, 0, card, 5));
    play(&mut game, [Dealt { team: 0, face: None }]);
    assert_eq!([1799.0, 1800.0].map(|now| game.ending(now)), [None, Some(Ending::TimeUp)]);
    assert_eq!(game.scores(), [15]);
    play(&mut game, [Discarded { team: 0, cause: Discard::GivenUp }]);
    assert_eq!(game.ending(2.0), Some(Ending::DeckEmpty));
}

#[test]
fn a_printed_card_scores_only_once_it_is_shown() {
    let mut game = two_teams();
    play(&mut game, [Dealt { team: 0, face: None }, Claimed { team: 0 }]);
    assert!(game.apply(1.0, &Judged { team: 0, verdict: Verdict::Valid }).is_err());
    play(&mut game, [Shown { team: 0, face: face(1, 3) }, Judged { team: 0, verdict: Verdict::Valid }]);
    assert_eq!(game.scores(), [3, 0]);
}

#[test]
fn the_old_ugg_tect_takes_over_the_workers_parts() {
    let mut game = two_teams();
    play(&mut game, [RolesChanged { team: 1, member: 2 }, Dealt { team: 1, face: None }]);
    assert_eq!((game.teams()[1].ugg_tect, &game.teams()[1].holders[..]), (2, &[1, 0, 3, 1, 0, 3][..]));
    assert!(game.apply(1.0, &RolesChanged { team: 1, member: 1 }).is_err());
}

#[test]
fn with_no_log_a_card_scores_once_and_a_last_moment_is_shared() {
    let mut game = two_teams();
    game.apply(5.0, &Built { team: 0, face: face(1, 5) }).unwrap();
    assert!(game.apply(6.0, &Built { team: 1, face: face(1, 5) }).is_err());
    game.apply(9.0, &Built { team: 0, face: face(2, 5) }).unwrap();
    game.apply(9.0, &Built { team: 1, face: face(3, 4) }).unwrap();
    assert!(game.apply(9.5, &Built { team: 1, face: face(4, 4) }).is_err());
    assert_eq!(game.scores(), [10, 4]);
}

#[test]
fn impossible_teams_are_refused() {
    for sizes in [vec![], vec![1], vec![5], vec![1, 3], vec![4, 5], vec![2, 2, 2]] {
        assert!(Game::new(Settings::new(sizes, 24)).is_err());
    }
}

fn event() -> impl Strategy<Value = Event> {
    (0..14, 0..3usize, 0..12usize).prop_map(|(kind, team, number)| {
        let card = face(number, 3 + number as u32 % 3);
        let verdict = [Verdict::Valid, Verdict::Invalid, Verdict::Unsure][number % 3];
        let outcome = [Outcome::Built, Outcome::Struck, Outcome::Discarded(Discard::Flaw)][team];
        match kind {
            0..=2 => Dealt { team, face: (kind > 0).then_some(card) },
            3 | 4 => Claimed { team },
            5 | 6 => Judged { team, verdict },
            7 => Shown { team, face: card },
            8 => Voted { team, protests: number % 6 },
            9 => Fell { team },
            10 => Discarded { team, cause: Discard::GivenUp },
            11 => RolesChanged { team, member: number % 5 },
            12 => Built { team, face: card },
            _ => Overruled { call: number, outcome },
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_card_counts_twice_and_undo_walks_back(events in prop::collection::vec(event(), 0..120)) {
        let mut history = History::new(two_teams());
        let mut states = Vec::new();
        for (time, event) in events.into_iter().enumerate() {
            let before = history.game().clone();
            match history.add(Entry::Event(time as f64, event)) {
                Ok(()) => states.push(before),
                Err(_) => prop_assert_eq!(history.game(), &before),
            }
            let game = history.game();
            let mut names: Vec<_> = game.drawn().flatten().map(|face| &face.name).collect();
            names.sort();
            prop_assert!(names.windows(2).all(|pair| pair[0] != pair[1]));
            for (team, &size) in game.teams().iter().zip(&game.settings().team_sizes) {
                prop_assert!((0..size).all(|member| team.holders.contains(&member) != (member == team.ugg_tect)));
            }
        }
        while let Some(state) = states.pop() {
            history.add(Entry::Undo).unwrap();
            prop_assert_eq!(history.game(), &state);
        }
    }
}
