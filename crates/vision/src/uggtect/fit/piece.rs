//! One part at one pose, and the lines that the camera would see of it.

use nalgebra::{Point3, Unit, UnitQuaternion, Vector2, Vector3};
use tableref_referee::uggtect::{Pose, Separation};

use super::pinhole::{NEAREST_MM, Pinhole};
use crate::uggtect::kit::Kit;

/// Sine. A slab that slopes by less than 5 degrees is level, or upright.
const LEAST_LEAN: f64 = 0.085;
/// Pixels. A slab's edge thinner than this shows as one line, not two.
const THINNEST_FACE: f64 = 3.5;
/// Pixels. A part that looks larger than this is at the lens, and is not drawn.
const LARGEST_PIXELS: f64 = 1500.0;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// Index into the kit's kinds.
    pub kind: usize,
    pub pose: Pose,
}

/// A straight line of a part's picture.
pub struct Line {
    /// In the camera's frame.
    pub ends: [Point3<f64>; 2],
    pub pixels: [Vector2<f32>; 2],
    pub length: f32,
    /// A unit vector across the line, which for an outer line points away from the part.
    pub normal: Vector2<f32>,
    /// Part of the silhouette, not a crease between two faces.
    pub outer: bool,
}

impl Line {
    /// Points about `spacing` apart: each one's share of the way along, pixel, and the length it stands for.
    pub fn points(&self, spacing: f32) -> impl Iterator<Item = (f32, Vector2<f32>, f32)> + '_ {
        let count = ((self.length / spacing + 0.5) as u32).max(1);
        let each = 1.0 / count as f32;
        (0..count).map(move |index| {
            let along = (index as f32 + 0.5) * each;
            (along, self.pixels[0] + (self.pixels[1] - self.pixels[0]) * along, self.length * each)
        })
    }
}

impl Piece {
    pub fn centre(&self) -> Point3<f64> {
        self.pose.translation.vector.into()
    }

    pub fn reach(&self, kit: &Kit, direction: Vector3<f64>) -> f64 {
        kit.kinds[self.kind].part.reach(&self.pose, &direction)
    }

    pub fn top(&self, kit: &Kit) -> f64 {
        self.reach(kit, Vector3::z())
    }

    pub fn bottom(&self, kit: &Kit) -> f64 {
        -self.reach(kit, -Vector3::z())
    }

    pub fn separation(&self, kit: &Kit, other: &Self) -> Separation {
        kit.kinds[self.kind].part.separation(&self.pose, &kit.kinds[other.kind].part, &other.pose)
    }

    pub fn shifted(&self, by: Vector3<f64>) -> Self {
        Self { pose: nalgebra::Translation3::from(by) * self.pose, ..*self }
    }

    /// The level axis about which a ramp slopes, or `None` if this is no ramp.
    pub fn hinge(&self, kit: &Kit) -> Option<Unit<Vector3<f64>>> {
        let normal = self.pose.rotation * Vector3::z();
        let slopes = kit.kinds[self.kind].is_slab() && normal.z.abs() > LEAST_LEAN;
        Unit::try_new(Vector3::z().cross(&normal), LEAST_LEAN).filter(|_| slopes)
    }

    /// Takes the last of the slope out of a slab that is nearly level or nearly upright.
    pub fn level(&mut self) {
        let normal = self.pose.rotation * Vector3::z();
        let square = if normal.z.abs() > 0.5 { Vector3::z() * normal.z } else { normal.xy().push(0.0) };
        self.pose.rotation =
            UnitQuaternion::rotation_between(&normal, &square).unwrap_or_default() * self.pose.rotation;
    }

    /// Whether two pieces are one reading: of a kind, within `mm` and within `radians`.
    pub fn is_like(&self, kit: &Kit, other: &Self, mm: f64, radians: f64) -> bool {
        self.kind == other.kind
            && (self.centre() - other.centre()).norm() < mm
            && kit.kinds[self.kind].outline_turn(&self.pose.rotation, &other.pose.rotation) < radians
    }

    /// The silhouette and the creases that face the camera.
    pub fn lines(&self, kit: &Kit, camera: &Pinhole) -> Vec<Line> {
        let kind = &kit.kinds[self.kind];
        let (solid, camera_from_part) = (&kind.solid, camera.camera_from_table * self.pose);
        let (depth, extent) = (camera_from_part.translation.z, kind.part.size.norm());
        if !(depth > NEAREST_MM + extent / 2.0 && extent * camera.focal / depth < LARGEST_PIXELS) {
            return Vec::new();
        }
        let eye = camera_from_part.inverse_transform_point(&Point3::origin());
        let facing = solid.faces.iter().enumerate().fold(0u64, |facing, (index, face)| {
            facing | u64::from(face.normal.dot(&(eye - solid.vertices[face.corners[0]])) > 0.0) << index
        });
        let has_creases = kind.part.size.min() * camera.focal / depth > THINNEST_FACE;
        let rotation = camera_from_part.rotation.to_rotation_matrix();
        let mut lines = Vec::with_capacity(solid.edges.len());
        for edge in &solid.edges {
            let [first, second] = edge.faces.map(|face| facing >> face & 1 == 1);
            let outer = first != second;
            if outer || (first && has_creases && !edge.smooth) {
                let order = if first { edge.ends } else { [edge.ends[1], edge.ends[0]] };
                let ends = order.map(|vertex| rotation * solid.vertices[vertex] + camera_from_part.translation.vector);
                let pixels = ends.map(|end| camera.project_seen(&end).coords.cast::<f32>());
                let run = pixels[1] - pixels[0];
                let length = run.norm().max(1e-6);
                lines.push(Line { ends, pixels, length, normal: Vector2::new(-run.y, run.x) / length, outer });
            }
        }
        lines
    }
}
