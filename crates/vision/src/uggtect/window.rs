//! The piece of a photo around a monument, with the distortion taken out and at the fit's own scale.

use nalgebra::{Point2, Point3, Vector2};
use ndarray::Array2;
use opencv::core::{BORDER_REPLICATE, Mat, Rect, Scalar, Size, Vec2f};
use opencv::imgproc;
use opencv::prelude::*;

use super::evidence::Raster;
use crate::{Image, Lens, Result};

/// Pixels across a typical part. Fewer lose its creases; more cost time and show its grain.
pub const PART_PIXELS: f64 = 20.0;
/// Pixels. No window is smaller, even at the edge of a photo.
const LEAST_SIDE: f64 = 32.0;

const MAP_STEP: usize = 16;
/// Window pixels. Blurring by under half of one stops aliasing and keeps the edges sharp.
const BLUR: f64 = 0.42;
/// The least and most blur in photo pixels. The most bounds the work for a camera at a silly distance.
const BLUR_RANGE: [f64; 2] = [0.5, 10.0];

/// Window pixels are `scale` times the undistorted photo's, counted from `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub lens: Lens,
    pub scale: f64,
    origin: Point2<f64>,
    pub size: [usize; 2],
    /// The window pixel that it was cut around.
    pub middle: Point2<f64>,
}

impl Window {
    /// What lies within `radius` photo pixels of `middle`.
    pub fn around(lens: Lens, middle: Point2<f64>, radius: f64, scale: f64) -> Self {
        let ideal = |pixel: Point2<f64>| lens.centre + lens.ray(&pixel).xy() * lens.focal.x;
        let last = Point2::from(lens.size.map(|side| side as f64 - 1.0));
        let low = Point2::new(ideal(Point2::new(0.0, middle.y)).x, ideal(Point2::new(middle.x, 0.0)).y);
        let high = Point2::new(ideal(Point2::new(last.x, middle.y)).x, ideal(Point2::new(middle.x, last.y)).y);
        let (middle, reach) = (ideal(middle), Vector2::repeat(radius));
        let origin = (middle - reach).sup(&low);
        let size = (((middle + reach).inf(&high) - origin) * scale).map(|side| side.max(LEAST_SIDE) as usize);
        Self { lens, scale, origin, size: size.into(), middle: Point2::from((middle - origin) * scale) }
    }

    /// The focal length in window pixels.
    pub fn focal(&self) -> f64 {
        self.lens.focal.x * self.scale
    }

    /// The principal point in window pixels.
    pub fn centre(&self) -> Point2<f64> {
        Point2::from((self.lens.centre - self.origin) * self.scale)
    }

    pub fn photo_pixel(&self, pixel: Point2<f64>) -> Point2<f64> {
        self.lens.project(&Point3::from(((pixel - self.centre()) / self.focal()).push(1.0)))
    }

    pub fn cut_from(&self, photo: &Image) -> Result<Array2<[u8; 3]>> {
        let [width, height] = self.size;
        // Distortion is smooth, so it is worked out for every few pixels of a row.
        let mut map = Array2::<Vec2f>::default((height, width));
        for (y, row) in map.values_mut().chunks_exact_mut(width).enumerate() {
            let at = |x: usize| self.photo_pixel(Point2::new(x as f64, y as f64)).coords.cast::<f32>();
            for (stretch, pixels) in row.chunks_mut(MAP_STEP).enumerate() {
                let from = at(stretch * MAP_STEP);
                let step = (at((stretch + 1) * MAP_STEP) - from) / MAP_STEP as f32;
                pixels
                    .iter_mut()
                    .zip(0u8..)
                    .for_each(|(pixel, x)| *pixel = Vec2f::from_array((from + step * f32::from(x)).into()));
            }
        }
        let bounds = |axis: usize, side: usize| {
            let (low, high) = map
                .values()
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at[axis]), high.max(at[axis])));
            let low = (low as i32 - 2).clamp(0, side as i32 - 1);
            (low, (high as i32).saturating_add(3).clamp(low + 1, side as i32) - low)
        };
        let ((left, across), (top, down)) = (bounds(0, photo.width()), bounds(1, photo.height()));
        map.values_mut().iter_mut().for_each(|at| *at -= Vec2f::from_array([left as f32, top as f32]));

        let (photo, mut blurred) = (photo.mat()?, Mat::default());
        let sigma = (BLUR / self.scale).clamp(BLUR_RANGE[0], BLUR_RANGE[1]);
        let kernel = 2 * (2.0 * sigma).round() as i32 + 1;
        imgproc::gaussian_blur_def(
            &photo.roi(Rect::new(left, top, across, down))?,
            &mut blurred,
            Size::new(kernel, kernel),
            sigma,
        )?;
        let mut cut = Image::new(width, height);
        let map = Mat::new_rows_cols_with_data(height as i32, width as i32, map.values())?;
        imgproc::remap(
            &blurred,
            &mut cut.mat_mut()?,
            &map,
            &Mat::default(),
            imgproc::INTER_LINEAR,
            BORDER_REPLICATE,
            Scalar::default(),
        )?;
        Ok(Array2::from_shape_vec((height, width), cut.pixels().to_vec()).expect("a pixel for each place"))
    }
}
