//! The camera as the fit sees it: no distortion, and window pixels.

use nalgebra::{Isometry3, Point2, Point3, SVector, Translation3, UnitQuaternion, Vector2, Vector3};

/// Millimetres. Nothing nearer than this to the lens is drawn.
pub const NEAREST_MM: f64 = 10.0;

/// A small change of camera: a turn about a pivot, a shift, and a zoom that keeps the pivot's size.
pub type CameraStep = SVector<f64, 7>;

/// What is believed of a camera that is fitted with the scene.
#[derive(Clone, Copy, Debug)]
pub struct FreeCamera {
    /// In pixels.
    pub usual_focal: f64,
    pub focal_is_known: bool,
}

impl FreeCamera {
    pub fn scaled(self, scale: f64) -> Self {
        Self { usual_focal: self.usual_focal * scale, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pinhole {
    pub focal: f64,
    pub centre: Point2<f64>,
    pub camera_from_table: Isometry3<f64>,
}

impl Pinhole {
    /// The camera's place in the table's frame.
    pub fn eye(&self) -> Point3<f64> {
        self.camera_from_table.inverse_transform_point(&Point3::origin())
    }

    /// The same camera, in a frame whose table is at `height` in this one.
    pub fn with_table_at(&self, height: f64) -> Self {
        Self { camera_from_table: self.camera_from_table * Translation3::new(0.0, 0.0, height), ..*self }
    }

    pub fn depth(&self, point: &Point3<f64>) -> f64 {
        (self.camera_from_table * point).z
    }

    pub fn project(&self, point: &Point3<f64>) -> Point2<f64> {
        self.project_seen(&(self.camera_from_table * point))
    }

    /// For a point in the camera's frame.
    pub fn project_seen(&self, seen: &Point3<f64>) -> Point2<f64> {
        self.centre + seen.coords.xy() * (self.focal / seen.z.max(NEAREST_MM))
    }

    /// The table-frame direction of a pixel, scaled to one millimetre of depth.
    pub fn ray(&self, pixel: Point2<f64>) -> Vector3<f64> {
        self.camera_from_table.inverse_transform_vector(&((pixel - self.centre) / self.focal).push(1.0))
    }

    /// The level direction in which the camera looks.
    pub fn forward(&self) -> Vector2<f64> {
        let right = self.camera_from_table.inverse_transform_vector(&Vector3::x());
        let ahead = self.camera_from_table.inverse_transform_vector(&Vector3::z()).xy();
        // From straight above, forward is up the picture.
        (ahead + 0.01 * Vector2::new(-right.y, right.x)).try_normalize(1e-9).unwrap_or(Vector2::y())
    }

    /// How far the image of a camera-frame point moves along `normal` for each millimetre that the point moves.
    pub fn sensitivity(&self, seen: &Point3<f64>, normal: Vector2<f64>) -> Vector3<f64> {
        normal.push(-normal.dot(&seen.coords.xy()) / seen.z) * (self.focal / seen.z)
    }

    /// The same for each term of a [`CameraStep`] about `pivot`, which is in the camera's frame too.
    pub fn step_sensitivity(&self, seen: &Point3<f64>, normal: Vector2<f64>, pivot: &Point3<f64>) -> CameraStep {
        let shift = self.sensitivity(seen, normal);
        let turn = (seen - pivot).cross(&shift);
        let zoom = shift.z * (pivot.z - seen.z);
        CameraStep::from([turn.x, turn.y, turn.z, shift.x, shift.y, shift.z, zoom])
    }

    pub fn stepped(&self, step: &CameraStep, pivot: &Point3<f64>) -> Self {
        let zoom = step[6].exp();
        let shift = step.fixed_rows::<3>(3) + Vector3::z() * pivot.z * (zoom - 1.0);
        let turn = Isometry3::rotation_wrt_point(UnitQuaternion::new(step.fixed_rows::<3>(0).into_owned()), *pivot);
        Self {
            focal: self.focal * zoom,
            camera_from_table: Translation3::from(shift) * turn * self.camera_from_table,
            ..*self
        }
    }
}
