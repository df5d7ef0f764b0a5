//! `deck`: making, printing and sharing decks.

use std::fs;

use serde_json::json;

use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::{NO_CAMERA, Referee, two_teams};

const BLOCKS: &str = r#"
part = [
  { name = "bar", colour = "yellow", shape = "column", size = [100, 25, 25] },
  { name = "post", colour = "blue", shape = "column", size = [25, 25, 50] },
  { name = "drum", colour = "blue", shape = "cylinder", size = [30, 30, 50] },
  { name = "gable", colour = "red", shape = "triangle", size = [60, 25, 30] },
]"#;

#[test]
fn a_deck_is_made_printed_and_passed_to_a_friend_with_its_parts() {
    let folder = tempfile::tempdir().unwrap();
    let [parts, ours, sent, theirs] =
        ["blocks.toml", "ours", "sent.deck", "theirs"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&parts, BLOCKS).unwrap();

    let made = tableref(["deck", "new", "--parts", &parts, "--out", &ours, "--seed", "7", "--json"]).json();
    assert_eq!(made["cards"].as_array().unwrap().len(), 24);
    assert_eq!(fs::read_dir(&ours).unwrap().count(), 24);
    assert_eq!(tableref(["deck", "export", &ours, "--parts", &parts, "--out", &sent]).status, 0);
    let received = tableref(["deck", "import", &sent, "--out", &theirs, "--json"]).json();
    assert_eq!(received["cards"][23]["name"], made["cards"][23]["name"]);

    // The friend needs no --parts, since they came along.
    let printed = tableref(["deck", "print", &theirs, "--json"]).json();
    let sheet = fs::read_to_string(printed["file"].as_str().unwrap()).unwrap();
    assert_eq!(sheet.matches("<svg").count(), 24);
    assert!(sheet.contains(made["cards"][0]["name"].as_str().unwrap()));
}

#[test]
fn a_taught_card_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (out, taught) = (folder.path().display().to_string(), folder.path().join("card-20.toml"));
    fs::write(&taught, "taught").unwrap();
    let refused = tableref(["deck", "new", "--out", &out]);
    assert!(refused.status == 2 && refused.stderr.contains("card-20.toml") && refused.stderr.contains("--force"));
    assert_eq!(fs::read_dir(&out).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(&taught).unwrap(), "taught");
    assert_eq!(tableref(["deck", "new", "--out", &out, "--force"]).status, 0);
}

#[test]
fn a_file_that_is_no_deck_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let refused = tableref(["deck", "import", "Cargo.toml", "--out", &folder.path().display().to_string()]);
    assert!(refused.status == 2 && refused.stderr.contains("Cargo.toml: this is not a shared deck"), "{refused:?}");
}

#[test]
fn force_moves_the_old_deck_aside_whole_and_mixes_nothing() {
    let scratch = Scratch::new();
    let [ours, sent] = ["ours", "sent.deck"].map(|name| scratch.path(name));
    assert_eq!(tableref(["deck", "export", &fixture("demo/uggtect.deck"), "--out", &sent]).status, 0);
    assert_eq!(tableref(["deck", "new", "--out", &ours]).status, 0);
    assert_eq!(tableref(["deck", "import", &sent, "--out", &ours]).status, 2);
    assert_eq!(tableref(["deck", "import", &sent, "--out", &ours, "--force"]).status, 0);
    let count = |folder: &str| tableref(["deck", "print", &scratch.path(folder), "--json"]).json()["count"].take();
    assert_eq!([count("ours"), count("ours/replaced")], [12, 24]);
    assert_eq!(tableref(["deck", "new", "--out", &ours, "--force"]).status, 0);
    assert_eq!([count("ours"), count("ours/replaced"), count("ours/replaced 2")], [24, 24, 12]);
}

#[test]
fn a_card_that_would_fall_is_not_dealt_and_a_printed_deck_outlasts_new_sizes() {
    let scratch = Scratch::new();
    let referee = Referee::start(scratch.path("").as_ref(), &NO_CAMERA);
    assert_eq!(referee.get("/api/workshop/deck/sheet").status, 200);
    let mut parts = referee.get("/api/workshop/parts").json()["parts"].take();
    parts[1]["size"][2] = 140.into();
    referee.must_post("/api/workshop/parts", &parts);

    let kept = referee.get("/api/workshop/deck?deck=Printed+deck").json();
    let mut choices = two_teams();
    choices["deck"] = json!({ "kind": "taught", "name": "Printed deck" });
    referee.start_game("uggtect", choices);
    let play = referee.game()["play"].take();
    let (falling, dealt) = (kept["falling"].as_str().unwrap(), play["cards"].as_array().unwrap());
    assert!(kept["cards"][23].is_object() && dealt.len() < 24 && play["left_out"] == falling);
    assert!(dealt.iter().all(|card| !falling.contains(card["name"].as_str().unwrap())), "{falling}");
}
