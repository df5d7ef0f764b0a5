//! With no `--parts`, the sizes that a deck or a card knows are used.

use std::fs;

use serde_json::Value;

use crate::media::Scratch;
use crate::program::{fixture, tableref};

fn small_parts() -> String {
    fixture("uggtect/small-parts.toml")
}

#[test]
fn a_monument_is_judged_in_the_best_sizes_known_and_the_verdict_says_whose() {
    let scratch = Scratch::new();
    let (photo, camera) = (fixture("uggtect/small.jpg"), fixture("uggtect/small.camera.toml"));
    let judge = |card: &str, options: &[&str]| {
        let run = tableref([&["judge", "uggtect", &photo, "--camera", &camera, "--card", card], options].concat());
        (run.status, run.stdout)
    };
    let verdict = |card: &str, options: &[&str]| {
        let json: Value = serde_json::from_str(&judge(card, &[options, &["--json"]].concat()).1).unwrap();
        format!("{} {}", json["verdict"].as_str().unwrap(), json["sizes"].as_str().unwrap())
    };
    let (bare, card) = (scratch.path("bare"), scratch.path("bare/card.toml"));
    fs::create_dir(&bare).unwrap();
    fs::copy(fixture("uggtect/small.card.toml"), &card).unwrap();
    assert_eq!(verdict(&card, &["--parts", &small_parts()]), "valid parts-file");
    fs::copy(small_parts(), scratch.path("bare/parts.toml")).unwrap();
    assert_eq!(verdict(&card, &[]), "valid deck");

    // A card that the program wrote records its sizes.
    let (sent, written) = (scratch.path("sent.deck"), scratch.path("written"));
    assert_eq!(tableref(["deck", "export", &bare, "--out", &sent]).status, 0);
    assert_eq!(tableref(["deck", "import", &sent, "--out", &written]).status, 0);
    fs::remove_file(scratch.path("written/parts.toml")).unwrap();
    let (status, words) = judge(&scratch.path("written/card-01.toml"), &[]);
    assert!(status == 0 && words.contains("recorded on the cards"), "{words}");
}

#[test]
fn a_verdict_in_assumed_sizes_says_so() {
    let [photo, card, camera] =
        ["jpg", "card.toml", "camera.toml"].map(|kind| fixture(&format!("uggtect/roof.{kind}")));
    let run = tableref(["judge", "uggtect", &photo, "--card", &card, "--camera", &camera, "--json"]);
    assert_eq!(run.json()["sizes"], "assumed");
}

#[test]
fn a_deck_is_printed_and_exported_in_the_sizes_that_its_cards_record() {
    let (scratch, parts) = (Scratch::new(), small_parts());
    let deck = scratch.path("deck");
    assert_eq!(tableref(["deck", "new", "--parts", &parts, "--out", &deck, "--seed", "3"]).status, 0);
    for command in ["print", "export"] {
        let written = |name: &str, options: &[&str]| {
            let out = scratch.path(&format!("{command}-{name}"));
            assert_eq!(tableref([&["deck", command, &deck, "--out", &out], options].concat()).status, 0);
            fs::read_to_string(out).unwrap()
        };
        assert!(written("recorded", &[]) == written("given", &["--parts", &parts]), "{command}");
    }
}
