//! Reviewing, correcting and deleting a game.

use serde_json::{Value, json};

use crate::camera::Camera;
use crate::referee::{NO_CAMERA, Referee, log_of, two_teams};

fn column(game: &Value, field: &str) -> Value {
    game["calls"].as_array().unwrap().iter().map(|call| call[field].clone()).collect()
}

#[test]
fn a_recording_can_be_reviewed_straight_after_its_game() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--record", "--source", &camera.address]);
    referee.start_round_of_two();
    referee.award(0);
    referee.act(json!({ "action": "end" }));
    let frame = referee.get(&format!("/api/games/{}/frame?time={}", referee.id(), referee.game()["calls"][0]["time"]));
    assert!(frame.body.starts_with(&[0xff, 0xd8]), "{}", String::from_utf8_lossy(&frame.body));
}

#[cfg(unix)]
#[test]
fn a_closed_terminal_loses_none_of_a_recording() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--record", "--source", &camera.address]);
    referee.start_round_of_two();
    let (id, played) = (referee.id(), referee.get("/api/state").json()["time"].take());
    referee.signal("HUP");
    let frame = Referee::start(home.path(), &NO_CAMERA).get(&format!("/api/games/{id}/frame?time={played}"));
    assert!(frame.body.starts_with(&[0xff, 0xd8]), "{}", String::from_utf8_lossy(&frame.body));
}

#[test]
fn a_finished_game_is_corrected_and_each_call_says_why_and_by_whom() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--source", &camera.address]);
    referee.start_solo_round(false);
    camera.show("ubongo/junior.valid.jpg");
    let called = referee.wait_until(|state| state["game"]["scores"] == json!([1]))["game"].take();
    assert_eq!(
        [column(&called, "text"), column(&called, "by_camera")],
        [json!(["Round 1, seen finished"]), json!([true])]
    );
    referee.act(json!({ "action": "end" }));
    let address = format!("/api/games/{}", referee.id());
    referee.start_game("uggtect", two_teams());

    let struck = referee.post(&address, &called["calls"][0]["changes"][0][1]).json();
    assert_eq!([&struck["scores"], &column(&struck, "text")], [&json!([0]), &json!(["Round 1, struck"])]);
    let restored = referee.post(&address, &struck["calls"][0]["changes"][0][1]).json();
    assert_eq!([&restored["scores"], &column(&restored, "by_camera")], [&json!([1]), &json!([false])]);
    assert_eq!(column(&restored, "picture"), column(&called, "picture"));
}

#[test]
fn a_game_with_no_claims_goes_on_with_no_camera_and_takes_a_missed_call_after_its_end() {
    let home = tempfile::tempdir().unwrap();
    let (referee, mut choices) = (Referee::start(home.path(), &NO_CAMERA), two_teams());
    choices["automatic"] = true.into();
    referee.start_game("uggtect", choices);
    referee.act(json!({ "action": "go-on" }));
    let cards = referee.wait_until(|state| state["time"].as_f64() > Some(0.2))["game"]["play"]["cards"].take();
    let mut fives = cards.as_array().unwrap().iter().filter(|card| card["points"] == 5).map(|card| &card["name"]);
    for time in [None, None, Some(0.1)] {
        referee.act(
            json!({ "action": "add-call", "player": usize::from(time.is_some()), "card": fives.next(), "time": time }),
        );
    }
    let game = referee.game();
    assert_eq!(
        [&game["scores"], &game["winners"], &column(&game, "player")],
        [&json!([10, 5]), &json!([0]), &json!([1, 0, 0])]
    );
}

#[test]
fn a_game_is_deleted_with_its_pictures_and_its_video() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--record", "--source", &camera.address]);
    referee.start_round_of_two();
    referee.award(0);
    let log = log_of(home.path(), &referee.id());
    assert!(["call-001.jpg", "video-1.mkv"].iter().all(|name| log.with_file_name(name).exists()));
    referee.must_post(&format!("/api/games/{}/delete", referee.id()), &json!({}));
    assert!(referee.game().is_null() && referee.get("/api/v1/games").json() == json!([]));
    drop(referee);
    assert!(!log.parent().unwrap().exists());
}
