//! No output takes the place of something that a person made, and none fails after the work is done.

use std::fs;

use crate::media::Scratch;
use crate::program::{fixture, tableref};

#[test]
fn an_output_never_replaces_an_input() {
    let scratch = Scratch::new();
    let names = ["ubongo/junior.valid.jpg", "uggtect/roof.jpg", "uggtect/roof.card.toml", "uggtect/small-parts.toml"];
    let [board, monument, card, parts] =
        names.map(|name| scratch.write(&name.replace('/', "-"), fs::read(fixture(name)).unwrap()));
    let (roundabout, deck) = (scratch.path("./ubongo-junior.valid.jpg"), fixture("demo/uggtect.deck"));
    let commands: [&[&str]; 10] = [
        &["judge", "ubongo", &board, "--picture", &roundabout],
        &["scan", "board", &board, "--picture", &board],
        &["scan", "monument", &monument, "--picture", &monument],
        &["judge", "uggtect", &monument, "--card", &card, "--picture", &card],
        &["judge", "uggtect", &monument, "--card", &card, "--picture", &parts],
        &["teach", "card", &monument, "--points", "3", "--force", "--out", &monument],
        &["teach", "card", &monument, "--points", "3", "--parts", &parts, "--force", "--out", &parts],
        &["calibrate", &monument, "--force", "--out", &monument],
        &["deck", "print", &deck, "--out", &card],
        &["deck", "export", &deck, "--parts", &parts, "--force", "--out", &parts],
    ];
    for command in commands {
        let run = tableref(command);
        assert!(run.status == 2 && run.stderr.contains(command[command.len() - 1]), "{command:?}: {run:?}");
    }
    for (name, copy) in names.iter().zip([board, monument, card, parts]) {
        assert_eq!(fs::read(fixture(name)).unwrap(), fs::read(copy).unwrap(), "{name}");
    }
}

#[test]
fn an_outputs_folder_is_made() {
    let scratch = Scratch::new();
    let [card, picture] = ["deck/temple.toml", "pictures/new/seen.jpg"].map(|name| scratch.path(name));
    let (photo, camera) = (fixture("uggtect/roof.jpg"), fixture("uggtect/roof.camera.toml"));
    let run = tableref([
        "teach",
        "card",
        &photo,
        "--camera",
        &camera,
        "--points",
        "4",
        "--out",
        &card,
        "--picture",
        &picture,
    ]);
    assert!(run.status == 0 && [card, picture].iter().all(|file| fs::exists(file).unwrap()), "{run:?}");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let scratch = Scratch::new();
    let obstacle = scratch.write("deck", "a file");
    let run = tableref(["teach", "card", "no-such-photo.jpg", "--points", "4", "--out", &format!("{obstacle}/a.toml")]);
    assert!(run.status == 2 && run.stderr.contains("cannot make this folder"), "{run:?}");
}
