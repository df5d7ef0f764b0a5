//! `judge ubongo` and `replay ubongo`.

use serde_json::Value;

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};

/// A fixture such as `junior.gap`, judged against its `junior.empty`.
fn with_board(name: &str) -> Run {
    let (board, _) = name.split_once('.').unwrap();
    against(&fixture(&format!("ubongo/{name}.jpg")), board)
}

fn against(photo: &str, board: &str) -> Run {
    tableref(["judge", "ubongo", photo, "--board", &fixture(&format!("ubongo/{board}.empty.jpg")), "--json"])
}

fn alone(name: &str) -> Run {
    tableref(["judge", "ubongo", &fixture(&format!("ubongo/{name}.jpg")), "--json"])
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn right_covers_are_valid_though_loose_or_beside_a_hand() {
    for name in ["junior.valid", "hands.loose", "hands.beside"] {
        for run in [with_board(name), alone(name)] {
            assert_eq!((run.status, &run.json()["verdict"]), (0, &"valid".into()), "{name}: {run:?}");
        }
    }
}

#[test]
fn each_kind_of_flaw_is_named() {
    for name in ["junior.gap", "hands.wrong-tile", "flaws.overlap", "slid.overhang"] {
        let run = with_board(name);
        assert_eq!(run.status, 1, "{run:?}");
        assert_eq!(run.json()["flaws"][0]["kind"], name.split_once('.').unwrap().1, "{run:?}");
    }
}

#[test]
fn a_hand_over_the_area_gives_no_verdict() {
    let run = with_board("hands.over");
    assert_eq!(run.status, 3, "{run:?}");
    assert!(run.json()["reason"].as_str().unwrap().contains("hands off"));
    assert_eq!(alone("hands.over").status, 3);
}

#[test]
fn the_board_is_found_again_from_the_other_side_of_the_table() {
    let scratch = Scratch::new();
    let turned = scratch.convert(&fixture("ubongo/hands.loose.jpg"), "-vf hflip,vflip,scale=1100:-2", "turned.png");
    assert_eq!(against(&turned, "hands").status, 0);
}

#[test]
fn another_board_than_the_empty_one_gives_no_verdict() {
    assert_eq!(against(&fixture("ubongo/junior.valid.jpg"), "flaws").status, 3);
}

#[test]
fn one_photo_shows_a_gap_and_each_of_several_boards() {
    assert_eq!(alone("junior.gap").json()["flaws"][0]["kind"], "gap");
    let empty = alone("four-boards").json();
    assert_eq!(each(&empty["boards"], "verdict"), ["invalid"; 4]);
    assert!(each(&empty["boards"], "flaws").iter().all(|flaws| flaws[0]["text"] == "no tile lies on the area yet"));
    assert_eq!(alone("nine-tiles").status, 3);
}

#[test]
fn from_one_photo_a_slid_tile_does_not_pass_beside_a_paler_pink_one() {
    let run = alone("warm-lamp.slid");
    let is_loose = run.json()["reason"].as_str().is_some_and(|reason| reason.contains("off its place"));
    assert!(run.status == 1 || is_loose, "{run:?}");
}

#[test]
fn two_covered_boards_and_the_stack_each_get_a_verdict() {
    assert_eq!(each(&alone("two-boards").json()["boards"], "verdict"), ["valid", "valid", "invalid"]);
}

#[test]
fn animals_that_cross_cells_are_not_taken_for_seams() {
    for run in [with_board("animals.valid"), alone("animals.valid")] {
        assert_eq!(run.status, 0, "{run:?}");
    }
}

#[test]
fn tilted_pictures_are_read() {
    assert_eq!(with_board("tilted.valid").status, 0);
}

#[test]
fn a_picture_of_no_board_is_unsure_even_with_the_empty_board() {
    let run = against(&fixture("ubongo/nine-tiles.jpg"), "junior");
    assert_eq!(run.status, 3, "{run:?}");
}

#[test]
fn the_picture_is_written() {
    let (scratch, photo) = (Scratch::new(), fixture("ubongo/junior.gap.jpg"));
    let run = tableref(["judge", "ubongo", &photo, "--picture", &scratch.path("out.png")]);
    assert!(run.stdout.contains("not covered"), "{run:?}");
    assert!(std::fs::read(scratch.path("out.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn every_call_of_the_bundled_game_is_right() {
    const LEFT: &str = "left";
    const RIGHT: &str = "right";
    let truth = [
        (7.5, 1, RIGHT, 2),
        (32.8, 2, LEFT, 2),
        (68.9, 3, RIGHT, 2),
        (71.0, 3, LEFT, 1),
        (84.0, 4, LEFT, 2),
        (104.9, 5, RIGHT, 2),
        (107.0, 5, LEFT, 1),
        (117.9, 6, RIGHT, 2),
        (140.4, 7, RIGHT, 2),
        (142.5, 7, LEFT, 1),
    ];
    let (scratch, video) = (Scratch::new(), fixture("demo/ubongo.mp4"));
    let run =
        tableref(["replay", "ubongo", &video, "--hourglass", "15", "--json", "--pictures", &scratch.path("calls")]);
    let game = run.json();
    let side = |name: &Value| {
        let player = game["players"].as_array().unwrap().iter().find(|player| player["name"] == *name).unwrap();
        if player["seat"][0].as_f64().unwrap() < 640.0 { LEFT } else { RIGHT }
    };
    assert_eq!((each(&game["players"], "name").len(), each(&game["calls"], "time").len()), (2, truth.len()), "{run:?}");
    for (call, (time, round, player, gems)) in game["calls"].as_array().unwrap().iter().zip(truth) {
        assert!((call["time"].as_f64().unwrap() - time).abs() < 0.5, "{call}");
        assert_eq!((&call["round"], side(&call["player"]), &call["points"]), (&round.into(), player, &gems.into()));
    }
    assert_eq!(side(&game["winners"][0]), RIGHT);
    assert!(run.stderr.contains("too late") && run.stderr.contains("Not yet"), "{run:?}");
    assert!(std::fs::read_dir(scratch.path("calls")).unwrap().count() > truth.len());
}
