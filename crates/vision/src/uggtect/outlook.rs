//! The camera of one photo, given or guessed.

use nalgebra::{Isometry3, Point2, Point3, Vector2, Vector3};

use super::fit::{FreeCamera, Pinhole};
use super::window::Window;
use crate::{Camera, Lens};

/// A camera in the photo's own pixels.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub lens: Lens,
    pub camera_from_table: Isometry3<f64>,
    /// Present if the camera is a guess, to be fitted with the scene.
    pub free: Option<FreeCamera>,
}

impl Outlook {
    /// A calibrated camera, if it knows the table.
    pub fn given(camera: Camera) -> Option<Self> {
        Some(Self { lens: camera.lens, camera_from_table: camera.camera_from_table?, free: None })
    }

    /// The same camera as only a starting point, since it may have moved.
    pub fn loosened(self) -> Self {
        Self { free: self.free.or(Some(FreeCamera { usual_focal: self.lens.focal.x, focal_is_known: true })), ..self }
    }

    pub fn of(window: &Window, camera: &Pinhole, free: Option<FreeCamera>) -> Self {
        let lens = Lens { focal: window.lens.focal * camera.focal / window.focal(), ..window.lens };
        Self { lens, camera_from_table: window.turn().inverse() * camera.camera_from_table, free }
    }

    /// The same camera in a window's pixels.
    pub fn through(&self, window: &Window) -> Pinhole {
        let camera_from_table = window.turn() * self.camera_from_table;
        Pinhole { focal: self.lens.focal.x * window.scale, centre: window.centre(), camera_from_table }
    }

    /// The way in the picture that is up at a point.
    pub fn up_at(&self, point: &Point3<f64>) -> Vector2<f64> {
        // From straight above, any way will do, and the picture's own is the least surprising.
        (self.pixel(&(point + Vector3::z())) - self.pixel(point)) / self.pixels_per_mm(point) - Vector2::y() * 0.3
    }

    pub fn pixel(&self, point: &Point3<f64>) -> Point2<f64> {
        self.lens.project(&(self.camera_from_table * point))
    }

    pub fn pixels_per_mm(&self, point: &Point3<f64>) -> f64 {
        self.lens.focal.x / (self.camera_from_table * point).z.abs().max(1.0)
    }

    /// The point at `height` that a pixel shows, unless it looks above that.
    pub fn point_at(&self, pixel: Point2<f64>, height: f64) -> Option<Point3<f64>> {
        let table_from_camera = self.camera_from_table.inverse();
        let (eye, ray) = (table_from_camera.translation.vector, table_from_camera * self.lens.ray(&pixel));
        let depth = (height - eye.z) / ray.z;
        (depth.is_finite() && depth > 1.0).then(|| Point3::from(eye + ray * depth))
    }
}
