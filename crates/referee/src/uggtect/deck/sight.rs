//! Whether a camera can see enough of every part.

use nalgebra::{Point3, Vector3};

use crate::uggtect::statics::Body;
use crate::uggtect::{Part, PartShape, Placement};

/// Degrees above the table.
const ELEVATIONS: [f64; 3] = [30.0, 42.0, 55.0];
/// Sides looked from, evenly spread.
const SIDES: u32 = 8;
/// The share of a part that must show for its pose to be found.
const ENOUGH: f64 = 0.35;
/// Millimetres: further than any monument reaches.
const FAR: f64 = 1e5;

/// A point that stands for some of a part's surface.
struct Patch {
    point: Point3<f64>,
    /// The normal, times the area.
    area: Vector3<f64>,
}

/// Whether, at each elevation, all parts show from `clear_sides` of the eight sides.
pub fn can_be_checked(parts: &[Part], placements: &[Placement], bodies: &[Body], clear_sides: usize) -> bool {
    let patches: Vec<Vec<Patch>> =
        placements.iter().zip(bodies).map(|(placed, body)| patches(&parts[placed.part], placed, body)).collect();
    ELEVATIONS.iter().all(|elevation| {
        let (rise, run) = elevation.to_radians().sin_cos();
        let is_blocked = |side: &u32| {
            let (sin, cos) = (std::f64::consts::TAU * (f64::from(*side) + 0.5) / f64::from(SIDES)).sin_cos();
            let to_camera = Vector3::new(run * cos, run * sin, rise);
            (0..bodies.len()).any(|index| share_seen(index, &patches[index], bodies, &to_camera) < ENOUGH)
        };
        (0..SIDES).filter(is_blocked).nth(SIDES as usize - clear_sides).is_none()
    })
}

fn share_seen(index: usize, patches: &[Patch], bodies: &[Body], to_camera: &Vector3<f64>) -> f64 {
    let (mut seen, mut all) = (0.0, f64::MIN_POSITIVE);
    for patch in patches {
        let area = patch.area.dot(to_camera);
        if area > 0.0 {
            let mut others = bodies.iter().enumerate().filter(|(other, _)| *other != index);
            let is_hidden = others.any(|(_, other)| other.crossing(&patch.point, &(to_camera * FAR), -0.01).is_some());
            seen += if is_hidden { 0.0 } else { area };
            all += area;
        }
    }
    seen / all
}

/// Of a slab only the two broad faces count, since they tell its side.
fn patches(part: &Part, placed: &Placement, body: &Body) -> Vec<Patch> {
    let light = placed.pose * Vector3::z();
    let mut patches = Vec::new();
    for face in body.faces.iter().filter(|face| part.shape != PartShape::Slab || face.normal.dot(&light).abs() > 0.5) {
        let corners: Vec<Point3<f64>> = face.corners.iter().map(|&corner| body.vertices[corner]).collect();
        let middle = Point3::from(corners.iter().map(|at| at.coords).sum::<Vector3<f64>>() / corners.len() as f64);
        let fan = corners.iter().zip(corners.iter().cycle().skip(1));
        let area: Vector3<f64> = fan.map(|(from, to)| (from - middle).cross(&(to - middle)) / 2.0).sum();
        // A cylinder's narrow sides need only a diagonal.
        let step = if body.round.is_some() { corners.len().div_ceil(4).max(2) } else { 1 };
        let points: Vec<Point3<f64>> =
            corners.iter().step_by(step).flat_map(|corner| [0.3, 0.75].map(|out| middle.lerp(corner, out))).collect();
        patches.extend(points.iter().map(|&point| Patch { point, area: area / points.len() as f64 }));
    }
    patches
}
