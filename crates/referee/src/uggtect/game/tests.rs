use super::TeamAction::*;
use super::*;
use crate::Verdict;
use crate::game::Trial;
use crate::uggtect::{Card, Fault, Part};

type Table = Trial<Uggtect>;

/// Cards on paper, so that a test says which is drawn. The card `n` is worth n points.
fn table(sizes: &[usize], change: impl FnOnce(&mut Setup)) -> Result<Table, Refusal> {
    let teams = sizes.iter().map(|&size| Members { name: "Lions".into(), members: vec!["Ugg".into(); size] });
    let mut setup = Setup { teams: teams.collect(), printed: true, ..Setup::default() };
    change(&mut setup);
    let cards = (3..=6).map(|points| Card::new(&points.to_string(), points, Vec::new())).collect();
    Uggtect::new(setup, Arc::new(Equipment { parts: Part::default_set(), cards, ..Equipment::default() }))
        .map(Trial::new)
}

fn two_teams() -> Table {
    table(&[2, 4], |_| {}).unwrap()
}

fn action(table: &Table, team: usize, does: TeamAction) -> Action {
    Action::Team { team, turn: table.game.book().teams[team].turn, does }
}

#[track_caller]
fn play(table: &mut Table, team: usize, actions: impl IntoIterator<Item = TeamAction>) {
    for does in actions {
        table.press(action(table, team, does)).unwrap();
    }
}

fn worth(points: u32) -> TeamAction {
    Show { card: None, points: Some(points) }
}

fn build(table: &mut Table, team: usize, points: u32, valid: bool) {
    play(table, team, [Draw, Claim, worth(points), Decide { valid }]);
}

fn overrule(table: &mut Table, index: usize, outcome: Outcome) -> Result<(), Refusal> {
    table.press(Action::Overrule { call: table.game.book().calls[index].number, outcome })
}

#[test]
fn every_discard_costs_a_point_and_a_fall_costs_none() {
    let mut table = two_teams();
    for cause in [Outcome::GivenUp, Outcome::WrongSigns, Outcome::Touched] {
        play(&mut table, 0, [Draw, Discard { cause }]);
    }
    play(&mut table, 0, [Draw, Claim, Fell, Claim, worth(4), Decide { valid: false }]);
    assert_eq!(table.game.scores(), [-4, 0]);
    overrule(&mut table, 3, Outcome::Built).unwrap();
    assert_eq!(table.game.scores(), [1, 0]);
}

#[test]
fn an_action_that_comes_late_or_twice_does_not_hit_the_next_card() {
    let mut table = two_teams();
    let draw = action(&table, 0, Draw);
    table.press(draw.clone()).unwrap();
    let late = [Claim, Discard { cause: Outcome::GivenUp }].map(|does| action(&table, 0, does));
    table.press(late[1].clone()).unwrap();
    assert_eq!(table.press(draw), Err(Refusal::Late));
    play(&mut table, 0, [Draw]);
    assert_eq!(late.map(|action| table.press(action)), [Err(Refusal::Late); 2]);
    assert_eq!((table.game.scores(), table.game.book().is_stopped()), (vec![-1, 0], false));
}

#[test]
fn a_protest_needs_more_than_half_of_the_opponents() {
    for (protests, score) in [(2, 5), (3, -1)] {
        let mut table = two_teams();
        play(&mut table, 0, [Draw, Claim]);
        assert_eq!(table.press(action(&table, 1, Draw)), Err(Refusal::Stopped));
        assert_eq!(table.press(action(&table, 0, Vote { protests: 0 })), Err(Refusal::NotShown));
        play(&mut table, 0, [worth(5), Vote { protests }]);
        assert_eq!(table.game.scores()[0], score);
    }
}

#[test]
fn victory_comes_before_the_next_deal_and_the_loser_pays_nothing() {
    let mut table = two_teams();
    play(&mut table, 1, [Draw]);
    (0..2).for_each(|_| build(&mut table, 0, 5, true));
    assert_eq!((table.game.ending(1.0), table.game.scores()), (Some(Ending::Victory), vec![10, 0]));
    assert_eq!(
        [(0, Draw), (1, Claim)].map(|(team, it)| table.press(action(&table, team, it))),
        [Err(Refusal::GameOver); 2]
    );
}

#[test]
fn teams_that_declare_together_are_both_judged() {
    for (points, winners) in [(5, vec![0, 1]), (6, vec![1])] {
        let mut table = two_teams();
        (0..2).for_each(|team| build(&mut table, team, 5, true));
        play(&mut table, 1, [Draw]);
        play(&mut table, 0, [Draw, Claim, worth(5)]);
        play(&mut table, 1, [Claim, worth(points)]);
        play(&mut table, 0, [Decide { valid: true }]);
        assert_eq!(table.game.ending(1.0), None);
        play(&mut table, 1, [Decide { valid: true }]);
        assert_eq!((table.game.ending(1.0), table.game.leaders()), (Some(Ending::Victory), winners));
    }
}

#[test]
fn after_a_correction_the_team_that_got_there_first_wins_alone() {
    let mut table = two_teams();
    for (team, points, valid) in [(0, 5, true), (0, 5, false), (1, 5, true), (1, 5, true)] {
        build(&mut table, team, points, valid);
    }
    overrule(&mut table, 1, Outcome::Built).unwrap();
    assert_eq!((table.game.scores(), table.game.leaders()), (vec![10, 10], vec![0]));
}

#[test]
fn a_finished_game_takes_a_missed_call_and_a_struck_one_is_restored() {
    let mut table = two_teams();
    table.wait_until(60.0);
    (0..2).for_each(|_| build(&mut table, 0, 5, true));
    let missed = Action::AddCall { player: 1, time: Some(30.0), card: Some("4".into()), points: None };
    (0..2).for_each(|_| table.press(missed.clone()).unwrap());
    assert_eq!(table.game.book().calls_in_order().iter().map(|call| call.points()).collect::<Vec<_>>(), [4, 5, 5]);
    overrule(&mut table, 0, Outcome::Struck).unwrap();
    assert_eq!(table.game.book().calls[0].before_striking, Outcome::Built);
    overrule(&mut table, 0, Outcome::Built).unwrap();
    assert_eq!(table.game.scores(), [10, 4]);
}

#[test]
fn a_single_team_plays_past_ten_points_until_the_time_or_the_deck_ends() {
    let mut table = table(&[3], |setup| setup.printed = false).unwrap();
    (0..3).for_each(|_| play(&mut table, 0, [Draw, Claim, Decide { valid: true }]));
    play(&mut table, 0, [Draw]);
    assert_eq!([1799.0, 1800.0].map(|now| table.game.ending(now)), [None, Some(Ending::TimeUp)]);
    assert!(table.game.scores()[0] > 10);
    play(&mut table, 0, [Discard { cause: Outcome::GivenUp }]);
    assert_eq!(table.game.ending(2.0), Some(Ending::DeckEmpty));
}

#[test]
fn the_old_ugg_tect_takes_over_the_workers_parts() {
    let mut table = two_teams();
    play(&mut table, 1, [ChangeRoles { member: 2 }, ChangeRoles { member: 2 }, Draw]);
    let team = &table.game.book().teams[1];
    assert_eq!((team.ugg_tect, &team.holders[..]), (2, &[1, 0, 3, 1, 0, 3][..]));
    assert_eq!(table.press(action(&table, 1, ChangeRoles { member: 1 })), Err(Refusal::HasCard));
}

#[test]
fn a_card_is_secret_until_the_taps_have_ended_and_an_old_verdict_is_dropped() {
    let mut table = table(&[2, 2], |setup| setup.printed = false).unwrap();
    play(&mut table, 0, [Draw, Claim]);
    for (time, is_secret) in [(1.0, true), (2.0, false)] {
        table.see(time, Observation::Still { team: 0 });
        assert_eq!(table.game.inquiry(0).is_secret, is_secret);
    }
    let asked = table.game.wants(2.0).examinations.remove(0);
    play(&mut table, 0, [Fell, Claim]);
    table.see(3.0, Observation::Judged { asked, verdict: Verdict::Invalid, finding: Box::default() });
    assert_eq!(table.game.scores(), [0, 0]);
    table.now.has_picture = false;
    table.wait_until(5.0);
    assert_eq!((table.game.inquiry(0).stage, table.game.inquiry(0).is_secret), (Stage::Players, false));
}

#[test]
fn where_the_opponents_vote_first_only_a_protest_calls_the_camera() {
    let mut table = table(&[2, 2], |setup| setup.vote_first = true).unwrap();
    for (card, is_protested) in [("3", false), ("4", true)] {
        play(&mut table, 0, [Draw, Claim, Show { card: Some(card.into()), points: None }]);
        table.wait_until(table.now.time + 10.0);
        assert!(table.game.awaits_protest(0) && table.game.wants(0.0).examinations.is_empty());
        if is_protested {
            play(&mut table, 0, [Protest, Protest]);
            let asked = table.game.wants(0.0).examinations.remove(0);
            table.see(0.0, Observation::Judged { asked, verdict: Verdict::Invalid, finding: Box::default() });
        } else {
            play(&mut table, 0, [Vote { protests: 0 }]);
        }
    }
    assert_eq!(table.game.scores(), [2, 0]);
}

fn built(site: usize, card: &str) -> Observation {
    Observation::Built { site, card: card.into() }
}

#[test]
fn with_no_claims_a_card_scores_once_and_a_last_moment_is_shared() {
    let mut table = table(&[], |setup| setup.automatic = true).unwrap();
    table.see(1.0, Observation::Sites(vec![Spot(0.7, 0.5), Spot(0.3, 0.5)]));
    for (time, site, card) in [(5.0, 0, "5"), (6.0, 1, "5"), (9.0, 0, "6"), (9.0, 1, "4"), (9.5, 1, "3")] {
        table.see(time, built(site, card));
    }
    assert_eq!(table.game.scores(), [11, 4]);
}

#[test]
fn a_change_of_sites_counts_at_once_and_two_teams_never_share_one() {
    let mut table = table(&[2, 2], |setup| setup.automatic = true).unwrap();
    let [left, right] = [Spot(0.3, 0.5), Spot(0.7, 0.5)];
    table.see(1.0, Observation::Sites(vec![left, right]));
    (0..2).for_each(|_| table.press(Action::Seat { team: 1, at: left }).unwrap());
    assert_eq!([0, 1].map(|team| table.game.site(team)), [Some(right), Some(left)]);
    table.see(2.0, built(0, "3"));
    assert_eq!(table.game.scores(), [0, 3]);
}

#[test]
fn impossible_teams_are_refused() {
    for sizes in [&[][..], &[1], &[5], &[1, 3], &[4, 5], &[2, 2, 2]] {
        assert!(table(sizes, |_| {}).is_err());
    }
}

const LEFT: Spot = Spot(0.2, 0.6);
const RIGHT: Spot = Spot(0.8, 0.6);

fn show_card(table: &mut Table, at: Spot, card: &str) {
    table.see(table.now.time + 1.0, Observation::CardShown { at, card: card.into() });
}

#[test]
fn showing_a_card_claims_it_for_the_team_beside_it_and_only_once() {
    let mut table = table(&[2, 2], |setup| setup.shown_cards = ShownCards::Claim).unwrap();
    show_card(&mut table, RIGHT, "4");
    assert!(!table.game.book().is_stopped(), "the game has not begun");
    play(&mut table, 0, [Draw]);
    ["4", "4", "5"].into_iter().for_each(|card| show_card(&mut table, RIGHT, card));
    show_card(&mut table, LEFT, "4");
    assert!(table.game.book().teams[0].claim().is_none(), "that is the other team's card");
    play(&mut table, 1, [Fell]);
    show_card(&mut table, RIGHT, "4");
    play(&mut table, 1, [Decide { valid: true }]);
    show_card(&mut table, RIGHT, "4");
    assert!(!table.game.book().is_stopped(), "a finished card may lie in view");
    play(&mut table, 0, [Claim]);
    show_card(&mut table, LEFT, "3");
    play(&mut table, 0, [Decide { valid: true }]);
    assert_eq!(table.game.scores(), [3, 4]);
}

#[test]
fn a_card_that_is_read_is_judged_and_its_points_are_asked_only_if_unread() {
    for points in [Some(5), None] {
        let mut table = two_teams();
        play(&mut table, 0, [Draw, Claim, LookNow]);
        let asked = table.game.examination(0).unwrap();
        let turn = asked.turn;
        table.see(9.0, Observation::Unjudged { asked, nearest: Vec::new() });
        table.see(9.0, Observation::CardRead { team: 0, turn: turn - 1, card: None, points: Some(3) });
        table.see(9.0, Observation::CardRead { team: 0, turn, card: None, points });
        assert_eq!(table.game.book().teams[0].card().map(|face| face.points), points);
        play(&mut table, 0, [worth(5)]);
        assert_eq!(table.game.inquiry(0).stage, Stage::Looking);
    }
}

#[test]
fn with_no_presses_a_shown_card_scores_or_is_discarded() {
    let missing = |count| Box::new(Finding { faults: vec![Fault::Missing { part: 0 }; count], ..Finding::default() });
    for (shown_cards, scores) in [(ShownCards::Claim, [4, 5]), (ShownCards::OnlyClaim, [3, -1])] {
        let mut table = table(&[], |setup| (setup.automatic, setup.shown_cards) = (true, shown_cards)).unwrap();
        for (at, card, verdict, faults) in [
            (LEFT, "4", Verdict::Valid, 0),
            (RIGHT, "4", Verdict::Valid, 0),
            (RIGHT, "3", Verdict::Unsure, 0),
            (RIGHT, "3", Verdict::Invalid, 1),
            (LEFT, "5", Verdict::Invalid, 4),
        ] {
            let presented = Observation::Presented { at, card: card.into(), verdict, finding: missing(faults) };
            table.see(table.now.time + 1.0, presented);
        }
        table.see(9.0, Observation::Sites(vec![LEFT, RIGHT]));
        table.see(9.0, Observation::Built { site: 1, card: "6".into() });
        assert_eq!(table.game.scores(), scores);
    }
}
