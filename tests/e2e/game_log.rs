//! Nothing is lost: the log through a crash, an editor and a full disk, and logs of earlier versions.

use std::fs;
use std::io::Write;

use serde_json::json;

use crate::program::fixture;
use crate::referee::{NO_CAMERA, Referee, log_of, two_teams};

#[test]
fn a_game_resumes_after_a_kill_that_tore_its_last_line() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    referee.start_round_of_two();
    referee.award(1);
    let log = log_of(home.path(), &referee.id());
    drop(referee);
    fs::OpenOptions::new().append(true).open(&log).unwrap().write_all(br#"{"time":4.2,"event":"awa"#).unwrap();

    let referee = Referee::start(home.path(), &NO_CAMERA);
    assert_eq!([&referee.game()["scores"], &referee.game()["hold"]], [&json!([0, 2]), &json!("paused")]);
    // The clock has stood still since the first award, and the second must still come after it.
    referee.award(0);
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
    referee.start_round_of_two();
    for _ in 0..20 {
        referee.award(0);
        referee.undo();
    }
    referee.award(1);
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
        let log = log_of(home.path(), game);
        fs::create_dir_all(log.parent().unwrap()).unwrap();
        fs::copy(fixture(&format!("logs/{game}-1.jsonl")), log).unwrap();
        assert_eq!(referee.get(&format!("/api/games/{game}")).json()["scores"], scores);
    }
}

#[test]
fn a_log_of_version_1_is_played_on_and_opens_again() {
    let home = tempfile::tempdir().unwrap();
    let log = log_of(home.path(), "old");
    fs::create_dir_all(log.parent().unwrap()).unwrap();
    fs::copy(fixture("logs/ubongo-1.jsonl"), &log).unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    let before = referee.get("/api/games/old").json();
    let call = before["calls"].as_array().unwrap().iter().find(|call| call["points"] != 0).unwrap();
    let amended = referee.post("/api/games/old", &call["changes"][0][1]).json();
    assert_ne!(amended["scores"], before["scores"]);
    drop(referee);
    assert_eq!(Referee::start(home.path(), &NO_CAMERA).get("/api/games/old").json()["calls"], amended["calls"]);
}

#[test]
fn a_log_opens_as_an_editor_left_it_and_a_damaged_line_is_named() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    referee.start_round_of_two();
    referee.award(1);
    let log = log_of(home.path(), &referee.id());
    drop(referee);
    let edited = fs::read_to_string(&log).unwrap().replacen('\n', "\n\n{\"time\":\0\0\n", 1).replace('\n', "\r\n");
    fs::write(&log, format!("\u{feff}{edited}")).unwrap();

    let game = Referee::start(home.path(), &NO_CAMERA).game();
    assert_eq!(game["scores"], json!([0, 2]));
    assert!(game["trouble"].as_str().unwrap().starts_with("Line 3 of the log"), "{}", game["trouble"]);
}

#[test]
fn the_game_that_was_on_the_table_is_resumed_and_no_other() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    referee.start_round_of_two();
    let older = referee.id();
    referee.start_game("uggtect", two_teams());
    referee.team_does(0, "draw");
    let newer = referee.id();
    referee.must_post(&format!("/api/games/{older}/resume"), &json!({}));
    referee.must_post(
        &format!("/api/games/{newer}"),
        &json!({ "action": "add-call", "player": 0, "time": 0, "points": 3 }),
    );
    let late = referee.post("/api/act", &json!({ "game": newer, "action": "end" }));
    assert!(late.json()["error"].as_str().unwrap().contains("another game"));
    drop(referee);
    assert_eq!(Referee::start(home.path(), &NO_CAMERA).id(), older);
    assert!(Referee::start(home.path(), &["--source", &fixture("demo/ubongo.mp4")]).game().is_null());
}

#[test]
fn finishes_during_a_pause_are_not_tied() {
    let home = tempfile::tempdir().unwrap();
    let referee = Referee::start(home.path(), &NO_CAMERA);
    referee.start_round_of_two();
    referee.act(json!({ "action": "pause" }));
    [1, 0].into_iter().for_each(|player| referee.award(player));
    assert_eq!(referee.game()["scores"], json!([1, 2]));
}
