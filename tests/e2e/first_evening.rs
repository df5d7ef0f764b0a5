//! Ugg-Tect with nothing measured or taught: printed cards, unknown sizes, and tables as they really are.

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};

fn file(name: &str) -> String {
    fixture(&format!("uggtect/{name}"))
}

fn judge(photo: &str, card: &str, options: &[&str]) -> Run {
    tableref([&["judge", "uggtect", "--json", photo, "--card", card], options].concat())
}

fn demo_card(number: &str) -> String {
    fixture(&format!("demo/uggtect.deck/card-{number}.toml"))
}

fn sizes(path: &str) -> Vec<f64> {
    let set: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let parts = set["part"].as_array().unwrap().iter();
    parts.flat_map(|part| part["size"].as_array().unwrap()).map(|side| side.as_float().unwrap()).collect()
}

#[test]
fn a_dispute_is_settled_from_two_photos_and_says_what_the_card_shows() {
    let scratch = Scratch::new();
    let right = judge(&file("roof.jpg"), &file("roof.print.jpg"), &["--picture", &scratch.path("verdict.png")]);
    assert_eq!((right.status, right.json()["card"].as_array().unwrap().len()), (0, 4), "{}", right.stdout);
    assert!(std::fs::read(scratch.path("verdict.png")).unwrap().starts_with(b"\x89PNG"));
    let wrong = judge(&file("turned.jpg"), &file("turned.print.jpg"), &[]);
    assert_eq!((wrong.status, &wrong.json()["flaws"][0]["parts"][0]), (1, &"blue".into()), "{}", wrong.stdout);
}

#[test]
fn a_photo_of_no_card_is_unsure() {
    let run = judge(&file("roof.jpg"), &fixture("ubongo/junior.empty.jpg"), &[]);
    assert!(run.status == 3 && run.json()["reason"].as_str().unwrap().contains("card"), "{}", run.stdout);
}

#[test]
fn sizes_that_nobody_measured_are_learnt_from_the_pictures() {
    let run = judge(&file("odd-sizes.jpg"), &file("odd-sizes.print.jpg"), &[]);
    let verdict = run.json();
    assert_eq!((run.status, &verdict["sizes"]), (0, &"pictures".into()), "{verdict}");
    let side = |axis: usize| verdict["learnt"]["green"][axis].as_f64().unwrap();
    assert!((side(2) / side(0) - 5.0).abs() < 0.5, "{verdict}");
}

#[test]
fn a_card_is_taught_from_its_print() {
    let scratch = Scratch::new();
    let card = scratch.path("taught.toml");
    let run = tableref(["teach", "card", &file("roof.print.jpg"), "--printed", "--points", "3", "--out", &card]);
    assert_eq!(run.status, 0, "{}", run.stdout);
    assert_eq!(judge(&file("roof.jpg"), &card, &[]).status, 0);
}

#[test]
fn parts_are_measured_with_no_camera_file() {
    let (scratch, truth) = (Scratch::new(), sizes(&file("small-parts.toml")));
    for (photo, has_scale) in [("loose.sheet.jpg", true), ("loose.jpg", false)] {
        let out = scratch.path(&format!("{photo}.toml"));
        let run = tableref(["teach", "parts", &file(photo), "--out", &out, "--json"]);
        assert_eq!((run.status, &run.json()["has_scale"]), (0, &has_scale.into()), "{}", run.stdout);
        let measured = sizes(&out);
        let scale = if has_scale { 1.0 } else { truth.iter().sum::<f64>() / measured.iter().sum::<f64>() };
        assert!(measured.iter().zip(&truth).all(|(one, other)| (one * scale - other).abs() <= 3.0), "{measured:?}");
    }
}

#[test]
fn of_two_monuments_the_one_that_is_meant_is_judged() {
    let (photo, card) = (file("two-teams.jpg"), demo_card("08"));
    assert_eq!(judge(&photo, &card, &[]).status, 0);
    assert_eq!(judge(&file("other-teams-parts.jpg"), &demo_card("05"), &[]).status, 0);
    let statuses = ["390,350", "890,350"].map(|near| judge(&photo, &card, &["--near", near]).status);
    assert!(statuses[0] == 0 && statuses[1] != 0, "{statuses:?}");
    let outside = judge(&photo, &card, &["--near", "9000,1"]);
    assert!(outside.status == 2 && outside.stderr.contains("outside this picture"), "{}", outside.stderr);
}

#[test]
fn a_picture_of_other_things_is_no_faulty_monument() {
    for photo in [file("coloured-squares.png"), fixture("ubongo/junior.valid.jpg")] {
        assert_eq!(judge(&photo, &demo_card("05"), &[]).status, 3, "{photo}");
    }
}

#[test]
fn a_spoilt_photo_of_a_right_monument_is_still_right() {
    let scratch = Scratch::new();
    let changes = ["transpose=2", "colorchannelmixer=gg=0.8:bb=0.55", "colorchannelmixer=rr=0.3:gg=0.3:bb=0.3"];
    for (index, change) in changes.into_iter().enumerate() {
        let photo = scratch.convert(&file("roof.jpg"), &format!("-vf {change} -q:v 2"), &format!("{index}.jpg"));
        assert_eq!(judge(&photo, &file("roof.card.toml"), &[]).status, 0, "{change}");
    }
}

#[test]
fn a_camera_file_of_the_wrong_scale_does_no_harm() {
    let scratch = Scratch::new();
    for scale in [1.0 / 0.94, 1.0 / 1.2] {
        let mut camera: toml::Table = std::fs::read_to_string(file("roof.camera.toml")).unwrap().parse().unwrap();
        for length in camera["table"]["translation"].as_array_mut().unwrap() {
            *length = (length.as_float().unwrap() * scale).into();
        }
        let camera = scratch.write("camera.toml", camera.to_string());
        assert_eq!(judge(&file("roof.jpg"), &file("roof.card.toml"), &["--camera", &camera]).status, 0, "{scale}");
    }
}

#[test]
fn a_set_beyond_the_limit_is_refused_with_the_limit() {
    let scratch = Scratch::new();
    let part = |number: usize| {
        format!("[[part]]\nname = 'p{number}'\ncolour = 'red'\nshape = 'column'\nsize = [20, 20, {}]\n", 20 + number)
    };
    let parts = scratch.write("parts.toml", (0..64).map(part).collect::<String>());
    let run = tableref(["scan", "monument", &file("roof.jpg"), "--parts", &parts]);
    assert!(run.status == 2 && run.stderr.contains("up to 24 parts"), "{}", run.stderr);
}
