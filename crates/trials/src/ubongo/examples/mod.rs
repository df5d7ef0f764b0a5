//! Pictures with each pixel's truth, as the two networks will be shown them.

pub mod covers;
pub mod tables;

use anyhow::Result;
use nalgebra::Point2;
use tableref_vision::ubongo::Class;
use tableref_vision::{Homography, Image, rectify};

use super::hardship::{Hardship, Hardships};
use super::home::Home;
use super::scene::Truth;
use crate::camera::Camera;
use crate::dice::Dice;
use crate::training;

type Example = training::Example<{ Class::COUNT }>;

/// The chance of each hardship, above that in a trial, so that they come together.
const HARDSHIP_CHANCE: f32 = 0.06;

/// `further` has the hardships that other scenes teach little about, and their further chance.
fn hard_home(dice: &mut Dice, number: u64, further: &[(Hardship, f32)]) -> Home {
    let mut hardships = Hardships::new(dice, number, HARDSHIP_CHANCE);
    for (hardship, chance) in further {
        if dice.chance(*chance) {
            hardships.add(*hardship);
        }
    }
    let mut home = Home::new(dice, hardships);
    if home.hardships.has(Hardship::Overexposed) {
        home.light.exposure *= dice.within(1.0..1.15);
    }
    home
}

fn labelled(
    photo: &Image,
    truth: &Truth,
    pixel_from_table: &Homography,
    pixel_from_view: Homography,
    side: usize,
) -> Result<Example> {
    let table_from_view = pixel_from_table.inverse() * pixel_from_view;
    let label = |at: usize| {
        let point = table_from_view.apply(Point2::new(at % side, at / side).cast());
        truth.at(point.cast().into()).map(|share| (share * 255.0 + 0.5) as u8)
    };
    Ok(Example {
        image: rectify(photo, pixel_from_view, [side; 2])?,
        empty: None,
        truth: (0..side * side).map(label).collect(),
    })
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
