//! `calibrate` and `sheet`.

use std::fs;

use crate::media::Scratch;
use crate::program::{fixture, root, tableref};

fn camera(path: &str) -> toml::Table {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

fn focal(camera: &toml::Table) -> f64 {
    camera["focal"][0].as_float().unwrap()
}

#[test]
fn a_photo_of_the_sheet_gives_a_camera_file_that_is_not_replaced_unasked() {
    let out = Scratch::new();
    let out = out.path("camera.toml");
    let arguments = ["calibrate", "fixtures/calibration/sheet.jpg", "--out", &out, "--force"];
    let run = tableref(&arguments[..4]);
    assert!(run.status == 0 && run.stdout.contains("The error is 0."), "{run:?}");
    let truth = camera(&fixture("calibration/sheet.camera.toml"));
    assert!((focal(&camera(&out)) / focal(&truth) - 1.0).abs() < 0.005);

    fs::write(&out, "mine").unwrap();
    let run = tableref(&arguments[..4]);
    assert!(run.status == 2 && run.stderr.contains("--force"), "{run:?}");
    assert_eq!(fs::read_to_string(&out).unwrap(), "mine");
    assert_eq!(tableref(arguments).status, 0);
    assert!(camera(&out).contains_key("table"));
}

#[test]
fn a_large_photo_gives_a_camera_of_its_own_size() {
    let scratch = Scratch::new();
    let photo = scratch.convert(&fixture("calibration/sheet.jpg"), "-vf scale=3840:2160 -q:v 3", "large.jpg");
    let out = scratch.path("camera.toml");
    assert_eq!(tableref(["calibrate", &photo, "--out", &out]).status, 0);
    let (found, truth) = (camera(&out), camera(&fixture("calibration/sheet.camera.toml")));
    assert_eq!(found["size"][0].as_integer(), Some(3840));
    assert!((focal(&found) / focal(&truth) - 3.0).abs() < 0.015);
}

#[test]
fn a_mirrored_photo_is_named_and_writes_nothing() {
    let scratch = Scratch::new();
    let photo = scratch.convert(&fixture("calibration/sheet.jpg"), "-vf hflip -q:v 3", "mirrored.jpg");
    let out = scratch.path("camera.toml");
    let run = tableref(["calibrate", &photo, "--out", &out, "--json"]);
    assert_eq!((run.status, &run.json()["mirrored"]), (3, &true.into()));
    assert!(!fs::exists(out).unwrap());
}

#[test]
fn the_program_writes_the_sheets_that_the_project_ships() {
    let scratch = Scratch::new();
    for paper in ["a4", "letter"] {
        let out = scratch.path("sheet.pdf");
        assert_eq!(tableref(["sheet", "--paper", paper, "--out", &out]).status, 0);
        let shipped = root().join(format!("calibration/sheet-{paper}.pdf"));
        assert!(fs::read(out).unwrap() == fs::read(shipped).unwrap(), "{paper}");
    }
}
