//! Pictures with each pixel's truth, as the network will be shown them.

use anyhow::Result;
use nalgebra::{Matrix3, Point2, Vector2};
use tableref_vision::ubongo::{COVER_SCALE, Class, PICTURE_SCALE, SMALL_PICTURE_SCALE};
use tableref_vision::{Homography, Image, rectify};

use super::attempt::Attempt;
use super::hardship::{Hardship, Hardships};
use super::home::{Home, Shot};
use super::scene::Truth;
use crate::camera::Camera;
use crate::dice::Dice;
use crate::paint::{Point, moved};
use crate::training::{self, Course};

type Example = training::Example<{ Class::COUNT }>;

/// How the network that marks boards and tiles is taught. Thin and small things count more, since they have few
/// pixels. Drawing an example costs more than learning from it.
pub const COURSE: Course<{ Class::COUNT }> = Course {
    input: |example| tableref_vision::network::input(&example.image, example.empty.as_ref()),
    importance: [3.5, 1.2, 3.0, 3.5, 0.7, 0.4],
    turning: 1.0,
    flipped: |truth, _| truth,
    pool: 6000,
    steps_per_scene: 3,
};

/// The chance of each hardship, far above that in a trial, so that they come together.
const HARDSHIP_CHANCE: f32 = 0.08;
/// Hardships that the other scenes teach little about, and their further chance.
const UNLIKE_THE_REST: [(Hardship, f32); 9] = [
    (Hardship::Shadow, 0.15),
    (Hardship::Overexposed, 0.05),
    (Hardship::Cloth, 0.07),
    (Hardship::SixRows, 0.08),
    (Hardship::Hand, 0.06),
    (Hardship::SpareTiles, 0.06),
    (Hardship::OneColour, 0.05),
    (Hardship::LampSwitched, 0.15),
    (Hardship::PhoneMoved, 0.08),
];
/// Cells that are drawn around the board's middle, and around the empty area's.
const REACH: f32 = 9.5;
const EMPTY_REACH: f32 = 6.4;
/// Pixels along a view.
const SIDE: usize = 144;
/// The chance of one more, of the table with no board on it.
const BARE_TABLE: f32 = 0.35;

/// One scene's area from above, with and without the empty board, its pictures from above, and the table as the
/// camera sees it.
pub fn examples(seed: u64, number: u64) -> Result<Vec<Example>> {
    let dice = &mut Dice::new(seed, number);
    let mut hardships = Hardships::new(dice, number, HARDSHIP_CHANCE);
    for (hardship, chance) in UNLIKE_THE_REST {
        if dice.chance(chance) {
            hardships.add(hardship);
        }
    }
    let mut home = Home::new(dice, hardships);
    if home.hardships.has(Hardship::Overexposed) {
        home.light.exposure *= dice.within(1.0..1.15);
    }
    let attempt = match dice.among(0..10) {
        0 | 1 => Attempt::Empty,
        2 | 3 => Attempt::Right,
        _ => dice.pick(&Attempt::FLAWS),
    };
    let (Some(mut shot), Some(mut before)) = (home.stage(dice, attempt), home.stage(dice, Attempt::Empty)) else {
        return Ok(Vec::new());
    };
    before.camera.target = before.area_centre();
    (before.camera, home.reach) = (close_up(dice, before.camera, EMPTY_REACH), EMPTY_REACH);
    let empty = home.shoot(dice, &before)?;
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
    let sized = |pixel_from_centred: Homography| {
        pixel_from_centred * Homography::scaling(1.0, Vector2::repeat(SIDE as f64 / -2.0))
    };
    let example =
        |pixel_from_centred: Homography| labelled(&photo, &truth, &pixel_from_table, sized(pixel_from_centred));
    let picture_scale = if home.die().is_some() && dice.chance(0.7) { SMALL_PICTURE_SCALE } else { PICTURE_SCALE };
    let over_area = from_above(dice, shot.area_centre(), COVER_SCALE);
    let alone = example(over_area)?;
    // Nor is a board ever found again exactly.
    let slip = Matrix3::new_rotation(f64::from(dice.around(0.008)))
        .append_translation(&Vector2::from_fn(|_, _| f64::from(dice.around(0.7))));
    let table_from_board = Matrix3::new(pose.sx, pose.kx, pose.tx, pose.ky, pose.sy, pose.ty, 0.0, 0.0, 1.0).cast();
    let empty_from_photo =
        before.camera.pixel_from_table() * (pixel_from_table * Homography::from_matrix(table_from_board)).inverse();
    let empty_from_view = sized(empty_from_photo * over_area * Homography::from_matrix(slip));
    let mut examples = vec![
        Example { empty: Some(rectify(&empty, empty_from_view, [SIDE; 2])?), ..alone.clone() },
        alone,
        example(from_above(dice, pictures, picture_scale))?,
        example(Homography::scaling(shrunk, pixel_from_table.apply(point(anywhere)).coords))?,
    ];
    if dice.chance(BARE_TABLE) {
        examples.push(bare_table(dice, home, before)?);
    }
    Ok(examples)
}

fn labelled(
    photo: &Image,
    truth: &Truth,
    pixel_from_table: &Homography,
    pixel_from_view: Homography,
) -> Result<Example> {
    let table_from_view = pixel_from_table.inverse() * pixel_from_view;
    let label = |at: usize| {
        let point = table_from_view.apply(Point2::new(at % SIDE, at / SIDE).cast());
        truth.at(point.cast().into()).map(|share| (share * 255.0 + 0.5) as u8)
    };
    Ok(Example {
        image: rectify(photo, pixel_from_view, [SIDE; 2])?,
        empty: None,
        truth: (0..SIDE * SIDE).map(label).collect(),
    })
}

/// Most of a real picture is far from any board.
fn bare_table(dice: &mut Dice, mut home: Home, mut shot: Shot) -> Result<Example> {
    const SHRINK: usize = 2;
    shot.scene.boards.clear();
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
    )
}

/// The same view of only `reach` cells around the target. Finer photos are shrunk before the network sees them, so
/// they would only cost time.
fn close_up(dice: &mut Dice, camera: Camera, reach: f32) -> Camera {
    let shrink = (dice.within(26.0..40.0) / camera.zoom).min(1.0);
    let zoom = camera.zoom * shrink;
    Camera {
        zoom,
        focal: camera.focal * shrink,
        blur: camera.blur.map(|blur| (blur * shrink).max(0.4)),
        distortion: 0.0,
        off_centre: [0.0; 2],
        size: [1.0, camera.elevation.to_radians().sin()].map(|share| (2.0 * reach * zoom * share) as usize),
        ..camera
    }
}
