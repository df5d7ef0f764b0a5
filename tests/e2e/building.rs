//! A film of the building: what was seen in its place and then built in counts, and what was taken back does not.

use serde_json::json;

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};
use crate::referee::Referee;

fn judge(scene: &str, footage: &str) -> Run {
    let [card, parts, camera] =
        ["card", "parts", "camera"].map(|kind| fixture(&format!("uggtect/{scene}.{kind}.toml")));
    tableref(["judge", "uggtect", footage, "--card", &card, "--parts", &parts, "--camera", &camera, "--json"])
}

#[test]
fn a_part_that_was_built_in_is_remembered_and_named() {
    let (scratch, video) = (Scratch::new(), fixture("uggtect/built-in.mp4"));
    let last = scratch.convert(&video, "-ss 12 -frames:v 1 -q:v 2", "last.jpg");
    assert_eq!(judge("built-in", &last).status, 3);
    let run = judge("built-in", &video);
    assert_eq!((run.status, &run.json()["remembered"]), (0, &json!(["blue"])), "{}", run.stdout);
}

#[test]
fn a_part_that_was_taken_back_is_not() {
    let run = judge("taken-back", &fixture("uggtect/taken-back.mp4"));
    assert!([1, 3].contains(&run.status) && run.json()["remembered"] == json!([]), "{}", run.stdout);
}

#[test]
fn a_part_is_forgotten_after_a_visit_that_adds_nothing() {
    // The part stays out of the picture, as it would in a closed hand.
    let (scratch, video) = (Scratch::new(), fixture("uggtect/taken-back.mp4"));
    let cropped = scratch.convert(&video, "-vf delogo=x=270:y=300:w=130:h=160 -c:v mpeg4 -q:v 2", "palmed.mp4");
    assert_eq!(judge("taken-back", &cropped).status, 3);
}

#[test]
fn a_claim_at_the_table_counts_what_was_built_in() {
    let (scratch, deck) = (Scratch::new(), Scratch::new());
    let [card, parts, camera] =
        ["card", "parts", "camera"].map(|kind| fixture(&format!("uggtect/built-in.{kind}.toml")));
    deck.write("card.toml", std::fs::read(card).unwrap());
    let held = "-vf tpad=stop_mode=clone:stop_duration=40 -c:v libx264 -preset ultrafast -crf 18";
    let video = scratch.convert(&fixture("uggtect/built-in.mp4"), held, "held.mp4");
    let options = ["--source", &video, "--deck", &deck.path(""), "--parts", &parts, "--camera", &camera];
    let referee = Referee::start(scratch.path("home").as_ref(), &options);
    referee.start_game("uggtect", json!({ "teams": [{ "name": "Lions", "members": ["One", "Two"] }] }));
    referee.team_does(0, "draw");
    referee.wait_until(|state| state["time"].as_f64() > Some(12.5));
    referee.team_does(0, "claim");
    let state = referee.wait_until(|state| {
        state["game"]["scores"][0] != 0 || state["game"]["play"]["teams"][0]["claim"]["unsure"] == 1
    });
    assert!(state["game"]["scores"][0].as_i64() > Some(0), "{state}");
    assert!(state["game"]["play"]["ruling"]["texts"].to_string().contains("blue cylinder"), "{state}");
}
