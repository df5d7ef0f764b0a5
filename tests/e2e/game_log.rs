//! Nothing is lost: the log through a crash and a full disk, old logs, and judging a recording again.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::program::{fixture, tableref};
use crate::referee::{NO_CAMERA, Referee, two_teams};

fn log_of(home: &Path, game: &Value) -> PathBuf {
    home.join("games").join(game["id"].as_str().unwrap()).join("game.jsonl")
}

fn start_round_of_two(referee: &Referee) {
    referee.start_game("ubongo", json!({ "players": [{ "name": "Zoë" }, { "name": "Max" }], "hourglass": 600 }));
    referee.act(json!({ "action": "start-round" }));
    referee.wait_until(|state| state["game"]["play"]["phase"]["name"] == "first-turn");
}

#[test]
fn a_game_resumes_after_a_kill_that_tore_its_last_line() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    start_round_of_two(&referee);
    referee.act(json!({ "action": "award", "player": 1 }));
    let log = log_of(home.path(), &referee.game());
    drop(referee);
    fs::OpenOptions::new().append(true).open(&log).unwrap().write_all(br#"{"time":4.2,"event":"awa"#).unwrap();

    let referee = Referee::start(home.path(), &NO_CAMERA);
    assert_eq!([&referee.game()["scores"], &referee.game()["hold"]], [&json!([0, 2]), &json!("paused")]);
    // The clock has stood still since the first award, and the second must still come after it.
    referee.act(json!({ "action": "award", "player": 0 }));
    drop(referee);
    assert_eq!(Referee::start(home.path(), &NO_CAMERA).game()["scores"], json!([1, 2]));
}

/// A limit on the size of files makes writes fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_the_game_goes_on() {
    let home = tempfile::tempdir().unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_tableref")]);
    let referee = Referee::start_with(limited, home.path(), &NO_CAMERA);
    start_round_of_two(&referee);
    for _ in 0..20 {
        referee.act(json!({ "action": "award", "player": 0 }));
        referee.act(json!({ "action": "undo" }));
    }
    referee.act(json!({ "action": "award", "player": 1 }));
    let game = referee.game();
    assert!(game["trouble"].as_str().unwrap().contains("not being saved"));
    assert_eq!(game["scores"], json!([0, 2]));
    drop(referee);
    assert_eq!(Referee::start(home.path(), &NO_CAMERA).game()["id"], game["id"], "what did fit still opens");
}

#[test]
fn logs_of_version_1_open_with_their_scores() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    for (game, scores) in [("ubongo", json!([2, 6, 3])), ("uggtect", json!([7, -2]))] {
        let log = log_of(home.path(), &json!({ "id": game }));
        fs::create_dir_all(log.parent().unwrap()).unwrap();
        fs::copy(fixture(&format!("logs/{game}-1.jsonl")), log).unwrap();
        assert_eq!(referee.get(&format!("/api/games/{game}")).json()["scores"], scores);
    }
}

#[test]
fn replay_lists_the_calls_on_which_a_recording_and_its_log_differ() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &["--record", "--source", &fixture("demo/ubongo.mp4")]);
    let players = json!([{ "name": "Zoë" }, { "name": "Max" }]);
    referee.start_game("ubongo", json!({ "players": players, "hourglass": 15, "automatic": true }));
    let call = referee.wait_until(|state| state["game"]["calls"][0].is_object())["game"]["calls"][0].take();
    // What is recorded last is lost in a kill, so the call must be well behind.
    referee
        .wait_until(|state| state["game"]["play"]["round"] == 2 && state["game"]["play"]["phase"]["name"] != "ready");
    referee.act(json!({ "action": "strike", "player": call["player"], "time": call["time"] }));
    let log = log_of(home.path(), &referee.game());
    drop(referee);

    assert!(
        log.with_file_name("video-1.mkv").exists() && log.with_file_name(call["picture"].as_str().unwrap()).exists()
    );
    let run = tableref(["replay", log.to_str().unwrap(), "--json"]);
    let difference = &run.json()["differences"][0];
    assert_eq!(run.status, 1);
    assert_eq!([&difference["about"], &difference["log"], &difference["video"]], ["round 1", "not finished", "2 gems"]);
}

#[test]
fn replay_judges_an_overruled_monument_again() {
    let home = tempfile::tempdir().unwrap();
    let [video, parts, camera, deck] =
        ["mp4", "parts.toml", "camera.toml", "deck"].map(|end| fixture(&format!("demo/uggtect.{end}")));
    let referee =
        Referee::start(home.path(), &["--source", &video, "--parts", &parts, "--camera", &camera, "--deck", &deck]);
    let mut choices = two_teams();
    choices["automatic"] = true.into();
    referee.start_game("uggtect", choices);
    referee.wait_until(|state| state["game"]["calls"][0].is_object());
    referee.act(json!({ "action": "pause" }));
    let log = log_of(home.path(), &referee.game());
    assert_eq!(tableref(["replay", log.to_str().unwrap()]).status, 0);

    referee.act(json!({ "action": "overrule", "call": 0, "outcome": "flaw" }));
    let difference = &tableref(["replay", log.to_str().unwrap(), "--json"]).json()["differences"][0];
    assert_eq!([&difference["about"], &difference["log"], &difference["video"]], ["card-05", "not right", "built"]);
}

#[test]
fn replay_refuses_what_is_no_log_or_has_no_video() {
    for (file, cause) in [("calibration/sheet.jpg", "not a game log"), ("logs/ubongo-1.jsonl", "--record")] {
        let run = tableref(["replay", &fixture(file)]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
