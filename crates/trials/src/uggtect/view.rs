//! A pinhole camera in the room, in millimetres.

use nalgebra::{Isometry3, Point2, Point3, Rotation3, Vector2, Vector3};
use tableref_referee::uggtect::{Part, Placement};

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub size: [usize; 2],
    pub focal: f32,
    /// The principal point.
    pub centre: Point2<f32>,
    pub eye: Point3<f32>,
    pub camera_from_room: Rotation3<f32>,
}

/// From where a point is looked at.
#[derive(Clone, Copy, Debug)]
pub struct Angle {
    /// Degrees above the table, around the point, and about the line of sight.
    pub elevation: f32,
    pub azimuth: f32,
    pub roll: f32,
    /// In millimetres.
    pub distance: f32,
}

impl View {
    /// With `target` in the picture's middle, at `zoom` pixels for a millimetre.
    pub fn of(target: Point3<f32>, angle: Angle, zoom: f32, size: [usize; 2]) -> Self {
        let about = |axis: usize, degrees: f32| Rotation3::new(Vector3::ith(axis, degrees.to_radians()));
        let camera_from_room = about(2, angle.roll) * about(0, angle.elevation + 90.0) * about(2, angle.azimuth);
        Self {
            size,
            focal: zoom * angle.distance,
            centre: size.map(|side| (side as f32 - 1.0) / 2.0).into(),
            eye: target - camera_from_room.inverse() * Vector3::z() * angle.distance,
            camera_from_room,
        }
    }

    pub fn ray(&self, pixel: Point2<f32>) -> Vector3<f32> {
        self.camera_from_room.inverse_transform_vector(&((pixel - self.centre) / self.focal).push(1.0)).normalize()
    }

    pub fn pixel(&self, point: Point3<f32>) -> Point2<f32> {
        let seen = self.camera_from_room * (point - self.eye);
        self.centre + seen.xy() * (self.focal / seen.z.max(1.0))
    }

    /// The least and greatest pixel of some parts.
    pub fn bounds(&self, parts: &[Part], placements: &[Placement]) -> [Point2<f32>; 2] {
        let corners = placements.iter().flat_map(|placed| {
            parts[placed.part].solid().vertices.into_iter().map(|corner| self.pixel((placed.pose * corner).cast()))
        });
        corners
            .fold([f32::MAX, f32::MIN].map(|at| Point2::new(at, at)), |[low, high], at| [low.inf(&at), high.sup(&at)])
    }

    /// The same view, with some parts filling a box of the picture.
    pub fn fitted(self, parts: &[Part], placements: &[Placement], middle: Point2<f32>, room: Vector2<f32>) -> Self {
        let [low, high] = self.bounds(parts, placements);
        let factor = room.component_div(&(high - low)).min();
        let centre = middle + (self.centre - nalgebra::center(&low, &high)) * factor;
        Self { focal: self.focal * factor, centre, ..self }
    }

    pub fn camera_from_table(&self) -> Isometry3<f64> {
        let rotation = nalgebra::UnitQuaternion::from_rotation_matrix(&self.camera_from_room).cast::<f64>();
        Isometry3::from_parts((rotation * -self.eye.coords.cast()).into(), rotation)
    }
}

/// The mean of some parts' centres.
pub fn middle(placements: &[Placement]) -> Point3<f32> {
    let sum: Vector3<f64> = placements.iter().map(|placed| placed.pose.translation.vector).sum();
    (sum / placements.len().max(1) as f64).cast().into()
}
