//! Matches two photos of one board that were taken from different places.

use nalgebra::{Matrix3, Point2};
use opencv::core::{CV_8UC1, DMatch, KeyPoint, Mat, Point, Point2f, Scalar, Vector};
use opencv::features2d::{BFMatcher, SIFT};
use opencv::prelude::*;
use opencv::{calib3d, imgproc};

use crate::{Homography, Image, Result};

/// A match counts if its rival is this much further away (Lowe's ratio test).
const DISTINCT: f32 = 0.85;
const LEAST_MATCHES: usize = 6;
/// In pixels. It allows for lens distortion.
const MISFIT: f64 = 4.0;

/// The homography that takes what lies within `outline` in `before` to where it lies in `after`.
pub fn after_from_before(before: &Image, outline: &[Point2<f64>], after: &Image) -> Result<Option<Homography>> {
    let mut mask = Mat::zeros(before.height() as i32, before.width() as i32, CV_8UC1)?.to_mat()?;
    let corners: Vector<Point> = outline.iter().map(|corner| Point::new(corner.x as i32, corner.y as i32)).collect();
    imgproc::fill_convex_poly_def(&mut mask, &corners, Scalar::all(255.0))?;
    let ((from, from_looks), (to, to_looks)) = (features(before, &mask)?, features(after, &Mat::default())?);
    if from.len().min(to.len()) < LEAST_MATCHES {
        return Ok(None);
    }
    let mut nearest = Vector::<Vector<DMatch>>::new();
    BFMatcher::new_def()?.knn_train_match_def(&from_looks, &to_looks, &mut nearest, 2)?;
    let (mut sources, mut targets) = (Vector::<Point2f>::new(), Vector::<Point2f>::new());
    for pair in nearest {
        let (best, rival) = (pair.get(0)?, pair.get(1)?);
        if best.distance < DISTINCT * rival.distance {
            sources.push(from.get(best.query_idx as usize)?.pt());
            targets.push(to.get(best.train_idx as usize)?.pt());
        }
    }
    if sources.len() < LEAST_MATCHES {
        return Ok(None);
    }
    let found = calib3d::find_homography(&sources, &targets, &mut Mat::default(), calib3d::RANSAC, MISFIT)?;
    if found.empty() {
        return Ok(None);
    }
    let matrix = Matrix3::from_row_slice(found.data_typed()?);
    Ok(matrix.is_invertible().then(|| Homography::from_matrix(matrix)))
}

fn features(image: &Image, mask: &Mat) -> Result<(Vector<KeyPoint>, Mat)> {
    let (mut points, mut looks) = (Vector::new(), Mat::default());
    SIFT::create_def()?.detect_and_compute_def(&image.mat()?, mask, &mut points, &mut looks)?;
    Ok((points, looks))
}
