//! Claims by showing a printed card. In the clip, the right team shows card-10 and the left card-07, with a flaw.

use std::fs;

use serde_json::{Value, json};

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};
use crate::referee::{Referee, two_teams};

fn replay(video: &str, deck: &str, options: &[&str]) -> Run {
    let parts = fixture("demo/uggtect.parts.toml");
    tableref(["replay", "uggtect", video, "--deck", deck, "--parts", &parts, "--json"].iter().chain(options))
}

fn cards_and_points(game: &Value) -> Vec<Value> {
    game["calls"].as_array().unwrap().iter().map(|call| json!([call["card"], call["points"]])).collect()
}

#[test]
fn a_replay_scores_and_discards_the_cards_that_are_shown() {
    let camera = fixture("shown/camera.toml");
    for options in [&["--camera", &camera, "--shown-cards"][..], &["--camera", &camera], &["--shown-cards"]] {
        let game = replay(&fixture("shown/game.mp4"), &fixture("shown/deck"), options).json();
        assert_eq!(cards_and_points(&game), [json!(["card-10", 4]), json!(["card-07", -1])], "{options:?}");
        // The first monument is finished as the clip begins, and scores then unless only cards do.
        let is_only_shown = options.contains(&"--shown-cards");
        let times = [if is_only_shown { 2.4 } else { 0.0 }, 5.4];
        for (call, time) in game["calls"].as_array().unwrap().iter().zip(times) {
            assert!((call["time"].as_f64().unwrap() - time).abs() <= 1.0, "{options:?}: {call}");
        }
        assert_ne!(game["calls"][0]["player"], game["calls"][1]["player"]);
        assert_eq!(game["provisional"], !is_only_shown);
    }
}

#[test]
fn a_card_that_is_unknown_or_mirrored_scores_nothing() {
    let scratch = Scratch::new();
    let copy = |name: &str| scratch.write(name, fs::read(fixture(&format!("shown/deck/{name}"))).unwrap());
    for card in ["card-02.toml", "card-07.toml", "card-10.toml"] {
        copy(card);
    }
    let run = replay(&fixture("shown/game.mp4"), &scratch.path(""), &["--shown-cards"]);
    assert!(run.status == 2 && run.stderr.contains("NAME.jpg"), "{run:?}");
    copy("card-02.jpg");
    assert_eq!(replay(&fixture("shown/game.mp4"), &scratch.path(""), &["--shown-cards"]).json()["calls"], json!([]));

    let flipped = scratch.convert(&fixture("shown/game.mp4"), "-t 4.5 -vf hflip -c:v mpeg4 -q:v 2", "flipped.mp4");
    let run = replay(&flipped, &fixture("shown/deck"), &["--shown-cards"]);
    assert!(run.json()["calls"] == json!([]) && run.stderr.contains("Give --mirrored"), "{run:?}");
    let game = replay(&flipped, &fixture("shown/deck"), &["--shown-cards", "--mirrored"]).json();
    assert_eq!(cards_and_points(&game), [json!(["card-10", 4])]);
}

#[test]
fn at_the_table_a_shown_card_is_claimed_with_no_press_even_after_a_restart() {
    let scratch = Scratch::new();
    let [before, shown] = [("0.0", "before.jpg"), ("4.0", "shown.jpg")].map(|(time, name)| {
        scratch.convert(&fixture("shown/game.mp4"), &format!("-ss {time} -frames:v 1 -q:v 2"), name)
    });
    let (camera, home) = (crate::camera::Camera::showing_file(&before), scratch.path("home"));
    let [parts, lens, deck] = ["demo/uggtect.parts.toml", "shown/camera.toml", "shown/deck"].map(fixture);
    let options = ["--source", &camera.address, "--parts", &parts, "--camera", &lens, "--deck", &deck];
    let referee = Referee::start(home.as_ref(), &options);
    let mut choices = two_teams();
    choices["printed"] = true.into();
    referee.start_game("uggtect", choices);
    referee.team_does(0, "draw");
    drop(referee);

    // The log has the cards' looks, so the deck is not needed again.
    let referee = Referee::start(home.as_ref(), &options[..6]);
    referee.wait_until(|state| state["camera"]["size"].is_array());
    referee.act(json!({ "action": "go-on" }));
    camera.show_file(&shown);
    let state = referee.wait_until(|state| state["game"]["calls"][0].is_object());
    assert_eq!(json!([state["game"]["scores"], state["game"]["calls"][0]["card"]]), json!([[0, 4], "card-10"]));
}
