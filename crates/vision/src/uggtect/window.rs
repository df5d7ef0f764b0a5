//! The piece of a photo around a monument, with the distortion taken out and at the fit's own scale.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Isometry3, Point2, Point3, Rotation2, Vector2, Vector3};
use ndarray::Array2;
use opencv::core::{BORDER_REPLICATE, Mat, Rect, Scalar, Size, Vec2f};
use opencv::imgproc;
use opencv::prelude::*;

use super::evidence::Raster;
use crate::{Image, Lens, Result};

/// Pixels across a typical part. Fewer lose its creases; more cost time and show its grain.
pub const PART_PIXELS: f64 = 20.0;
/// Pixels. No window is smaller, even at the edge of a photo.
const MIN_SIDE: f64 = 32.0;
/// Pixels. It bounds the work for a camera at a silly distance.
const MAX_SIDE: f64 = 1600.0;

const MAP_STEP: usize = 16;
/// Window pixels. Blurring by under half of one stops aliasing and keeps the edges sharp.
const BLUR: f64 = 0.42;
/// The least and most blur in photo pixels. The most bounds the work for a camera at a silly distance.
const BLUR_RANGE: [f64; 2] = [0.5, 10.0];

/// Window pixels are `scale` times the undistorted photo's, turned upright and counted from `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub lens: Lens,
    pub scale: f64,
    /// Quarter turns about the principal point.
    roll: Rotation2<f64>,
    origin: Point2<f64>,
    pub size: [usize; 2],
}

impl Window {
    /// What lies between two pixels of the photo. `up` is roughly the way that is to be up.
    pub fn between(lens: Lens, [low, high]: [Point2<f64>; 2], scale: f64, up: Vector2<f64>) -> Self {
        let roll = Rotation2::new(-(up.x.atan2(-up.y) / FRAC_PI_2).round() * FRAC_PI_2);
        let last = Point2::from(lens.size.map(|side| side as f64 - 1.0));
        let [low, high] = [low, high].map(|pixel| pixel.sup(&Point2::origin()).inf(&last));
        let middle = nalgebra::center(&low, &high);
        let sides = [[low.x, middle.y], [high.x, middle.y], [middle.x, low.y], [middle.x, high.y]]
            .map(|pixel| roll * Point2::from(lens.ray(&pixel.into()).xy() * lens.focal.x));
        let origin = sides.iter().fold(sides[0], |low, side| low.inf(side));
        let end = sides.iter().fold(sides[0], |high, side| high.sup(side));
        let size = ((end - origin) * scale).map(|side| side.clamp(MIN_SIDE, MAX_SIDE) as usize);
        Self { lens, scale, roll, origin, size: size.into() }
    }

    /// The focal length in window pixels.
    pub fn focal(&self) -> f64 {
        self.lens.focal.x * self.scale
    }

    /// The principal point in window pixels.
    pub fn centre(&self) -> Point2<f64> {
        self.origin * -self.scale
    }

    /// Takes the frame of the photo's camera to that of the window's.
    pub fn turn(&self) -> Isometry3<f64> {
        Isometry3::rotation(Vector3::z() * self.roll.angle())
    }

    pub fn photo_pixel(&self, pixel: Point2<f64>) -> Point2<f64> {
        self.lens.project(&Point3::from((self.roll.inverse() * (pixel - self.centre()) / self.focal()).push(1.0)))
    }

    pub fn own_pixel(&self, photo_pixel: Point2<f64>) -> Point2<f64> {
        self.centre() + self.roll * self.lens.ray(&photo_pixel).xy() * self.focal()
    }

    pub fn cut_from(&self, photo: &Image) -> Result<Image> {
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
        Ok(cut)
    }
}
