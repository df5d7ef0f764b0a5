//! Areas from above and square to their lattice, with and without the empty board.

use anyhow::Result;
use nalgebra::{Matrix3, Vector2};
use tableref_vision::network::input;
use tableref_vision::ubongo::{COVER_SCALE, Class};
use tableref_vision::{Homography, Image, rectify};

use super::{Example, close_up, hard_home, labelled};
use crate::dice::Dice;
use crate::paint::{Point, moved};
use crate::training::Course;
use crate::ubongo::attempt::Attempt;
use crate::ubongo::hardship::Hardship;
use crate::ubongo::home::{Home, Shot};

/// Thin things count more, since they have few pixels.
pub const COURSE: Course<{ Class::COUNT }> = Course {
    input: |example| input(&example.image, example.empty.as_ref()),
    importance: [3.5, 1.5, 3.5, 0.05, 0.7, 0.25],
    turning: 1.0,
    flipped: |truth, _| truth,
    pool: 6000,
    steps_per_scene: 4,
};

const FURTHER_HARDSHIPS: [(Hardship, f32); 8] = [
    (Hardship::Shadow, 0.12),
    (Hardship::Overexposed, 0.04),
    (Hardship::SixRows, 0.04),
    (Hardship::Hand, 0.05),
    (Hardship::OneColour, 0.05),
    (Hardship::LooseTiles, 0.08),
    (Hardship::LampSwitched, 0.1),
    (Hardship::PhoneMoved, 0.04),
];
/// How often each is drawn. Whole covers have the seams that are hard to see.
const ATTEMPTS: [(Attempt, usize); 7] = [
    (Attempt::Empty, 1),
    (Attempt::Right, 5),
    (Attempt::WrongTile, 5),
    (Attempt::Slid, 4),
    (Attempt::Gap, 2),
    (Attempt::Overhang, 2),
    (Attempt::Overlap, 2),
];
/// Attempts that share one photo of the empty board.
const ATTEMPTS_PER_HOME: usize = 2;
/// Cells along a view, and those that are drawn around its middle.
const CELLS: i32 = 6;
const REACH: f32 = 4.6;
const SIDE: usize = (CELLS * COVER_SCALE) as usize;
/// Cells by which a lattice is off, at most. It is mostly close, and now and then simply wrong.
const LATTICE_ERRORS: [f32; 8] = [0.03, 0.03, 0.05, 0.05, 0.1, 0.1, 0.2, 0.5];
/// Pixels by which a board is not found again where it is, at most.
const SLIPS: [f32; 4] = [0.4, 0.7, 0.7, 1.5];

/// Those of one home.
pub fn examples(seed: u64, number: u64) -> Result<Vec<Example>> {
    let dice = &mut Dice::new(seed, number);
    let mut home = hard_home(dice, number, &FURTHER_HARDSHIPS);
    home.reach = REACH;
    let Some(mut before) = home.stage(dice, Attempt::Empty) else { return Ok(Vec::new()) };
    let centre = before.area_centre().map(|at| (at + dice.around(1.0)).round());
    let (empty, empty_from_board) = shoot(dice, &home, &mut before, centre)?;
    let attempts: Vec<Attempt> = ATTEMPTS.iter().flat_map(|(attempt, times)| vec![*attempt; *times]).collect();
    let mut examples = Vec::new();
    for _ in 0..ATTEMPTS_PER_HOME {
        let attempt = dice.pick(&attempts);
        let Some(mut shot) = home.stage(dice, attempt) else { continue };
        let (photo, photo_from_board) = shoot(dice, &home, &mut shot, centre)?;
        let truth = shot.scene.truth(&home.set, &shot.camera, REACH);
        let error = dice.pick(&LATTICE_ERRORS);
        let board_from_middle = Homography::scaling(1.0, Vector2::from(centre).cast()) * disturbance(dice, error);
        let pixel = 1.0 / f64::from(COVER_SCALE);
        let middle_from_view = Homography::scaling(pixel, Vector2::repeat((pixel - f64::from(CELLS)) / 2.0));
        let photo_from_view = photo_from_board * board_from_middle * middle_from_view;
        let alone = labelled(&photo, &truth, &shot.camera.pixel_from_table(), photo_from_view, SIDE)?;
        let slip = dice.pick(&SLIPS) * pixel as f32;
        let empty_from_view = empty_from_board * board_from_middle * disturbance(dice, slip) * middle_from_view;
        examples.push(Example { empty: Some(rectify(&empty, empty_from_view, [SIDE; 2])?), ..alone.clone() });
        examples.push(alone);
    }
    Ok(examples)
}

/// A close-up of a point of the board, and the map to its pixels from the board's cells.
fn shoot(dice: &mut Dice, home: &Home, shot: &mut Shot, centre: Point) -> Result<(Image, Homography)> {
    let pose = shot.scene.boards[0].1;
    shot.camera.target = moved(pose, centre);
    shot.camera = close_up(dice, shot.camera.clone(), REACH);
    let table_from_board = Matrix3::new(pose.sx, pose.kx, pose.tx, pose.ky, pose.sy, pose.ty, 0.0, 0.0, 1.0).cast();
    Ok((home.shoot(dice, shot)?, shot.camera.pixel_from_table() * Homography::from_matrix(table_from_board)))
}

/// Moves the middle of a view by up to `cells`, and its edges by about as much again.
fn disturbance(dice: &mut Dice, cells: f32) -> Homography {
    let reach = |row: usize, column: usize| match (row, column) {
        (2, _) => 0.0,
        (_, 2) => cells,
        _ => cells / REACH,
    };
    let error = Matrix3::from_fn(|row, column| f64::from(dice.around(1.0) * reach(row, column)));
    Homography::from_matrix(Matrix3::identity() + error)
}
