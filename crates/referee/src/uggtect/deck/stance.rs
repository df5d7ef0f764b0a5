//! The square ways in which a part can be set down.

use nalgebra::{UnitQuaternion, Vector3};

use crate::uggtect::{Part, PartShape};

/// A part that is this many times as tall as it is thick falls over too easily.
const TOO_SLENDER: f64 = 7.0;

#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub part: usize,
    pub rotation: UnitQuaternion<f64>,
    /// Along the table's axes.
    pub extent: Vector3<f64>,
    /// Its top is flat.
    pub carries: bool,
    /// A lying cylinder.
    pub rolls: bool,
    /// How often it is picked, against the others.
    pub weight: f64,
}

impl Stance {
    /// The part turned by `degrees` about x, y and z, which must be quarter turns.
    pub fn new(parts: &[Part], part: usize, degrees: [f64; 3]) -> Self {
        let [x, y, z] = degrees.map(f64::to_radians);
        let rotation = UnitQuaternion::from_euler_angles(x, y, z);
        let extent = rotation.to_rotation_matrix().matrix().abs().map(f64::round) * parts[part].size;
        let is_upright = (rotation * Vector3::z()).z.abs() > 0.5;
        let (carries, rolls, weight) = match (parts[part].shape, is_upright) {
            (PartShape::Cylinder, true) => (true, false, 3.0),
            (PartShape::Cylinder, false) => (false, true, 0.5),
            (PartShape::Triangle, true) => (false, false, 1.5),
            (PartShape::Triangle, false) => (true, false, 0.1),
            (PartShape::Column | PartShape::Slab, _) => (true, false, 0.7),
        };
        // Monuments face the front, so what is seen from its long side is preferred.
        let weight = if extent.y > extent.x { weight / 2.0 } else { weight };
        Self { part, rotation, extent, carries, rolls, weight }
    }

    /// Every way for the part to stand alone.
    pub fn all(parts: &[Part], part: usize) -> Vec<Self> {
        let tips: &[[f64; 2]] = match parts[part].shape {
            PartShape::Column => &[[0.0, 0.0], [90.0, 0.0], [0.0, 90.0]],
            PartShape::Cylinder => &[[0.0, 0.0], [0.0, 90.0]],
            PartShape::Triangle => &[[0.0, 0.0], [90.0, 0.0], [-90.0, 0.0]],
            PartShape::Slab => &[[0.0, 0.0], [180.0, 0.0]],
        };
        let stances = tips.iter().flat_map(|&[x, y]| [0.0, 90.0].map(|z| Self::new(parts, part, [x, y, z])));
        stances.filter(|stance| stance.extent.z < TOO_SLENDER * stance.extent.xy().min()).collect()
    }
}
