//! Shows a card from straight above, in its true proportions.

use nalgebra::{Point2, Vector2, Vector3};

use crate::{Homography, Image, Result, rectify};

/// Focal length of phones, as a share of the picture's longer side, and the e-folds by which it may differ.
const USUAL_FOCAL: (f64, f64) = (0.85, 0.3);
/// Radians by which the corners that were found may miss a right angle.
const CORNER_ERROR: f64 = 0.008;
/// Focal lengths that are tried to each side of the usual one, up to three times that deviation.
const FOCAL_STEPS: i32 = 30;
/// No card is longer than this for its width. It bounds the picture.
const MAX_ASPECT: f64 = 2.5;

/// The card with these clockwise corners, at `short_side` pixels. The first corner becomes the top left one.
pub fn straighten(photo: &Image, corners: [Point2<f64>; 4], short_side: usize) -> Result<Option<Image>> {
    let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(Point2::from);
    let Some(photo_from_square) = Homography::fit(&[0, 1, 2, 3].map(|at| (square[at], corners[at]))) else {
        return Ok(None);
    };
    let centre = Vector2::from(photo.size().map(|side| (side as f64 - 1.0) / 2.0));
    // The card's two sides in space, under a focal length.
    let sides = |stray: f64| {
        let focal = 2.0 * centre.max() * USUAL_FOCAL.0 * (stray * USUAL_FOCAL.1).exp();
        [0, 1].map(|axis| {
            let side: Vector3<f64> = photo_from_square.matrix().column(axis).into();
            ((side.xy() - centre * side.z) / focal).push(side.z)
        })
    };
    let misfit = |stray: f64| {
        let [across, down] = sides(stray);
        stray.powi(2) + (across.normalize().dot(&down.normalize()) / CORNER_ERROR).powi(2)
    };
    let strays = (-FOCAL_STEPS..=FOCAL_STEPS).map(|step| 3.0 * f64::from(step) / f64::from(FOCAL_STEPS));
    let lengths =
        sides(strays.min_by(|a, b| misfit(*a).total_cmp(&misfit(*b))).unwrap_or_default()).map(|side| side.norm());
    let shares = lengths.map(|length| length / lengths[0].min(lengths[1]));
    if !shares.iter().all(|share| *share <= MAX_ASPECT) {
        return Ok(None);
    }
    let size = shares.map(|share| (share * short_side as f64).round() as usize);
    let square_from_card =
        nalgebra::Matrix3::new_nonuniform_scaling(&Vector2::from(size.map(|side| 1.0 / side as f64)));
    rectify(photo, photo_from_square * Homography::from_matrix(square_from_card), size).map(Some)
}
