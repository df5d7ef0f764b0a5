//! Scanning, judging, teaching and replaying Ugg-Tect.

use serde_json::Value;

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};

fn file(scene: &str, kind: &str) -> String {
    fixture(&format!("uggtect/{scene}.{kind}"))
}

fn judge(photos: &[&str], card: &str, options: &[&str]) -> Run {
    tableref([&["judge", "uggtect", "--json", "--card", card], photos, options].concat())
}

fn judge_scene(scene: &str, options: &[&str]) -> Run {
    let camera = file(scene, "camera.toml");
    judge(&[&file(scene, "jpg")], &file(scene, "card.toml"), &[&["--camera", &camera], options].concat())
}

fn kinds(verdict: &Value) -> Vec<&str> {
    verdict["flaws"].as_array().unwrap().iter().map(|flaw| flaw["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_scan_places_each_part_and_leaves_the_spares_out() {
    let scan =
        tableref(["scan", "monument", &file("roof", "jpg"), "--camera", &file("roof", "camera.toml"), "--json"]).json();
    let truth = [
        ("green", [67.1, 8.8, 30.0]),
        ("blue", [39.5, -42.8, 30.0]),
        ("grey", [53.6, -16.1, 61.5]),
        ("white", [61.9, -4.6, 73.0]),
    ];
    let parts = scan["parts"].as_array().unwrap();
    assert_eq!(parts.len(), truth.len(), "{scan}");
    for (name, centre) in truth {
        let found = parts.iter().find(|part| part["name"] == name).unwrap();
        assert!((0..3).all(|axis| (found["centre"][axis].as_f64().unwrap() - centre[axis]).abs() < 3.0), "{found}");
    }
}

#[test]
fn a_flaw_is_named_and_drawn() {
    let scratch = Scratch::new();
    let run = judge_scene("turned", &["--picture", &scratch.path("verdict.png")]);
    assert_eq!((run.status, kinds(&run.json())), (1, vec!["turned"]));
    assert_eq!(run.json()["flaws"][0]["text"], "the blue cylinder stands but should lie down");
    assert!(std::fs::read(scratch.path("verdict.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(kinds(&judge_scene("mirrored", &[]).json())[0], "mirrored");
}

#[test]
fn the_camera_is_found_from_the_parts() {
    assert_eq!(judge(&[&file("roof", "jpg")], &file("roof", "card.toml"), &[]).status, 0);
    assert_eq!(kinds(&judge(&[&file("turned", "jpg")], &file("turned", "card.toml"), &[]).json()), ["turned"]);
}

#[test]
fn a_camera_that_was_moved_since_calibration_causes_no_wrong_call() {
    let run =
        judge(&[&file("roof", "jpg")], &file("roof", "card.toml"), &["--camera", &file("mirrored", "camera.toml")]);
    assert_ne!(run.json()["verdict"], "invalid");
}

#[test]
fn what_cannot_be_seen_is_unsure_and_says_what_to_do() {
    let small = fixture("uggtect/small-parts.toml");
    for (scene, advice) in [("hidden", "Look from the"), ("hand", "Hands off")] {
        let run = judge_scene(scene, &["--parts", &small]);
        assert_eq!(run.status, 3);
        assert!(run.json()["reason"].as_str().unwrap().contains(advice), "{}", run.stdout);
    }
}

#[test]
fn a_second_photo_settles_what_the_first_does_not_show() {
    let (scratch, whole) = (Scratch::new(), file("roof", "jpg"));
    let table = scratch.convert(&whole, "-vf crop=320:180:0:540,scale=1280:720", "table.jpg");
    let options = ["--camera", &file("roof", "camera.toml")];
    assert_eq!(judge(&[&table], &file("roof", "card.toml"), &options).status, 3);
    let both = judge(&[&table, &whole], &file("roof", "card.toml"), &options);
    assert_eq!((both.status, &both.json()["photo"]), (0, &Value::from(1)));
}

#[test]
fn a_taught_card_judges_its_own_monument_right_and_another_wrong() {
    let scratch = Scratch::new();
    let (card, camera) = (scratch.path("taught.toml"), file("roof", "camera.toml"));
    let teach =
        || tableref(["teach", "card", &file("roof", "jpg"), "--camera", &camera, "--points", "4", "--out", &card]);
    assert_eq!(teach().status, 0);
    assert_eq!(judge(&[&file("roof", "jpg")], &card, &[]).status, 0);
    assert_eq!(judge(&[&file("turned", "jpg")], &card, &["--camera", &file("turned", "camera.toml")]).status, 1);
    let again = teach();
    assert!(again.status == 2 && again.stderr.contains("--force"), "{}", again.stderr);
}

#[test]
fn parts_are_measured_within_two_millimetres() {
    let scratch = Scratch::new();
    let out = scratch.path("parts.toml");
    let run =
        tableref(["teach", "parts", &file("loose", "jpg"), "--camera", &file("loose", "camera.toml"), "--out", &out]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    let sizes = |path: &str| -> Vec<f64> {
        let set: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
        let parts = set["part"].as_array().unwrap().iter();
        parts.flat_map(|part| part["size"].as_array().unwrap()).map(|side| side.as_float().unwrap()).collect()
    };
    let (measured, truth) = (sizes(&out), sizes(&fixture("uggtect/small-parts.toml")));
    assert!(
        measured.len() == 18 && measured.iter().zip(truth).all(|(one, other)| (one - other).abs() <= 2.0),
        "{measured:?}"
    );
}

#[test]
fn a_replay_scores_finished_cards_and_reports_near_misses() {
    let demo = |kind: &str| fixture(&format!("demo/uggtect.{kind}"));
    let run = tableref([
        "replay",
        "uggtect",
        &demo("mp4"),
        "--deck",
        &demo("deck"),
        "--camera",
        &demo("camera.toml"),
        "--json",
    ]);
    let (game, truth) =
        (run.json(), [(12.4, "card-05"), (24.4, "card-07"), (39.4, "card-03"), (42.4, "card-12"), (57.4, "card-08")]);
    let calls = game["calls"].as_array().unwrap();
    assert_eq!(calls.len(), truth.len(), "{game}");
    for (call, (time, card)) in calls.iter().zip(truth) {
        assert!(call["card"] == card && (call["time"].as_f64().unwrap() - time).abs() < 1.0, "{call}");
    }
    let winner = game["players"].as_array().unwrap().iter().find(|team| team["name"] == game["winners"][0]).unwrap();
    assert!(winner["score"] == 11 && winner["seat"][0].as_f64().unwrap() < 640.0, "{game}");
    assert!(run.stderr.contains("nearly has \"card-04\""), "{}", run.stderr);
}
