//! Boards and their pictured tiles from above, and the table as the camera sees it.

use anyhow::Result;
use nalgebra::{Matrix3, Point2, Vector2};
use tableref_vision::Homography;
use tableref_vision::network::input;
use tableref_vision::ubongo::{COVER_SCALE, Class, OVERVIEW_SCALE, PICTURE_SCALE, SMALL_PICTURE_SCALE};

use super::{Example, close_up, hard_home, labelled};
use crate::camera::Camera;
use crate::dice::Dice;
use crate::paint::{Point, moved};
use crate::training::Course;
use crate::ubongo::attempt::Attempt;
use crate::ubongo::hardship::Hardship;
use crate::ubongo::home::{Home, Shot};

/// Thin and small things count more, since they have few pixels. Drawing an example costs more than learning from it.
pub const COURSE: Course<{ Class::COUNT }> = Course {
    input: |example| input(&example.image, None),
    importance: [2.5, 1.2, 1.5, 6.0, 0.6, 0.6],
    turning: 1.0,
    flipped: |truth, _| truth,
    pool: 6000,
    steps_per_scene: 4,
};

const FURTHER_HARDSHIPS: [(Hardship, f32); 9] = [
    (Hardship::Shadow, 0.1),
    (Hardship::Overexposed, 0.04),
    (Hardship::Cloth, 0.08),
    (Hardship::Blurred, 0.04),
    (Hardship::LowCamera, 0.03),
    (Hardship::PlainPictures, 0.05),
    (Hardship::SixRows, 0.09),
    (Hardship::Hand, 0.05),
    (Hardship::SpareTiles, 0.06),
];
/// Cells that are drawn around the board's middle.
const REACH: f32 = 9.5;
/// Pixels along a view.
const SIDE: usize = 144;
/// The chance of one more, of the table with no board on it.
const BARE_TABLE: f32 = 0.3;

/// Those of one scene.
pub fn examples(seed: u64, number: u64) -> Result<Vec<Example>> {
    let dice = &mut Dice::new(seed, number);
    let mut home = hard_home(dice, number, &FURTHER_HARDSHIPS);
    let attempt = match dice.among(0..10) {
        0..3 => Attempt::Empty,
        3..5 => Attempt::Right,
        _ => dice.pick(&Attempt::FLAWS),
    };
    let Some(mut shot) = home.stage(dice, attempt) else { return Ok(Vec::new()) };
    (shot.camera, home.reach) = (close_up(dice, shot.camera, REACH), REACH);
    let photo = home.shoot(dice, &shot)?;
    let (truth, pixel_from_table) = (shot.scene.truth(&home.set, &shot.camera, REACH), shot.camera.pixel_from_table());

    let pose = shot.scene.boards[0].1;
    let heading = f64::from(pose.ky.atan2(pose.sx));
    let pictures = moved(pose, dice.pick(&home.board.pictures).centre());
    let wander = dice.pick(&[2.0, 4.0, 8.0]);
    let anywhere = shot.camera.target.map(|at| at + dice.around(wander));
    let point = |[x, y]: Point| Point2::new(x, y).cast::<f64>();
    let from_above = |dice: &mut Dice, centre: Point, scale: i32| {
        // A lattice is never found exactly.
        let error =
            Matrix3::from_fn(|row, column| f64::from(dice.around(if row < 2 && column < 2 { 0.04 } else { 0.0 })));
        let turned = Matrix3::new_rotation(heading) * (Matrix3::identity() + error);
        let placed = Homography::scaling(f64::from(dice.scale(0.9..1.1)) / f64::from(scale), point(centre).coords);
        pixel_from_table * placed * Homography::from_matrix(turned)
    };
    let per_cell = if dice.chance(0.4) { dice.within(8.0..12.0) } else { dice.scale(7.5..22.0) };
    let shrunk = f64::from(shot.camera.zoom / per_cell);
    let example = |pixel_from_centred: Homography| {
        let pixel_from_view = pixel_from_centred * Homography::scaling(1.0, Vector2::repeat(SIDE as f64 / -2.0));
        labelled(&photo, &truth, &pixel_from_table, pixel_from_view, SIDE)
    };
    let picture_scale = if home.die().is_some() && dice.chance(0.6) { SMALL_PICTURE_SCALE } else { PICTURE_SCALE };
    let area_scale = dice.pick(&[COVER_SCALE, COVER_SCALE, OVERVIEW_SCALE]);
    let mut examples = vec![
        example(from_above(dice, shot.area_centre(), area_scale))?,
        example(from_above(dice, pictures, picture_scale))?,
        example(Homography::scaling(shrunk, pixel_from_table.apply(point(anywhere)).coords))?,
    ];
    if dice.chance(BARE_TABLE) {
        examples.push(bare_table(dice, home, shot)?);
    }
    Ok(examples)
}

/// Most of a real picture is far from any board.
fn bare_table(dice: &mut Dice, mut home: Home, mut shot: Shot) -> Result<Example> {
    const SHRINK: usize = 2;
    shot.scene.boards.clear();
    shot.scene.tiles.retain(|_| dice.chance(0.5));
    let zoom = SHRINK as f32 * dice.scale(7.0..26.0);
    shot.camera =
        Camera { focal: shot.camera.focal * zoom / shot.camera.zoom, zoom, size: [SHRINK * SIDE; 2], ..shot.camera };
    home.reach = (SHRINK * SIDE) as f32 / zoom * 0.6;
    let truth = shot.scene.truth(&home.set, &shot.camera, home.reach);
    labelled(
        &home.shoot(dice, &shot)?,
        &truth,
        &shot.camera.pixel_from_table(),
        Homography::scaling(SHRINK as f64, Vector2::repeat(0.5)),
        SIDE,
    )
}
