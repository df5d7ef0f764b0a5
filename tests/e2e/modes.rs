//! Live play, a replay and judging a log again apply the same rules.

use std::fs;

use serde_json::{Value, json};

use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::{NO_CAMERA, Referee, demo_equipment, log_of, two_teams};

/// Seconds. The modes look at different frames.
const MAX_TIME_APART: f64 = 0.4;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn two_players(hourglass: u32) -> Value {
    json!({ "players": [{ "name": "Zoë" }, { "name": "Max" }], "hourglass": hourglass, "automatic": true })
}

/// Plays the opening of a bundled game in each mode. Live, the first name is on the left.
fn assert_modes_agree(game: &str, seconds: u32, choices: Value, [equipment, rules]: [&[&str]; 2], calls: usize) {
    let scratch = Scratch::new();
    let video = scratch.convert(&fixture(&format!("demo/{game}.mp4")), &format!("-t {seconds} -c copy"), "game.mp4");
    let home = scratch.path("home");
    let referee = Referee::start(home.as_ref(), &[&["--source", &video], equipment].concat());
    referee.start_game(game, choices);
    referee.wait_until(|state| state["game"]["winners"].is_array());
    let live = referee.get("/api/v1/state").json()["game"].take();

    let replay = tableref([&["replay", game, &video, "--json"], equipment, rules].concat()).json();
    let mut players = list(&replay["players"]).to_vec();
    players.sort_by_key(|player| player["seat"][0].as_f64().unwrap() as u32);
    assert_eq!(players.iter().map(|player| player["score"].clone()).collect::<Vec<_>>(), list(&live["scores"]));
    assert_eq!([list(&live["calls"]).len(), list(&replay["calls"]).len()], [calls; 2], "{live} {replay}");
    for (live_call, replayed) in list(&live["calls"]).iter().zip(list(&replay["calls"])) {
        let player = players.iter().position(|player| player["name"] == replayed["player"]).unwrap();
        let apart = live_call["time"].as_f64().unwrap() - replayed["time"].as_f64().unwrap();
        assert!(live_call["player"] == live["names"][player] && apart.abs() < MAX_TIME_APART, "{live_call} {replayed}");
        assert!(["points", "round", "card"].iter().all(|field| live_call[field] == replayed[field]), "{replayed}");
    }
    assert_eq!([&live["winners"], &replay["winners"]], [&json!([]); 2], "the recording stops before the game's end");

    let again = tableref(["replay", log_of(home.as_ref(), &referee.id()).to_str().unwrap(), "--json"]);
    let report = again.json();
    assert_eq!((again.status, &report["differences"], &report["checked"]), (0, &json!([]), &json!(calls)));
}

#[test]
fn one_video_of_ubongo_gives_the_same_calls_in_all_three() {
    assert_modes_agree("ubongo", 36, two_players(15), [&[], &["--hourglass", "15"]], 2);
}

#[test]
fn one_video_of_uggtect_gives_the_same_calls_in_all_three() {
    let (equipment, mut choices) = (demo_equipment(), two_teams());
    choices["automatic"] = true.into();
    assert_modes_agree("uggtect", 28, choices, [&equipment.iter().map(String::as_str).collect::<Vec<_>>(), &[]], 2);
}

#[test]
fn a_recording_is_checked_with_its_own_hourglass_and_its_differences_are_listed() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &["--record", "--source", &fixture("demo/ubongo.mp4")]);
    referee.start_game("ubongo", two_players(15));
    let call = referee.wait_until(|state| state["game"]["calls"][0].is_object())["game"]["calls"][0].take();
    referee.wait_until(|state| state["game"]["play"]["rounds_started"] == 2);
    referee.act(call["changes"][0][1].clone());
    let log = log_of(home.path(), &referee.id());
    drop(referee);

    assert!(log.with_file_name(call["picture"].as_str().unwrap()).exists());
    let run = tableref(["replay", log.to_str().unwrap(), "--json"]);
    let difference = &run.json()["differences"][0];
    assert_eq!(run.status, 1);
    assert_eq!([&difference["about"], &difference["log"], &difference["video"]], ["round 1", "not finished", "2 gems"]);
    let replay = tableref(["replay", "ubongo", log.with_file_name("video-1.mkv").to_str().unwrap(), "--json"]).json();
    assert_eq!([&replay["hourglass"], &replay["hourglass_assumed"]], [&json!(15.0), &json!(false)]);
}

#[test]
fn a_replay_assumes_the_pages_hourglass_and_lists_each_finish_that_this_shuts_out() {
    let scratch = Scratch::new();
    let referee = Referee::start(scratch.path("home").as_ref(), &NO_CAMERA);
    // The second player takes 16 s, and so here over 50.
    let slow = "-vf trim=0:22,setpts=3.3*PTS,fps=8 -preset ultrafast -crf 18";
    let video = scratch.convert(&fixture("demo/ubongo.mp4"), slow, "slow.mp4");
    let run = tableref(["replay", "ubongo", &video, "--json"]).json();
    assert_eq!(run["hourglass"], referee.get("/api/ubongo/usual").json()["hourglass"]);
    assert_eq!([list(&run["calls"]).len(), list(&run["shut_out"]).len()], [1, 1], "{run}");
    assert!(tableref(["replay", "ubongo", &video]).stdout.contains("That shut out these finishes:"));
}

#[test]
fn an_overruled_monument_is_judged_again() {
    let home = tempfile::tempdir().unwrap();
    let options = [demo_equipment(), vec!["--source".into(), fixture("demo/uggtect.mp4")]].concat();
    let referee = Referee::start(home.path(), &options.iter().map(String::as_str).collect::<Vec<_>>());
    let mut choices = two_teams();
    choices["automatic"] = true.into();
    referee.start_game("uggtect", choices);
    let call = referee.wait_until(|state| state["game"]["calls"][0].is_object())["game"]["calls"][0].take();
    referee.act(json!({ "action": "pause" }));
    referee.act(json!({ "action": "overrule", "call": call["number"], "outcome": "flaw" }));
    let log = log_of(home.path(), &referee.id());
    let difference = &tableref(["replay", log.to_str().unwrap(), "--json"]).json()["differences"][0];
    assert_eq!([&difference["about"], &difference["log"], &difference["video"]], ["card-05", "not right", "built"]);
}

#[test]
fn a_log_of_which_no_call_can_be_checked_does_not_agree() {
    let scratch = Scratch::new();
    scratch.convert(&fixture("demo/ubongo.mp4"), "-t 1 -vf drawbox=t=fill", "black.mkv");
    let log = fs::read_to_string(fixture("logs/ubongo-1.jsonl")).unwrap();
    let log = scratch.write("game.jsonl", log + r#"{"time":0,"event":"video","file":"black.mkv"}"#);
    let run = tableref(["replay", &log]);
    assert!(run.status == 3 && run.stdout.starts_with("0 of the log's"), "{run:?}");
}

#[test]
fn what_is_no_log_or_has_no_video_is_refused() {
    for (file, cause) in [("calibration/sheet.jpg", "not a game log"), ("logs/ubongo-1.jsonl", "--record")] {
        let run = tableref(["replay", &fixture(file)]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn one_flag_shows_the_time_spent_on_frames_stages_and_calls() {
    let scratch = Scratch::new();
    let video = scratch.convert(&fixture("demo/ubongo.mp4"), "-t 16 -c copy", "game.mp4");
    let run = tableref(["replay", "ubongo", &video, "--timings"]);
    let spans: Vec<_> = run.stderr.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(["frame", "observe", "decide", "call"].iter().all(|span| spans.contains(span)), "{run:?}");
}
