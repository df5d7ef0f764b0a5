//! Parts that lie on a sloping slab.

use nalgebra::{UnitQuaternion, Vector3};
use tableref_referee::uggtect::PartShape;

use super::piece::Piece;
use crate::uggtect::kit::Kit;

/// Cosine. Wood slides off a slope of more than 33 degrees.
const STEEPEST: f64 = 0.84;
/// Radians from which a block is not level.
const TILTED: f64 = 0.06;
/// Share of the kit's thickness within which a tilted block is taken to be meant for a ramp.
const NEAR_RAMP: f64 = 0.6;

/// The upper face of a slab that slopes gently enough to carry something.
#[derive(Clone, Copy)]
pub struct Ramp {
    slab: Piece,
    pub up: Vector3<f64>,
    /// The face holds the points whose dot product with `up` is this.
    offset: f64,
}

impl Ramp {
    pub fn of(kit: &Kit, slab: &Piece) -> Option<Self> {
        slab.hinge(kit)?;
        let normal = slab.pose.rotation * Vector3::z();
        let up = normal * normal.z.signum();
        (up.z > STEEPEST).then(|| Self { slab: *slab, up, offset: slab.reach(kit, up) })
    }

    /// Millimetres from the face up to a piece.
    pub fn clearance(&self, kit: &Kit, piece: &Piece) -> f64 {
        -piece.reach(kit, -self.up) - self.offset
    }

    /// Whether a tilted block lies over the face, within `mm` of it.
    pub fn carries(&self, kit: &Kit, piece: &Piece, mm: f64) -> bool {
        let (over, half) =
            (self.slab.pose.inverse_transform_point(&piece.centre()), kit.kinds[self.slab.kind].part.size / 2.0);
        !kit.kinds[piece.kind].is_slab()
            && over.x.abs() < half.x
            && over.y.abs() < half.y
            && self.clearance(kit, piece).abs() < mm
            && piece.turn_to_lie(kit, Vector3::z()).angle() > TILTED
    }
}

impl Piece {
    /// The least turn that makes a block lie on a plane with this normal.
    fn turn_to_lie(&self, kit: &Kit, up: Vector3<f64>) -> UnitQuaternion<f64> {
        let (kind, own_down) = (&kit.kinds[self.kind], self.pose.inverse_transform_vector(&-up));
        let lowest = match kind.part.shape {
            PartShape::Cylinder if own_down.z.abs() < 0.7 => Some(own_down.xy().push(0.0)),
            _ => kind
                .solid
                .faces
                .iter()
                .map(|face| face.normal)
                .max_by(|a, b| a.dot(&own_down).total_cmp(&b.dot(&own_down))),
        };
        lowest
            .and_then(|lowest| UnitQuaternion::rotation_between(&(self.pose.rotation * lowest), &-up))
            .unwrap_or_default()
    }

    /// A block turned about its centre, to lie on a plane with this normal. A slab stays as it is.
    pub fn lying_on(mut self, kit: &Kit, up: Vector3<f64>) -> Self {
        if !kit.kinds[self.kind].is_slab() {
            self.pose.rotation = self.turn_to_lie(kit, up) * self.pose.rotation;
        }
        self
    }
}

/// Puts each tilted block that is near a ramp squarely on it.
pub fn seat_on_ramps(kit: &Kit, pieces: &mut [Piece]) {
    let ramps: Vec<_> = pieces.iter().filter_map(|piece| Ramp::of(kit, piece)).collect();
    for ramp in ramps {
        for piece in pieces.iter_mut().filter(|piece| ramp.carries(kit, piece, NEAR_RAMP * kit.thickness)) {
            let lying = piece.lying_on(kit, ramp.up);
            *piece = lying.shifted(Vector3::z() * -ramp.clearance(kit, &lying) / ramp.up.z);
        }
    }
}
