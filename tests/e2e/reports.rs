//! "Report this call", and `recheck` on what it saves.

use std::fs;

use serde_json::json;

use crate::camera::Camera;
use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::Referee;

fn report_route(referee: &Referee) -> String {
    format!("/api/games/{}/report/{}", referee.id(), referee.game()["calls"][0]["number"])
}

#[test]
fn a_reported_finish_is_judged_again_against_the_players_answer() {
    let (scratch, camera) = (Scratch::new(), Camera::showing("ubongo/junior.empty.jpg"));
    let referee = Referee::start(scratch.path("home").as_ref(), &["--source", &camera.address]);
    referee.start_solo_round(false);
    camera.show("ubongo/junior.valid.jpg");
    referee.wait_until(|state| state["game"]["scores"] == json!([1]));
    let contents = referee.get(&report_route(&referee)).json();
    let names: Vec<_> = contents["pictures"].as_array().unwrap().iter().map(|picture| &picture[0]).collect();
    assert_eq!(names, ["empty.jpg", "frame-1.jpg", "call.jpg"]);

    for (name, was_right, status) in [("a.zip", true, 0), ("b.zip", false, 1)] {
        let zip = referee.post(&report_route(&referee), &json!({ "was_right": was_right, "note": "lamp" })).body;
        let text = String::from_utf8_lossy(&zip);
        assert!(text.contains("lamp") && !text.contains("Zoë"));
        assert_eq!(tableref(["recheck", &scratch.write(name, &zip)]).status, status);
    }
    assert!(tableref(["recheck", &scratch.path("")]).stdout.ends_with("1 right, 0 unsure, 1 wrong.\n"));

    let cut = scratch.write("cut.zip", &fs::read(scratch.path("a.zip")).unwrap()[..9000]);
    let run = tableref(["recheck", &cut]);
    assert!(run.status == 2 && run.stderr.contains("cut.zip: this is not a reported call"), "{run:?}");
}

#[test]
fn a_reported_monument_brings_its_card_but_not_while_that_lies_face_down() {
    let (scratch, camera) = (Scratch::new(), Camera::showing("uggtect/roof.jpg"));
    fs::create_dir(scratch.path("deck")).unwrap();
    let card = fs::read_to_string(fixture("uggtect/roof.card.toml")).unwrap();
    scratch.write("deck/a.toml", &card);
    let options = [
        "--source",
        &camera.address,
        "--deck",
        &scratch.path("deck"),
        "--camera",
        &fixture("uggtect/roof.camera.toml"),
    ];
    let referee = Referee::start(scratch.path("home").as_ref(), &options);
    referee
        .start_game("uggtect", json!({ "teams": [{ "name": "Lions", "members": ["One", "Two"] }], "printed": true }));
    referee.wait_until(|state| state["camera"]["size"].is_array());
    ["draw", "claim"].into_iter().for_each(|does| referee.team_does(0, does));
    referee.act(referee.team_action(0, json!({ "does": "show", "card": referee.game()["play"]["cards"][0]["name"] })));
    let call = referee.wait_until(|state| state["game"]["calls"][0].is_object())["game"]["calls"][0].take();

    referee.act(json!({ "action": "overrule", "call": call["number"], "outcome": "flaw" }));
    assert!(referee.get(&report_route(&referee)).json()["error"].as_str().unwrap().contains("face down"));
    referee.act(json!({ "action": "end" }));
    let zip = referee.post(&report_route(&referee), &json!({ "was_right": false })).body;
    assert!(String::from_utf8_lossy(&zip).contains("camera.toml"));
    let run = tableref(["recheck", &scratch.write("call.zip", zip), "--json"]);
    assert_eq!((run.status, &run.json()["reports"][0]["verdict"]), (1, &json!("valid")));
}
