//! Photographs a flat table: the view, the lens, the light and the sensor.

use std::sync::LazyLock;

use anyhow::Result;
use nalgebra::{Matrix3, Point2, Rotation3, Vector3};
use opencv::core::{Mat, Size, Vec3b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};
use tableref_vision::{Homography, Image};

use crate::dice::Dice;
use crate::light::Light;
use crate::paint::Point;
use crate::paint::colour::Rgb;

/// Pixels along a square that gets the same light.
const LIGHT_STEP: usize = 3;

/// Close to normal, with a deviation of 1.
static SENSOR_NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut dice = Dice::new(0, 1);
    (0..1 << 16).map(|_| (0..3).map(|_| dice.around(1.0)).sum()).collect()
});

/// Where a camera stands, and how good it is.
#[derive(Clone, Debug)]
pub struct Camera {
    /// In pixels.
    pub size: [usize; 2],
    /// In pixels.
    pub focal: f32,
    /// The point of the table that it is set up for.
    pub target: Point,
    /// How far right of and below the picture's middle that is, in pixels.
    pub off_centre: Point,
    /// Pixels along a unit of the table there, where it is not foreshortened.
    pub zoom: f32,
    /// Degrees above the table.
    pub elevation: f32,
    /// Degrees around the target.
    pub azimuth: f32,
    /// Degrees about the line of sight.
    pub roll: f32,
    /// The radial term.
    pub distortion: f32,
    /// The deviation of the blur across and down, in pixels.
    pub blur: [f32; 2],
    /// How much of the fine detail is added again, as phones do.
    pub sharpening: f32,
    /// The deviation of the noise, in levels.
    pub noise: f32,
    /// Of its JPEG files, out of 100.
    pub quality: i32,
}

impl Camera {
    /// A perfect camera that looks straight down, with the table's origin in the picture's corner.
    pub fn facing(size: [usize; 2], zoom: f32) -> Self {
        Self {
            size,
            focal: size[0] as f32,
            target: size.map(|side| side as f32 / 2.0 / zoom),
            off_centre: [0.0; 2],
            zoom,
            elevation: 90.0,
            azimuth: 0.0,
            roll: 0.0,
            distortion: 0.0,
            blur: [0.3; 2],
            sharpening: 0.0,
            noise: 0.0,
            quality: 100,
        }
    }

    /// For a camera that is [`Self::facing`] the table: a photo of a picture of its own size.
    pub fn reshoot(&self, dice: &mut Dice, light: &Light, colours: &[Rgb]) -> Result<Image> {
        self.shoot(dice, light, |point| {
            let [x, y] = [0, 1].map(|axis| ((point[axis] * self.zoom + 0.5) as usize).min(self.size[axis] - 1));
            colours[y * self.size[0] + x]
        })
    }

    fn axes(&self) -> Rotation3<f64> {
        let about = |axis: usize, degrees: f32| Rotation3::new(Vector3::ith(axis, f64::from(degrees.to_radians())));
        about(2, self.roll) * about(0, self.elevation - 90.0) * about(2, self.azimuth)
    }

    fn distance(&self) -> f64 {
        f64::from(self.focal / self.zoom)
    }

    /// The view, without the lens's distortion.
    pub fn pixel_from_table(&self) -> Homography {
        let ([width, height], focal) = (self.size.map(|side| side as f64), f64::from(self.focal));
        let [right, down] = self.off_centre.map(|pixels| f64::from(pixels) / focal);
        let aim = Rotation3::new(Vector3::new(-down.atan(), right.atan(), 0.0));
        let (axes, [x, y]) = (self.axes(), self.target.map(f64::from));
        let origin = axes * Vector3::new(-x, -y, 0.0) + Vector3::z() * self.distance();
        let plane = Matrix3::from_columns(&[axes * Vector3::x(), axes * Vector3::y(), origin]);
        let lens = Matrix3::new(focal, 0.0, width / 2.0, 0.0, focal, height / 2.0, 0.0, 0.0, 1.0);
        Homography::from_matrix(lens * aim * plane)
    }

    /// How far along the table the top of a thing at `point` seems to move, for each unit of its height.
    pub fn parallax(&self, point: Point) -> Point {
        let sight = self.axes().inverse() * Vector3::z() * self.distance();
        [0, 1].map(|axis| (point[axis] - self.target[axis] + sight[axis] as f32) / sight.z as f32)
    }

    /// A photo of a table that has the given colour at each point.
    pub fn shoot(&self, dice: &mut Dice, light: &Light, colour_at: impl Fn(Point) -> Rgb) -> Result<Image> {
        let [width, height] = self.size;
        let table_from_pixel: Matrix3<f32> = self.pixel_from_table().inverse().matrix().cast();
        let middle = Point2::new(width as f32, height as f32) / 2.0;
        let mut sharp = Image::new(width, height);
        let mut lit = vec![(Rgb([0.0; 3]), 0.0); width.div_ceil(LIGHT_STEP)];
        for (y, row) in sharp.pixels_mut().chunks_exact_mut(width).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let ray = Point2::new(x as f32, y as f32) - middle;
                let ray = ray * (1.0 + self.distortion * ray.norm_squared() / (self.focal * self.focal));
                let on_table = table_from_pixel * (middle + ray).to_homogeneous();
                let point = (on_table.xy() / on_table.z).map(|at| at.clamp(-300.0, 300.0)).into();
                if x % LIGHT_STEP == 0 && y % LIGHT_STEP == 0 {
                    lit[x / LIGHT_STEP] = light.at(point, y as f32);
                }
                let (Rgb(colour), (Rgb(gain), glare)) = (colour_at(point), lit[x / LIGHT_STEP]);
                // Light adds up in the square of a level.
                *pixel = [2, 1, 0].map(|at| (((colour[at] * gain[at]).powi(2) + glare).sqrt() * 255.0) as u8);
            }
        }
        self.record(dice, &sharp)
    }

    fn record(&self, dice: &mut Dice, sharp: &Image) -> Result<Image> {
        let [width, height] = sharp.size().map(|side| side as i32);
        let source = Mat::new_rows_cols_with_bytes::<Vec3b>(height, width, sharp.pixels().as_flattened())?;
        let (mut soft, mut softer, [across, down]) = (Mat::default(), Mat::default(), self.blur.map(f64::from));
        imgproc::sep_filter_2d_def(&source, &mut soft, -1, &gaussian(across)?, &gaussian(down)?)?;
        imgproc::blur_def(&soft, &mut softer, Size::new(5, 5))?;
        let row_length = 3 * sharp.width();
        for (row, softer) in soft.data_bytes_mut()?.chunks_mut(row_length).zip(softer.data_bytes()?.chunks(row_length))
        {
            let noise = &SENSOR_NOISE[dice.among(0..SENSOR_NOISE.len() - row_length)..];
            for ((level, softer), noise) in row.iter_mut().zip(softer).zip(noise) {
                let detail = f32::from(*level) - f32::from(*softer);
                *level = (f32::from(*level) + self.sharpening * detail + self.noise * noise + 0.5) as u8;
            }
        }
        let (mut file, mut photo) = (Vector::new(), Image::new(sharp.width(), sharp.height()));
        imgcodecs::imencode(".jpg", &soft, &mut file, &vec![imgcodecs::IMWRITE_JPEG_QUALITY, self.quality].into())?;
        let decoded = imgcodecs::imdecode(&file, imgcodecs::IMREAD_COLOR)?;
        photo.pixels_mut().as_flattened_mut().copy_from_slice(decoded.data_bytes()?);
        Ok(photo)
    }
}

fn gaussian(deviation: f64) -> opencv::Result<Mat> {
    imgproc::get_gaussian_kernel(2 * (2.5 * deviation).ceil() as i32 + 1, deviation, opencv::core::CV_32F)
}
