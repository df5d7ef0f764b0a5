//! The pinhole camera with OpenCV's distortion model.

use nalgebra::{Isometry3, Point2, Point3, Vector2, Vector3};

/// Enough for the corners of a wide lens. An ordinary one needs two or three.
const MOST_UNDISTORT_STEPS: usize = 12;
/// In focal lengths: a ten-thousandth of a pixel or so.
const UNDISTORTED: f64 = 1e-7;
/// Keeps steps short where a distortion is about to fold back.
const LEAST_STRETCH: f64 = 0.3;
/// Share by which two aspects may differ, as 854 x 480 and 1366 x 768 do from 16:9 by rounding.
const ASPECT_SLACK: f64 = 0.005;

/// What a lens does, at one picture size, in OpenCV's conventions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// Focal lengths in pixels.
    pub focal: Vector2<f64>,
    /// The principal point in pixels.
    pub centre: Point2<f64>,
    /// k1, k2, p1, p2 and k3.
    pub distortion: [f64; 5],
}

/// A lens and, if it is known, where the table lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The lens.
    pub lens: Lens,
    /// Takes table points, in millimetres, into the camera's frame.
    pub camera_from_table: Option<Isometry3<f64>>,
}

impl Camera {
    /// The same camera at another resolution, or `None` if the aspect differs.
    pub fn scaled_to(&self, size: [usize; 2]) -> Option<Self> {
        Some(Self { lens: self.lens.scaled_to(size)?, ..*self })
    }
}

impl Lens {
    /// A lens with no distortion and its principal point in the middle.
    pub fn ideal(size: [usize; 2], focal: f64) -> Self {
        let centre = Point2::from(size.map(|side| (side as f64 - 1.0) / 2.0));
        Self { size, focal: Vector2::repeat(focal), centre, distortion: [0.0; 5] }
    }

    /// The same lens at another resolution, or `None` if the aspect differs, which means another crop of the sensor.
    pub fn scaled_to(&self, size: [usize; 2]) -> Option<Self> {
        let scale = Vector2::from_fn(|axis, _| size[axis] as f64 / self.size[axis] as f64);
        // Pixel centres are whole numbers, so it is the picture's corner at -0.5 that stays put.
        let centre = self.centre.coords.add_scalar(0.5).component_mul(&scale).add_scalar(-0.5).into();
        let lens = Self { size, focal: self.focal.component_mul(&scale), centre, ..*self };
        ((scale.x / scale.y - 1.0).abs() <= ASPECT_SLACK).then_some(lens)
    }

    /// The pixel that shows a point given in the camera's frame.
    pub fn project(&self, point: &Point3<f64>) -> Point2<f64> {
        self.centre + self.distort(point.coords.xy() / point.z).component_mul(&self.focal)
    }

    /// The direction in which a pixel looks, in the camera's frame, with z = 1.
    pub fn ray(&self, pixel: &Point2<f64>) -> Vector3<f64> {
        let seen = (pixel - self.centre).component_div(&self.focal);
        let ([k1, k2, _, _, k3], mut ideal) = (self.distortion, seen);
        for _ in 0..MOST_UNDISTORT_STEPS {
            let (miss, r2) = (seen - self.distort(ideal), ideal.norm_squared());
            if miss.amax() < UNDISTORTED {
                break;
            }
            // Newton's step along the radius, where nearly all of the distortion lies.
            ideal += miss / (1.0 + r2 * (3.0 * k1 + r2 * (5.0 * k2 + r2 * 7.0 * k3))).max(LEAST_STRETCH);
        }
        ideal.push(1.0)
    }

    fn distort(&self, ideal: Vector2<f64>) -> Vector2<f64> {
        let [k1, k2, p1, p2, k3] = self.distortion;
        let (x, y, r2) = (ideal.x, ideal.y, ideal.norm_squared());
        let tangential =
            Vector2::new(2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x), p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y);
        ideal * (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) + tangential
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_project_back_to_their_pixels_even_in_a_wide_lens() {
        for distortion in [[0.0; 5], [-0.3, 0.08, 0.001, -0.002, 0.0], [0.12, -0.2, 0.003, 0.001, 0.1]] {
            let lens = Lens { distortion, ..Lens::ideal([1280, 720], 800.0) };
            for pixel in [[0.0, 0.0], [1279.0, 300.0], [640.0, 360.0]].map(Point2::from) {
                assert!((lens.project(&lens.ray(&pixel).into()) - pixel).norm() < 0.01, "{pixel} in {distortion:?}");
            }
        }
    }
}
