//! `--mirrored`: a mirror image with the flag gets the answer that the true picture gets without it.

use crate::media::Scratch;
use crate::program::{fixture, tableref};
use crate::referee::Referee;

#[test]
fn each_command_flips_its_photo_back() {
    let scratch = Scratch::new();
    let (out, card) = (scratch.path("out.toml"), fixture("uggtect/phone.card.toml"));
    for (command, photo, rest) in [
        ("scan board", "ubongo/junior.empty.jpg", vec![]),
        ("scan tiles", "ubongo/nine-tiles.jpg", vec![]),
        ("solve", "ubongo/junior.empty.jpg", vec![]),
        ("judge ubongo", "ubongo/junior.gap.jpg", vec![]),
        ("judge uggtect", "uggtect/phone.jpg", vec!["--card", &card]),
        ("calibrate", "calibration/sheet.jpg", vec!["--force", "--out", &out]),
    ] {
        let plain = scratch.convert(&fixture(photo), "-y", "plain.png");
        let flipped = scratch.convert(&plain, "-y -vf hflip", "flipped.png");
        let run = |photo: &[&str]| tableref(command.split(' ').chain(photo.iter().chain(&rest).copied()));
        let (expected, got) = (run(&[&plain]), run(&[&flipped, "--mirrored"]));
        assert!(expected.status <= 1, "{expected:?}");
        assert_eq!((got.status, got.stdout), (expected.status, expected.stdout), "{command}");
    }
}

#[test]
fn a_video_is_flipped_back_too() {
    let scratch = Scratch::new();
    let plain = scratch.slide_show(&[("ubongo/junior.gap.jpg", 1.0)], "plain.mp4");
    let flipped = scratch.convert(&plain, "-vf hflip -c:v mpeg4 -q:v 2", "flipped.mp4");
    let expected = tableref(["judge", "ubongo", &plain]);
    assert_eq!(expected.status, 1);
    assert_eq!(tableref(["judge", "ubongo", &flipped, "--mirrored"]).stdout, expected.stdout);
}

#[test]
fn play_keeps_the_given_calibration_and_remembers_the_switch() {
    let (home, photo) = (tempfile::tempdir().unwrap(), fixture("uggtect/roof.jpg"));
    let options = ["--source", &photo, "--camera", &fixture("uggtect/roof.camera.toml"), "--mirrored"];
    for options in [&options[..], &options[..4]] {
        let state = Referee::start(home.path(), options).wait_until(|state| state["camera"]["size"].is_array());
        assert!(state["camera"]["mirrored"] == true && state["camera"]["calibrated"] == true, "{state}");
    }
}

#[test]
fn the_sheet_in_view_tells_a_mirroring_camera_from_a_mirrored_monument() {
    let (scratch, card) = (Scratch::new(), fixture("uggtect/mirrored.card.toml"));
    for (flip, status) in [("hflip", 0), ("null", 1)] {
        let sheet =
            format!("[1]crop=760:480:260:180,{flip}[sheet];[0]pad=2040:720[table];[table][sheet]overlay=1280:120");
        let options = format!("-i {} -filter_complex {sheet}", fixture("calibration/sheet.jpg"));
        let photo = scratch.convert(&fixture("uggtect/mirrored.jpg"), &options, &format!("{flip}.png"));
        let run = tableref(["judge", "uggtect", &photo, "--card", &card]);
        assert_eq!(run.status, status, "{run:?}");
    }
}
