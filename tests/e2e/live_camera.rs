//! Live games in front of a camera whose picture the test chooses.

use serde_json::{Value, json};

use crate::camera::Camera;
use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::{FORM, Referee, form};

fn read(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

/// The first player's flaws, or a hint.
fn help(referee: &Referee, route: &str) -> Value {
    referee.get(&format!("/api/ubongo/{route}?game={}&player=0", referee.id())).json()
}

fn last_words(state: &Value) -> &str {
    state["game"]["announcements"].as_array().and_then(|all| all.last()?["text"].as_str()).unwrap_or_default()
}

#[test]
fn the_clock_waits_for_a_lost_camera_and_only_a_right_cover_is_called() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--source", &camera.address]);
    referee.start_solo_round(false);

    camera.unplug();
    let held = referee.wait_until(|state| state["game"]["hold"] == "camera");
    assert!(held["camera"]["trouble"].is_string() && held["game"]["running"] == false);
    camera.show("ubongo/junior.gap.jpg");
    referee.wait_until(|state| state["game"]["running"] == true);
    referee.wait_until(|_| help(&referee, "flaws")["texts"].to_string().contains("not covered"));
    assert_eq!(referee.game()["scores"], json!([0]));

    camera.show("ubongo/junior.valid.jpg");
    let called = referee.wait_until(|state| last_words(state) == "Ubongo! Zoë");
    assert_eq!(called["game"]["scores"], json!([1]));
    referee.undo();
    let later = called["time"].as_f64().unwrap() + 1.5;
    let overruled = referee.wait_until(|state| state["time"].as_f64().unwrap() > later);
    assert_eq!(overruled["game"]["scores"], json!([0]), "the camera does not insist");
}

#[test]
fn a_hand_on_a_finished_board_is_told_to_go() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let (referee, scratch) = (Referee::start(home.path(), &["--source", &camera.address]), Scratch::new());
    referee.start_solo_round(false);
    camera.show("ubongo/junior.gap.jpg");
    referee.wait_until(|_| help(&referee, "flaws")["texts"].to_string().contains("not covered"));

    let finger = "-vf drawbox=x=640:y=256:w=640:h=44:color=0xc8906c:t=fill -q:v 3";
    camera.show_file(&scratch.convert(&fixture("ubongo/junior.valid.jpg"), finger, "finger.jpg"));
    let warned = referee.wait_until(|state| last_words(state) == "Hands off, Zoë!");
    assert_eq!(warned["game"]["scores"], json!([0]));
    camera.show("ubongo/junior.valid.jpg");
    referee.wait_until(|state| last_words(state) == "Ubongo! Zoë");
}

#[test]
fn a_claim_by_key_counts_once_the_camera_agrees() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(home.path(), &["--source", &camera.address]);
    referee.start_solo_round(true);
    referee.act(json!({ "action": "claim", "player": 0, "round": 1 }));
    referee.wait_until(|state| last_words(state) == "Not yet, Zoë.");

    camera.show("ubongo/junior.valid.jpg");
    referee.wait_until(|_| help(&referee, "flaws")["texts"] == json!(["Nothing is wrong."]));
    assert_eq!(referee.game()["scores"], json!([0]));
    referee.act(json!({ "action": "claim", "player": 0, "round": 1 }));
    referee.wait_until(|state| state["game"]["scores"] == json!([1]));
}

#[test]
fn a_correction_replaces_what_the_camera_read_even_after_a_restart() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let start = || Referee::start(home.path(), &["--source", &camera.address]);
    let referee = start();
    referee.start_solo_round(false);
    let area = referee.game()["play"]["players"][0]["puzzle"]["area"].take();
    let one_big_tile = json!([area]);
    referee.act(json!({
        "action": "correct", "player": 0, "round": 1, "area": area, "tiles": one_big_tile, "read_as": area, "shift": [0, 0]
    }));
    let check = |referee: Referee| {
        referee.wait_until(|state| {
            let player = &state["game"]["play"]["players"][0];
            player["in_view"] == true && player["puzzle"]["tiles"] == json!([{ "rows": area, "colour": null }])
        });
        assert_eq!(help(&referee, "hint")["cells"].as_array().unwrap().len(), area.to_string().matches('#').count());
    };
    check(referee);
    check(start());
}

#[test]
fn a_board_that_was_not_read_is_watched_once_it_is_tapped_in() {
    let scratch = Scratch::new();
    let scan = tableref(["scan", "board", &fixture("ubongo/junior.empty.jpg"), "--json"]).json()["boards"][0].take();
    let no_pictures = "-vf drawbox=640:398:56:32:0x28422f:fill,drawbox=732:340:66:40:0x28422f:fill -q:v 3";
    let [empty, valid] = ["empty.jpg", "valid.jpg"]
        .map(|name| scratch.convert(&fixture(&format!("ubongo/junior.{name}")), no_pictures, name));
    assert_eq!(tableref(["scan", "board", &empty]).status, 3);
    let camera = Camera::showing_file(&empty);
    let referee = Referee::start(scratch.path("home").as_ref(), &["--source", &camera.address]);
    referee.start_game("ubongo", json!({ "players": [{ "name": "Zoë" }], "hourglass": 600 }));
    referee.act(json!({ "action": "seat", "player": 0, "at": [0.47, 0.4] }));
    referee.act(
        json!({ "action": "correct", "player": 0, "round": 1, "area": scan["area"], "tiles": scan["choices"][0] }),
    );
    referee.wait_until(|state| state["game"]["play"]["players"][0]["in_view"] == true);
    referee.start_first_round();
    camera.show_file(&valid);
    referee.wait_until(|state| last_words(state) == "Ubongo! Zoë");
}

#[test]
fn a_game_resumed_in_mid_round_watches_a_board_that_holds_tiles() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("ubongo/junior.empty.jpg"));
    let start = || Referee::start(home.path(), &["--source", &camera.address]);
    start().start_solo_round(false);
    camera.show("ubongo/junior.gap.jpg");
    let referee = start();
    referee.act(json!({ "action": "go-on" }));
    referee.wait_until(|state| state["game"]["play"]["players"][0]["in_view"] == true);
    assert_eq!(referee.game()["scores"], json!([0]));
    camera.show("ubongo/junior.valid.jpg");
    referee.wait_until(|state| last_words(state) == "Ubongo! Zoë");
}

#[test]
fn an_unsure_claim_is_settled_by_a_photo() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("calibration/sheet.jpg"));
    let deck = home.path().join("decks/ours");
    std::fs::create_dir_all(&deck).unwrap();
    std::fs::write(deck.join("card.toml"), read("uggtect/phone.card.toml")).unwrap();
    let referee = Referee::start(home.path(), &["--source", &camera.address]);
    let teams = json!([{ "name": "Lions", "members": ["One", "Two"] }]);
    referee.start_game("uggtect", json!({ "teams": teams, "deck": { "kind": "taught", "name": "ours" } }));
    referee.team_does(0, "draw");
    referee.team_does(0, "claim");
    referee.wait_until(|state| state["game"]["play"]["teams"][0]["claim"]["unsure"] == 1);

    let photo = form(&[("photo", &read("uggtect/phone.jpg"))]);
    assert_eq!(referee.ask(&format!("POST /{}", referee.team_route(0, "photo")), &[FORM], &photo).status, 200);
    assert_eq!(referee.game()["scores"], json!([4]));
}

#[test]
fn flipping_the_picture_keeps_its_calibration() {
    let (home, camera) = (tempfile::tempdir().unwrap(), Camera::showing("calibration/sheet.jpg"));
    let start = || Referee::start(home.path(), &["--source", &camera.address]);
    let flip = |referee: &Referee, mirrored| {
        referee.must_post("/api/camera", &json!({ "mirrored": mirrored }));
        referee.get("/api/state").json()["camera"]["calibrated"].take()
    };
    let referee = start();
    referee.wait_until(|state| state["camera"]["size"].is_array());
    assert_eq!(referee.post("/api/camera/calibrate", &json!({})).json()["done"], true);
    assert_eq!([true, false, true].map(|mirrored| flip(&referee, mirrored)), [false, true, false]);
    drop(referee);
    assert_eq!(flip(&start(), false), true);
}
