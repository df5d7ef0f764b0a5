//! A film of the building: what was seen in its place and then built in counts, and what was taken back does not.

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};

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
    assert_eq!((run.status, &run.json()["remembered"]), (0, &serde_json::json!(["blue"])), "{}", run.stdout);
}

#[test]
fn a_part_that_was_taken_back_is_not() {
    let run = judge("taken-back", &fixture("uggtect/taken-back.mp4"));
    assert!([1, 3].contains(&run.status) && run.json()["remembered"] == serde_json::json!([]), "{}", run.stdout);
}

#[test]
fn a_part_is_forgotten_after_a_visit_that_adds_nothing() {
    // The part stays out of the picture, as it would in a closed hand.
    let (scratch, video) = (Scratch::new(), fixture("uggtect/taken-back.mp4"));
    let cropped = scratch.convert(&video, "-vf delogo=x=270:y=300:w=130:h=160 -c:v mpeg4 -q:v 2", "palmed.mp4");
    assert_eq!(judge("taken-back", &cropped).status, 3);
}
