//! The watcher, on short films of invented sets.

use nalgebra::Point2;
use tableref_trials::Dice;
use tableref_trials::ubongo::{Attempt, Hardship, Hardships, Home, Shot};
use tableref_vision::Image;
use tableref_vision::ubongo::{Seen, Sighting, Watcher};

const SEED: u64 = 4;
const FRAME_PERIOD: f64 = 0.1;
const PLAYED: [Seen; 3] = [Seen::Seated, Seen::NewBoard, Seen::Finished];

struct Film {
    dice: Dice,
    home: Home,
    /// With every tile laid.
    last: Shot,
    watcher: Watcher,
    frames: u32,
    sightings: Vec<Sighting>,
}

impl Film {
    fn of(number: u64, hardship: Hardship, attempt: Attempt) -> Self {
        let mut dice = Dice::new(SEED, number);
        let home = Home::new(&mut dice, Hardships::of(&[hardship]));
        let last = home.stage(&mut dice, attempt).unwrap();
        Self { dice, home, last, watcher: Watcher::new(), frames: 0, sightings: Vec::new() }
    }

    fn tiles(&self) -> usize {
        self.home.board.puzzle.choices[0].len()
    }

    fn time(&self) -> f64 {
        f64::from(self.frames) * FRAME_PERIOD
    }

    /// Shows the board with some tiles `missing` for a second and a half, and gives the last frame.
    fn hold(&mut self, missing: usize, mut disturb: impl FnMut(&mut Shot, &mut Dice, u32)) -> Image {
        let mut frame = Image::default();
        for _ in 0..15 {
            let mut shot = self.last.clone();
            shot.scene.tiles.truncate(shot.scene.tiles.len() - missing);
            disturb(&mut shot, &mut self.dice, self.frames);
            // The same dice each time, so that the shadows stay where they are.
            frame = self.home.shoot(&mut Dice::new(SEED, 0), &shot).unwrap();
            self.sightings.extend(self.watcher.step(self.time(), &frame).unwrap());
            self.frames += 1;
        }
        frame
    }

    fn seen(&self) -> Vec<Seen> {
        self.sightings.iter().map(|sighting| sighting.seen.clone()).collect()
    }

    fn play(mut self, mut disturb: impl FnMut(&mut Shot, &mut Dice, u32)) {
        self.hold(self.tiles(), &mut disturb);
        self.hold(1, &mut disturb);
        let finish = self.time();
        self.hold(0, &mut disturb);
        assert_eq!(self.seen(), PLAYED, "{:?}", self.watcher.places());
        assert!((0.0..0.8).contains(&(self.sightings[2].time - finish)), "{:?} for {finish}", self.sightings);
    }
}

fn steady(_: &mut Shot, _: &mut Dice, _: u32) {}

#[test]
fn flicker_from_mains_lamps_changes_no_call() {
    Film::of(1, Hardship::Plain, Attempt::Right).play(|shot, dice, _| shot.light.flicker(dice));
}

#[test]
fn a_camera_in_the_hand_changes_no_call() {
    Film::of(1, Hardship::Plain, Attempt::Right).play(|shot, _, frame| {
        let phase = frame as f32 / 4.0;
        shot.camera.off_centre = [20.0 * phase.sin(), 12.0 * (1.4 * phase).cos()];
        shot.camera.roll += 1.5 * phase.cos();
    });
}

#[test]
fn hunting_focus_changes_no_call() {
    Film::of(2, Hardship::Plain, Attempt::Right).play(|shot, _, frame| {
        if frame % 14 < 4 {
            shot.camera.blur = [3.0; 2];
        }
    });
}

#[test]
fn a_board_that_nobody_plays_on_gets_no_seat() {
    Film::of(3, Hardship::Neighbour, Attempt::Right).play(steady);
}

#[test]
fn a_board_that_already_holds_tiles_is_watched() {
    let mut film = Film::of(4, Hardship::Plain, Attempt::Right);
    film.hold(1, steady);
    film.hold(0, steady);
    assert_eq!(film.seen(), PLAYED);
}

#[test]
fn a_tile_that_has_slid_is_rejected_once() {
    let mut film = Film::of(5, Hardship::Plain, Attempt::Slid);
    film.hold(film.tiles(), steady);
    film.hold(0, steady);
    film.hold(0, steady);
    assert!(matches!(film.seen()[..], [Seen::Seated, Seen::NewBoard, Seen::Rejected(_)]), "{:?}", film.sightings);
}

#[test]
fn a_finished_board_is_called_again_only_after_it_was_cleared() {
    let mut film = Film::of(4, Hardship::Plain, Attempt::Right);
    let cleared = film.tiles();
    for missing in [cleared, 0, 1, 0] {
        film.hold(missing, steady);
    }
    assert_eq!(film.seen(), PLAYED);
    film.hold(cleared, steady);
    film.hold(0, steady);
    assert_eq!(film.seen()[PLAYED.len()..], [Seen::Finished]);
}

#[test]
fn a_board_that_was_entered_by_hand_is_watched() {
    let mut film = Film::of(6, Hardship::Plain, Attempt::Right);
    film.last.scene.boards[0].0.erase_pictures();
    let frame = film.hold(film.tiles(), steady);
    assert!(film.watcher.places().is_empty());
    let near: Point2<f64> = film.watcher.troubles()[0].centre();
    film.watcher.place_puzzle(near, film.home.board.puzzle.canonical(), &frame).unwrap();
    film.hold(1, steady);
    film.hold(0, steady);
    assert_eq!(film.seen(), PLAYED);
}
