//! Resamples a part of a picture: smaller, or seen from straight above.

use nalgebra::{Point2, Vector2};
use opencv::core::{self, Mat, Rect, Scalar, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::boxes::{Bounds, bounds, corners};
use crate::{Homography, Image, Result};

/// A part of a picture, made smaller by a whole factor.
pub(crate) struct Shrunk {
    pub image: Image,
    pub full_from_shrunk: Homography,
}

impl Shrunk {
    /// `None` if too little of `region` is in the picture.
    pub fn new(image: &Image, region: Bounds, factor: usize) -> Result<Option<Self>> {
        let clip = |point: Point2<f64>| [(point.x as usize).min(image.width()), (point.y as usize).min(image.height())];
        let ([left, top], [right, bottom]) = (clip(region[0]), clip(region[1]));
        let (width, height) = (right.saturating_sub(left) / factor, bottom.saturating_sub(top) / factor);
        if width.min(height) < 2 {
            return Ok(None);
        }
        let (whole, mut shrunk) = (image.mat()?, Image::new(width, height));
        let part = whole.roi(Rect::new(left as i32, top as i32, (width * factor) as i32, (height * factor) as i32))?;
        let size = Size::new(width as i32, height as i32);
        imgproc::resize(&part, &mut shrunk.mat_mut()?, size, 0.0, 0.0, imgproc::INTER_AREA)?;
        let shift = Vector2::new(left as f64, top as f64).add_scalar((factor as f64 - 1.0) / 2.0);
        Ok(Some(Self { image: shrunk, full_from_shrunk: Homography::scaling(factor as f64, shift) }))
    }
}

/// A new picture whose every pixel is fetched from where `source_from_new` puts it. Beyond the source, its edge is
/// repeated.
pub fn rectify(source: &Image, source_from_new: Homography, [width, height]: [usize; 2]) -> Result<Image> {
    let far_corner = Point2::new(width as f64, height as f64);
    let factor = (source_from_new.steps_at(far_corner / 2.0).determinant().abs().sqrt() as usize).min(source.width());
    // Fetching every third pixel or so would keep the noise and lose thin lines.
    let region = bounds(corners([Point2::origin(), far_corner]).map(|corner| source_from_new.apply(corner)));
    let shrunk = if factor >= 2 { Shrunk::new(source, region, factor)? } else { None };
    let (source, map) = match &shrunk {
        Some(shrunk) => (&shrunk.image, shrunk.full_from_shrunk.inverse() * source_from_new),
        None => (source, source_from_new),
    };
    let rows: [[f64; 3]; 3] = map.matrix().transpose().into();
    let mut new = Image::new(width, height);
    imgproc::warp_perspective(
        &source.mat()?,
        &mut new.mat_mut()?,
        &Mat::from_slice_2d(&rows)?,
        Size::new(width as i32, height as i32),
        imgproc::INTER_LINEAR | imgproc::WARP_INVERSE_MAP,
        core::BORDER_REPLICATE,
        Scalar::default(),
    )?;
    Ok(new)
}
