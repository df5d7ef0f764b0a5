//! `deck`: making, printing and sharing decks.

use std::fs;

use crate::program::tableref;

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
