//! A convex thing in the room, and where a ray meets it.

use nalgebra::{Point3, Rotation3, Vector3};
use tableref_referee::uggtect::{Part, PartShape, Placement, Solid};
use tableref_vision::uggtect::Class;

use super::set::{Finish, Set};
use crate::paint::colour::Rgb;
use crate::paint::texture::{NOISE, NOISE_SIDE, between};

/// The number that a curved surface has among the faces.
const CURVED: u8 = 7;

pub struct Body {
    pub centre: Point3<f32>,
    pub radius: f32,
    pub finish: Finish,
    /// For a part: its corners and edges, in its own frame.
    pub solid: Option<Solid>,
    pub room_from_own: Rotation3<f32>,
    half_size: Vector3<f32>,
    /// Each flat face's normal, and its distance from the centre.
    planes: Vec<(Vector3<f32>, f32)>,
    /// A curved surface holds the points that have length 1 when scaled by this.
    quadric: Option<Vector3<f32>>,
}

#[derive(Clone, Copy)]
pub struct Crossing {
    pub distance: f32,
    pub face: u8,
}

impl Body {
    pub fn of_all(set: &Set, placements: &[Placement]) -> Vec<Self> {
        placements
            .iter()
            .map(|placed| Self::of_part(&set.parts[placed.part], placed, set.finishes[placed.part]))
            .collect()
    }

    fn of_part(part: &Part, placed: &Placement, finish: Finish) -> Self {
        let (solid, half_size) = (part.solid(), part.size.cast::<f32>() / 2.0);
        let is_round = part.shape == PartShape::Cylinder;
        let flat = solid.faces.iter().filter(|face| !is_round || face.normal.z.abs() > 0.5);
        let planes =
            flat.map(|face| (face.normal.cast(), face.normal.dot(&solid.vertices[face.corners[0]].coords) as f32));
        Self {
            centre: placed.pose.translation.vector.cast().into(),
            radius: half_size.norm(),
            finish,
            room_from_own: placed.pose.rotation.to_rotation_matrix().cast(),
            half_size,
            planes: planes.collect(),
            quadric: is_round.then(|| Vector3::new(1.0 / half_size.x, 1.0 / half_size.y, 0.0)),
            solid: Some(solid),
        }
    }

    /// A fruit, a ball or a sweet.
    pub fn ellipsoid(centre: Point3<f32>, radii: Vector3<f32>, yaw: f32, finish: Finish) -> Self {
        Self {
            centre,
            radius: radii.max(),
            finish,
            solid: None,
            room_from_own: Rotation3::new(Vector3::z() * yaw),
            half_size: radii,
            planes: Vec::new(),
            quadric: Some(radii.map(f32::recip)),
        }
    }

    fn own(&self, point: Point3<f32>) -> Vector3<f32> {
        self.room_from_own.inverse_transform_vector(&(point - self.centre))
    }

    /// Where a ray of unit direction enters.
    #[inline]
    pub fn crossing(&self, from: Point3<f32>, direction: Vector3<f32>) -> Option<Crossing> {
        let along = (self.centre - from).dot(&direction);
        let nearest = from + direction * along;
        if along < -self.radius || (nearest - self.centre).norm_squared() > self.radius * self.radius {
            return None;
        }
        // Counting from the nearest point keeps the precision for an eye that is far away.
        let (start, direction) = (self.own(nearest), self.room_from_own.inverse_transform_vector(&direction));
        let (mut enter, mut leave, mut face) = (f32::MIN, f32::MAX, CURVED);
        if let Some(scale) = self.quadric {
            let (start, direction) = (start.component_mul(&scale), direction.component_mul(&scale));
            let (square, linear) = (direction.norm_squared().max(1e-12), start.dot(&direction));
            let discriminant = linear * linear - square * (start.norm_squared() - 1.0);
            if discriminant < 0.0 {
                return None;
            }
            (enter, leave) = ((-linear - discriminant.sqrt()) / square, (-linear + discriminant.sqrt()) / square);
        }
        for (index, (normal, offset)) in self.planes.iter().enumerate() {
            let closing = normal.dot(&direction);
            let distance = (offset - normal.dot(&start)) / closing;
            if closing.is_sign_positive() {
                leave = leave.min(distance);
            } else if distance > enter {
                (enter, face) = (distance, index as u8);
            }
        }
        (enter < leave && along + enter > 0.0).then_some(Crossing { distance: along + enter, face })
    }

    pub fn normal(&self, point: Point3<f32>, face: u8) -> Vector3<f32> {
        let curved =
            || self.quadric.map(|scale| self.own(point).component_mul(&scale).component_mul(&scale).normalize());
        let own = self.planes.get(usize::from(face)).map(|plane| plane.0).or_else(curved);
        self.room_from_own * own.unwrap_or(Vector3::z())
    }

    /// Whether a point of the ideal slab has been cut away.
    pub fn is_cut_away(&self, point: Point3<f32>) -> bool {
        let (own, ragged) = (self.own(point), self.finish.raggedness);
        let inset = (self.half_size - own.abs()).xy();
        let wave = between(&NOISE, NOISE_SIDE, [own.x * 0.35 + 40.0, own.y * 0.35]);
        ragged > 0.0 && inset.x * inset.y / (inset.x + inset.y + 1e-3) < ragged * (0.4 + 0.8 * wave)
    }

    /// The colour and class at a point of a face. The slab's side is the one that faces `eye`.
    pub fn surface(&self, point: Point3<f32>, face: u8, eye: Point3<f32>) -> (Rgb, Option<Class>) {
        let (own, Finish { pattern: [strength, across, along], bevel: [width, lighter], .. }) =
            (self.own(point), self.finish);
        let is_under = self.finish.class == Some(Class::LightSlab) && self.own(eye).z < 0.0;
        let (colour, class) = if is_under {
            (self.finish.underside, Some(Class::DarkSlab))
        } else {
            (self.finish.colour, self.finish.class)
        };
        let at = [(own.x + 0.37 * own.y) * across + self.radius * 9.0, own.z * along + own.y * across];
        let others = self.planes.iter().enumerate().filter(|(index, _)| *index != usize::from(face));
        let is_at_edge = others.into_iter().any(|(_, (normal, offset))| offset - normal.dot(&own) < width);
        let gain = 1.0 + strength * between(&NOISE, NOISE_SIDE, at) + if is_at_edge { lighter } else { 0.0 };
        (Rgb(colour.0.map(|level| level * gain)), class)
    }
}
