//! Finds the sheet by its ArUco markers.

use nalgebra::Point2;
use opencv::core::{self, Mat, Point2f, Size, Vector};
use opencv::prelude::*;
use opencv::{calib3d, imgproc};

use super::{Obstacle, Outcome, pattern};
use crate::Result;

/// Of 17. In a mirrored sheet two read as others by chance, and those do not agree on a plane.
const MIN_MARKERS: usize = 5;
/// With this many, looking again at another size would add nothing.
const PLENTY_OF_MARKERS: usize = 12;
/// Sizes at which to look. Enlarging brings out small markers, and shrinking blurred or noisy ones.
const SCALES: [f64; 3] = [1.0, 2.0, 0.5];
/// Pixels along the longer side at which to look, at most. The time that grain costs grows faster than the picture.
const MAX_SIDE: f64 = 2600.0;
/// How far a corner may lie from the plane that most agree on, as a share of the picture's longer side.
/// It leaves room for a wide lens.
const PLANE_SLACK: f64 = 0.01;

/// A point of the sheet, and the pixel that shows it.
pub type Match = (Point2<f64>, Point2<f64>);

/// The corners of the markers that agree on where the sheet lies.
pub fn find(grey: &Mat) -> Result<Outcome<Vec<Match>>> {
    let upright = at_best_scale(grey)?;
    if upright.len() >= 4 * MIN_MARKERS {
        return Ok(Ok(upright));
    }
    let mut flipped = Mat::default();
    core::flip(grey, &mut flipped, 1)?;
    Ok(Err(if at_best_scale(&flipped)?.len() >= 4 * MIN_MARKERS { Obstacle::Mirrored } else { Obstacle::NoSheet }))
}

fn at_best_scale(grey: &Mat) -> Result<Vec<Match>> {
    let mut best = Vec::new();
    let side = f64::from(grey.cols().max(grey.rows()));
    let first = (MAX_SIDE / side).min(1.0);
    for scale in SCALES.map(|scale| scale * first).into_iter().filter(|scale| (scale * side).round() <= MAX_SIDE) {
        let matches = on_one_plane(detect(grey, scale)?, PLANE_SLACK * side)?;
        if matches.len() > best.len() {
            best = matches;
        }
        if best.len() >= 4 * PLENTY_OF_MARKERS {
            break;
        }
    }
    Ok(best)
}

fn detect(grey: &Mat, scale: f64) -> Result<Vec<Match>> {
    let mut scaled = Mat::default();
    let method = if scale < 1.0 { imgproc::INTER_AREA } else { imgproc::INTER_LINEAR };
    imgproc::resize(grey, &mut scaled, Size::default(), scale, scale, method)?;
    let (corners, ids) = either_api::detect(&scaled)?;
    let pixel = |found: Point2f| Point2::new(found.x, found.y).map(|value| (f64::from(value) + 0.5) / scale - 0.5);
    let on_sheet =
        ids.iter().zip(corners).filter_map(|(id, found)| Some((pattern::marker_corners(id as usize)?, found)));
    Ok(on_sheet.flat_map(|(printed, found)| printed.into_iter().zip(found.into_iter().map(pixel))).collect())
}

fn on_one_plane(matches: Vec<Match>, slack: f64) -> Result<Vec<Match>> {
    if matches.len() < 4 * MIN_MARKERS {
        return Ok(Vec::new());
    }
    let plain = |point: &Point2<f64>| Point2f::new(point.x as f32, point.y as f32);
    let printed: Vector<Point2f> = matches.iter().map(|(printed, _)| plain(printed)).collect();
    let found: Vector<Point2f> = matches.iter().map(|(_, found)| plain(found)).collect();
    let mut agrees = Vector::<u8>::new();
    calib3d::find_homography(&printed, &found, &mut agrees, calib3d::RANSAC, slack)?;
    Ok(matches.into_iter().zip(agrees).filter(|(_, agrees)| *agrees != 0).map(|(found, _)| found).collect())
}

/// OpenCV 4.7 moved the dictionaries from `aruco` to `objdetect`, and stopped returning them behind a pointer.
/// Importing both modules whole finds the names wherever they are, with no need to know the version.
#[allow(unused_imports, deprecated, reason = "each version of OpenCV uses a part of this")]
mod either_api {
    use opencv::aruco::*;
    use opencv::core::{Mat, Point2f, Ptr, Vector};
    use opencv::objdetect::*;

    const DICT_4X4_50: i32 = 0;

    struct Shared(Ptr<Dictionary>);

    impl From<Ptr<Dictionary>> for Shared {
        fn from(dictionary: Ptr<Dictionary>) -> Self {
            Self(dictionary)
        }
    }

    impl From<Dictionary> for Shared {
        fn from(dictionary: Dictionary) -> Self {
            Self(Ptr::new(dictionary))
        }
    }

    /// Each marker's corners, and its number.
    pub fn detect(grey: &Mat) -> opencv::Result<(Vector<Vector<Point2f>>, Vector<i32>)> {
        let Shared(dictionary) = get_predefined_dictionary_i32(DICT_4X4_50)?.into();
        let (mut corners, mut ids) = (Vector::new(), Vector::new());
        detect_markers_def(grey, &dictionary, &mut corners, &mut ids)?;
        Ok((corners, ids))
    }
}
