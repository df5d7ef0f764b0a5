use super::seating::tests::{LEFT, RIGHT, board, boards};
use super::*;
use crate::game::Trial;
use crate::{Entry, Spot};

type Table = Trial<Ubongo>;

fn timed(players: usize) -> Setup {
    let players = vec![Player { name: "Zoë".into(), extra_time: 0.0 }; players];
    Setup { players, hourglass: Some(10.0), ..Setup::default() }
}

fn table(setup: Setup) -> Table {
    Trial::new(Ubongo::new(setup).unwrap())
}

/// Boards at which someone plays, on the left and on the right, with the ids 0 and 1.
fn show_boards(table: &mut Table, time: f64, progress: Progress) {
    let places = [board(0, LEFT, 3, true), board(1, RIGHT, 3, true)].map(|place| Place { progress, ..place });
    table.see(time, Observation::Boards(boards(&places, &[])));
}

fn see(table: &mut Table, sightings: &[(f64, usize, Sighted)]) {
    sightings.iter().for_each(|&(time, place, sighted)| table.see(time, Observation::At(place, sighted)));
}

/// Starts a round so that its sand runs from `time` on.
fn start(table: &mut Table, time: f64) {
    table.wait_until(time - 3.002);
    table.press(Action::StartRound { round: table.game.book().rounds.len() + 1 }).unwrap();
    table.wait_until(time + 0.01);
}

fn buzz(table: &mut Table, time: f64, player: usize) -> Result<(), Refusal> {
    table.wait_until(time);
    table.press(Action::Award { player, round: table.game.book().rounds.len() })
}

fn logged(setup: Setup, events: &[(f64, Event)]) -> Ubongo {
    let mut game = Ubongo::new(setup).unwrap();
    for (time, event) in events.iter().cloned() {
        game.apply(Change::Add(Entry { number: game.history.next_number(), time, event }));
    }
    game
}

fn reopened(before: &Table) -> Table {
    let mut table = table(before.game.setup.clone());
    before.log.iter().for_each(|change| table.change(change.clone()));
    table.wait_until(before.now.time);
    table
}

fn awards(table: &Table) -> Vec<(usize, usize, i32)> {
    table.game.book().calls().iter().map(|call| (call.round, call.player, call.gems)).collect()
}

use Sighted::{Finished, NewBoard};

#[test]
fn gems_go_by_order_and_a_tie_skips_a_place() {
    let finish = |time, player| (time, Event::Finished { player });
    let game = logged(timed(4), &[(0.0, Event::RoundStarted), finish(5.0, 0), finish(3.0, 2), finish(3.0, 1)]);
    assert_eq!((game.scores(), game.leaders()), (vec![2, 4, 4, 0], vec![1, 2]));
}

#[test]
fn the_hourglass_is_turned_again_only_if_nobody_finished_and_never_in_solo() {
    for (players, first, phase) in [(2, false, Phase::SecondTurn), (2, true, Phase::Ready), (1, false, Phase::Ready)] {
        let mut table = table(timed(players));
        start(&mut table, 10.0);
        if first {
            buzz(&mut table, 19.0, 1).unwrap();
        }
        assert_eq!(table.game.phase(21.0), phase);
        assert_eq!(buzz(&mut table, 29.0, 0).is_ok(), phase == Phase::SecondTurn);
        assert_eq!(table.game.phase(31.0), Phase::Ready);
    }
}

#[test]
fn time_is_up_ends_one_turn_however_often_it_is_pressed() {
    let mut table = table(Setup { hourglass: None, ..timed(2) });
    start(&mut table, 10.0);
    let time_up = |second_turn| Action::TimeUp { round: 1, second_turn };
    assert_eq!(table.press(time_up(false)), Err(Refusal::TurnJustBegun), "it was meant for Start");
    table.wait_until(500.0);
    table.press(time_up(false)).unwrap();
    assert_eq!([false, true].map(|it| table.press(time_up(it))), [Err(Refusal::Late), Err(Refusal::TurnJustBegun)]);
    table.wait_until(9000.0);
    assert_eq!(table.game.phase(9000.0), Phase::SecondTurn);
    table.press(time_up(true)).unwrap();
    assert_eq!(table.game.phase(table.now.time), Phase::Ready);
}

#[test]
fn extra_time_keeps_the_round_open_for_that_player_alone() {
    let mut setup = timed(3);
    setup.players[2].extra_time = 5.0;
    let mut table = table(setup);
    start(&mut table, 10.0);
    buzz(&mut table, 12.0, 0).unwrap();
    assert_eq!(buzz(&mut table, 22.0, 1), Err(Refusal::NotRacing));
    buzz(&mut table, 24.0, 2).unwrap();
    assert_eq!(table.game.scores(), [3, 0, 2]);
}

#[test]
fn a_key_between_rounds_takes_no_gem_but_the_players_word_does() {
    let mut table = table(timed(2));
    start(&mut table, 10.0);
    buzz(&mut table, 12.0, 0).unwrap();
    assert_eq!(buzz(&mut table, 25.0, 1), Err(Refusal::NotRacing));
    assert_eq!(table.press(Action::Claim { player: 1, round: 1 }), Err(Refusal::NotRacing));
    table.press(Action::AwardLate { player: 1, round: 1 }).unwrap();
    start(&mut table, 40.0);
    assert_eq!(table.press(Action::Award { player: 1, round: 1 }), Err(Refusal::Late));
    assert_eq!(table.game.scores(), [2, 1]);
}

#[test]
fn the_last_players_key_counts_although_the_sand_runs_out_while_the_camera_looks() {
    let mut table = table(Setup { claim_by_key: true, ..timed(2) });
    show_boards(&mut table, 0.0, Progress::Hidden);
    (0..7).for_each(|round| start(&mut table, 10.0 + 30.0 * f64::from(round)));
    buzz(&mut table, 192.0, 0).unwrap();
    table.wait_until(199.9);
    table.press(Action::Claim { player: 1, round: 7 }).unwrap();
    table.wait_until(202.0);
    assert_eq!(table.game.pace(202.0), Pace::Racing);
    see(&mut table, &[(202.0, 1, Finished)]);
    assert_eq!((table.game.pace(202.0), table.game.scores()), (Pace::Over, vec![2, 1]));
    assert_eq!(buzz(&mut table, 202.0, 1), Ok(()), "a second press is no error");
}

#[test]
fn a_call_is_struck_and_restored_once_and_keeps_its_number() {
    let mut table = table(timed(2));
    show_boards(&mut table, 0.0, Progress::Empty);
    start(&mut table, 10.0);
    see(&mut table, &[(11.0, 0, Finished), (12.0, 1, Finished)]);
    start(&mut table, 40.0);
    let call = table.game.book().calls()[0].number;
    for (action, reason, scores) in
        [(Action::Strike { call }, Reason::Struck, [0, 2]), (Action::Restore { call }, Reason::Awarded, [2, 1])]
    {
        let lines = table.log.len();
        (0..2).for_each(|_| table.press(action.clone()).unwrap());
        let first = table.game.book().calls()[0];
        assert_eq!((first.number, first.reason, table.log.len()), (call, reason, lines + 1));
        assert_eq!(table.game.scores(), scores);
    }
}

#[test]
fn a_game_has_seven_rounds_or_six_when_mixed_and_the_oldest_starts() {
    for (mixed, rounds) in [(false, 7), (true, 6)] {
        let mut table = table(Setup { mixed, oldest: 2, ..timed(3) });
        (1..=rounds).for_each(|round| start(&mut table, round as f64 * 30.0));
        assert_eq!([table.now.time, 999.0].map(|time| table.game.pace(time)), [Pace::Racing, Pace::Over]);
        table.wait_until(999.0);
        assert!(table.press(Action::StartRound { round: rounds + 1 }).is_err());
        assert_eq!([1, 2, 3].map(|round| table.game.starting_player(round)), [2, 0, 1]);
    }
}

#[test]
fn impossible_settings_are_refused() {
    for setup in [timed(0), timed(5), Setup { hourglass: Some(f64::NAN), ..timed(2) }, Setup { oldest: 2, ..timed(2) }]
    {
        assert!(Ubongo::new(setup).is_err());
    }
}

/// Nobody has said who plays. The left player's board came at 1 s and the right one's at 3 s.
fn found_players() -> Table {
    let mut table = table(Setup::automatic(Some(10.0)));
    table.see(1.0, Observation::Boards(boards(&[board(0, LEFT, 3, true)], &[])));
    see(&mut table, &[(1.0, 0, NewBoard), (5.0, 0, Finished)]);
    show_boards(&mut table, 6.0, Progress::Unfinished);
    see(&mut table, &[(3.0, 1, NewBoard)]);
    table
}

#[test]
fn the_hourglass_starts_with_the_last_board_even_if_its_player_is_found_late() {
    for (time, expected) in [(12.5, &[(1, 0, 2), (1, 1, 1)][..]), (13.5, &[(1, 0, 2)])] {
        let mut table = found_players();
        see(&mut table, &[(time, 1, Finished)]);
        assert_eq!(awards(&table), expected);
        assert_eq!(table.said.contains(&Remark::TooLate { player: 1, round: 1, seconds: 0.5 }), time > 13.0);
    }
}

#[test]
fn an_unseen_board_does_not_stop_the_game_and_a_swapped_one_starts_no_round() {
    let mut table = found_players();
    see(&mut table, &[(20.0, 0, NewBoard), (25.0, 0, Finished)]);
    assert_eq!(awards(&table), [(1, 0, 2), (2, 0, 2)]);
    let mut table = found_players();
    see(&mut table, &[(7.0, 1, NewBoard), (9.0, 1, Finished)]);
    assert_eq!(awards(&table), [(1, 0, 2), (1, 1, 1)]);
}

#[test]
fn a_clip_that_begins_in_mid_round_begins_with_round_1() {
    let mut table = table(Setup::automatic(Some(10.0)));
    show_boards(&mut table, 0.0, Progress::Unfinished);
    see(&mut table, &[(0.0, 0, NewBoard), (0.0, 1, NewBoard), (2.0, 1, Finished), (4.0, 0, Finished)]);
    assert_eq!(awards(&table), [(1, 1, 2), (1, 0, 1)]);
}

#[test]
fn start_and_the_new_boards_together_start_one_round() {
    for is_pressed_first in [true, false] {
        let mut table = table(Setup { automatic: true, ..timed(2) });
        show_boards(&mut table, 0.0, Progress::Empty);
        see(&mut table, &[(0.0, 0, NewBoard), (0.0, 1, NewBoard), (2.0, 1, Finished), (4.0, 0, Finished)]);
        if is_pressed_first {
            start(&mut table, 20.0);
        }
        see(&mut table, &[(21.0, 0, NewBoard), (22.0, 1, NewBoard)]);
        table.press(Action::StartRound { round: 2 }).unwrap();
        assert_eq!(table.game.book().rounds.len(), 2);
    }
}

#[test]
fn a_resumed_game_goes_on_with_its_round_and_its_seats() {
    let mut before = table(Setup { automatic: true, ..timed(2) });
    show_boards(&mut before, 0.0, Progress::Empty);
    before.press(Action::Seat { player: 0, at: RIGHT }).unwrap();
    see(&mut before, &[(1.0, 0, NewBoard), (1.0, 1, NewBoard), (3.0, 1, Finished)]);
    let mut table = reopened(&before);
    let places = [board(7, LEFT, 3, true), board(4, RIGHT, 3, true)];
    table.see(7.0, Observation::Boards(boards(&places.map(|it| Place { progress: Progress::Unfinished, ..it }), &[])));
    see(&mut table, &[(7.0, 7, NewBoard), (7.0, 4, NewBoard), (7.0, 4, Finished), (8.0, 7, Finished)]);
    assert_eq!((awards(&table), table.game.book().rounds.len()), (vec![(1, 0, 2), (1, 1, 1)], 1));

    let mut table = reopened(&table);
    show_boards(&mut table, 9.0, Progress::Finished);
    see(&mut table, &[(9.0, 0, NewBoard), (9.0, 1, NewBoard), (9.0, 0, Finished), (9.0, 1, Finished)]);
    assert_eq!(table.game.book().rounds.len(), 1, "the last round's boards start no other");
}

#[test]
fn a_struck_board_is_called_again_only_after_it_has_changed_even_after_a_restart() {
    let mut before = table(timed(2));
    show_boards(&mut before, 0.0, Progress::Finished);
    start(&mut before, 10.0);
    see(&mut before, &[(11.0, 0, Finished)]);
    before.press(Action::Strike { call: before.game.book().calls()[0].number }).unwrap();
    let mut table = reopened(&before);
    show_boards(&mut table, 12.0, Progress::Finished);
    see(&mut table, &[(12.0, 0, NewBoard), (12.0, 0, Finished)]);
    assert_eq!((table.game.scores(), table.game.wants(12.0).doubted), (vec![0, 0], vec![0]));
    see(&mut table, &[(13.0, 0, Sighted::Changed), (14.0, 0, Finished)]);
    assert_eq!(table.game.scores(), [2, 0]);
}

#[test]
fn a_change_of_seats_counts_at_once_and_is_one_step_to_undo() {
    let mut table = table(timed(2));
    show_boards(&mut table, 0.0, Progress::Unfinished);
    start(&mut table, 10.0);
    (0..2).for_each(|_| table.press(Action::Seat { player: 0, at: Spot(0.75, 0.45) }).unwrap());
    assert_eq!([0, 1].map(|place| table.game.player_at(place)), [Some(1), Some(0)]);
    table.change(Change::Undo(table.game.history.to_undo().map(|entry| entry.number)));
    assert_eq!([0, 1].map(|place| table.game.player_at(place)), [Some(0), Some(1)]);
}

#[test]
fn a_correction_is_for_one_board_in_one_round_and_outlasts_a_restart() {
    let mut table = table(timed(2));
    show_boards(&mut table, 0.0, Progress::Empty);
    let rows = |text: &str| vec![text.to_owned()];
    let correction = |round, read_as| {
        let (read_as, shift) = (Some(rows(read_as)), Some((0, 0)));
        Action::Correct(Correction { player: 1, round, area: rows("###"), tiles: vec![rows("###")], read_as, shift })
    };
    assert_eq!(table.press(correction(Some(1), "####")), Err(Refusal::OtherBoard));
    table.press(correction(Some(1), "##")).unwrap();
    start(&mut table, 10.0);
    assert_eq!(reopened(&table).game.wants(11.0).tapped[0].near, Some(RIGHT));
    start(&mut table, 40.0);
    assert_eq!(table.press(correction(Some(1), "##")), Err(Refusal::Late));
    assert!(table.game.wants(41.0).tapped.is_empty());
}
