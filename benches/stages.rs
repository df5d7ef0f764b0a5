//! Each stage on its own, inside one process.

use std::fmt::Debug;
use std::hint::black_box;

use tableref_referee::uggtect::{Part, Tolerance, compare, new_deck};
use tableref_vision::source::{FrameSource, Video, read_photo};
use tableref_vision::{Image, Stages, calibration, ubongo, uggtect};

use crate::measure::seconds;
use crate::program::fixture;
use crate::targets::{UBONGO_GAME, UGGTECT_GAME};

/// Seconds of each game that its watcher is given: up to the first calls.
const WATCHED: f64 = 25.0;

fn show(name: &str, seconds: f64) {
    println!("  {name:<44}{:>8.2} ms", seconds * 1000.0);
}

fn stage<T, E: Debug>(name: &str, mut work: impl FnMut() -> Result<T, E>) -> T {
    let result = work().unwrap();
    show(name, seconds(9, || drop(black_box(work()))));
    result
}

fn photo(name: &str) -> tableref_vision::Result<Image> {
    read_photo(fixture(name).as_ref())
}

pub fn run() {
    let (quiet, parts) = (&Stages::default(), Part::default_set());
    let monument = stage("read a 720p JPEG", || photo("uggtect/roof.jpg"));
    stage("read a 720p HEIC", || photo("uggtect/roof.heic"));
    let sheet = photo("calibration/sheet.jpg").unwrap();
    stage("calibrate from the sheet", || calibration::from_sheet(&sheet, quiet)).unwrap();

    let [empty, covered] = ["empty", "valid"].map(|state| photo(&format!("ubongo/junior.{state}.jpg")).unwrap());
    let boards = stage("find and read a board", || ubongo::find_boards(&empty, quiet));
    stage("solve it", || boards.read[0].puzzle.solution(None));
    stage("judge a cover, with the empty board", || ubongo::judge_photo(&covered, Some(&empty), None, quiet));
    stage("judge a cover alone", || ubongo::judge_photo(&covered, None, None, quiet));

    let mut setup = uggtect::Setup::default();
    let found = stage("find a monument and the camera", || uggtect::scan(&monument, &parts, &setup, quiet)).unwrap();
    setup.camera = Some(found.camera);
    stage("find a monument, with the camera", || uggtect::scan(&monument, &parts, &setup, quiet));
    let deck = stage("make a deck", || new_deck(&parts, 0));
    let (placements, tolerance) = (found.placements(), Tolerance::default());
    let compare_all = || deck.iter().for_each(|card| drop(black_box(compare(&parts, card, &placements, &tolerance))));
    show("compare the monument with 24 cards", seconds(9, compare_all));

    let mut watcher = ubongo::Watcher::new();
    watch("Ubongo", UBONGO_GAME, |time, picture| drop(watcher.step(time, picture).unwrap()));
    let mut watcher = uggtect::Watcher::new(parts, Vec::new(), uggtect::Setup::default());
    watch("Ugg-Tect, between fits", UGGTECT_GAME, |time, picture| drop(watcher.step(time, picture).unwrap()));
}

/// The mean time that a frame spends in each step of the loop.
fn watch(game: &str, video: &str, mut step: impl FnMut(f64, &Image)) {
    let mut video = Video::open(fixture(video).as_ref()).unwrap();
    let (mut frames, [mut decoding, mut converting, mut watching]) = (0.0, [0.0; 3]);
    while video.time() < WATCHED {
        decoding += seconds(1, || assert!(video.advance().unwrap().is_some()));
        converting += seconds(1, || assert!(video.picture().is_ok()));
        watching += seconds(1, || step(video.time(), video.picture().unwrap()));
        frames += 1.0;
    }
    for (name, total) in [("wait for the decoder", decoding), ("convert", converting), ("watch", watching)] {
        show(&format!("{game}: {name}"), total / frames);
    }
}
