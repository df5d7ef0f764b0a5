//! Whether contact forces exist that hold every part still.

use nalgebra::{DMatrix, DVector, Point3, Vector3};

use super::{Body, Meeting, bodies, cone};
use crate::uggtect::{Part, Placement};

/// A gap of up to this many millimetres closes under a part's weight, since no two posts are equally tall.
const TOUCH: f64 = 1.0;
/// Surfaces within this many millimetres of the closest point share the load.
const GIVE: f64 = 0.15;
/// Painted wood on wood or cardboard, on the low side.
const FRICTION: f64 = 0.45;
/// A contact whose normal rises less than this (a sine) is side to side. It gets no friction, or else a part could
/// hang between two neighbours that nobody presses together.
const SIDEWAYS: f64 = 0.2;
/// A lying cylinder stays put on a slope of this tangent, as it does on cardboard or cloth.
const ROLLING: f64 = 0.1;

/// How much abuse a monument must take.
#[derive(Clone, Copy, Debug)]
pub struct Margin {
    /// The table may tilt this many degrees in any direction.
    pub tilt: f64,
    /// Each contact loses this many millimetres at its rim.
    pub rim: f64,
}

impl Margin {
    /// What a careful builder manages. A slab can stand on its edge.
    pub const CAREFUL: Self = Self { tilt: 0.5, rim: 0.3 };
    /// What children manage, and what outlasts three taps on the table.
    pub const STURDY: Self = Self { tilt: 3.0, rim: 2.0 };
}

/// Whether the monument stays up, if built with care. Counterweights, props and friction count.
pub fn stands(parts: &[Part], placements: &[Placement]) -> bool {
    withstands(&bodies(parts, placements), Margin::CAREFUL)
}

pub fn withstands(bodies: &[Body], margin: Margin) -> bool {
    if bodies.is_empty() {
        return true;
    }
    let forces = forces(bodies, &contacts(bodies), margin.rim);
    let heaviest = bodies.iter().map(|body| body.volume).fold(0.0, f64::max);
    // Balance is convex in the load, so four tilts cover the square between them, which holds the circle.
    let lean = margin.tilt.to_radians().tan() * std::f64::consts::SQRT_2;
    [(lean, 0.0), (-lean, 0.0), (0.0, lean), (0.0, -lean)].iter().all(|&(x, y)| {
        let held = [x, y, 1.0, 0.0, 0.0, 0.0];
        let load = DVector::from_fn(6 * bodies.len(), |row, _| held[row % 6] * bodies[row / 6].volume / heaviest);
        cone::contains(&forces, &load)
    })
}

/// A patch through which `other`, or else the table, pushes `body` along `normal`.
struct Contact {
    body: usize,
    other: Option<usize>,
    normal: Vector3<f64>,
    points: Vec<Point3<f64>>,
}

fn contacts(bodies: &[Body]) -> Vec<Contact> {
    let mut contacts = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        let bottom = body.bottom();
        if bottom <= TOUCH {
            let points = body.vertices.iter().filter(|vertex| vertex.z <= bottom + GIVE).copied().collect();
            contacts.push(Contact { body: index, other: None, normal: Vector3::z(), points });
        }
        for (other_index, other) in bodies[..index].iter().enumerate().filter(|(_, other)| body.is_near(other, TOUCH)) {
            let (normal, gap) = Meeting::of(body, other).parting();
            if gap <= TOUCH {
                let shift = normal * gap;
                let points = [edges_inside(body, -shift, other), edges_inside(other, shift, body)].concat();
                contacts.push(Contact { body: index, other: Some(other_index), normal, points });
            }
        }
    }
    contacts.retain(|contact| !contact.points.is_empty());
    contacts
}

/// The ends of the pieces of `body`'s edges that lie in `other`, once `body` is shifted to touch it.
fn edges_inside(body: &Body, shift: Vector3<f64>, other: &Body) -> Vec<Point3<f64>> {
    let clip = |&[from, to]: &[usize; 2]| {
        let (from, to) = (body.vertices[from] + shift, body.vertices[to] + shift);
        other.crossing(&from, &(to - from), GIVE).map(|(enter, leave)| [enter, leave].map(|at| from.lerp(&to, at)))
    };
    body.edges.iter().filter_map(clip).flatten().collect()
}

/// One column for each push that a contact can give: its force and torque on every body.
fn forces(bodies: &[Body], contacts: &[Contact], rim: f64) -> DMatrix<f64> {
    let mut columns = Vec::new();
    for contact in contacts {
        let across = contact.normal.cross(&Vector3::x()).try_normalize(0.1).unwrap_or_else(Vector3::y);
        let across = (across - contact.normal * across.dot(&contact.normal)).normalize();
        let tangents = [across, contact.normal.cross(&across)];
        let pushes = if contact.normal.z.abs() < SIDEWAYS {
            vec![contact.normal]
        } else {
            tangents.iter().flat_map(|tangent| [FRICTION, -FRICTION].map(|by| contact.normal + tangent * by)).collect()
        };
        for point in bearing_points(bodies, contact, tangents, rim) {
            for push in &pushes {
                let mut column = vec![0.0; 6 * bodies.len()];
                for (index, sign) in [(contact.body, 1.0)].into_iter().chain(contact.other.map(|other| (other, -1.0))) {
                    let torque = (point - bodies[index].centre_of_mass).cross(push) / bodies[index].reach;
                    column[6 * index..][..3].copy_from_slice((push * sign).as_slice());
                    column[6 * index + 3..][..3].copy_from_slice((torque * sign).as_slice());
                }
                columns.extend(column);
            }
        }
    }
    DMatrix::from_vec(6 * bodies.len(), columns.len() / (6 * bodies.len()), columns)
}

/// The outermost points of a contact, drawn in by `rim`.
fn bearing_points(bodies: &[Body], contact: &Contact, tangents: [Vector3<f64>; 2], rim: f64) -> Vec<Point3<f64>> {
    let mut points: Vec<Point3<f64>> = Vec::new();
    for step in 0..8 {
        // Off the axes, so that a square patch has no ties.
        let (sin, cos) = (f64::from(step) * 45.0 + 10.0).to_radians().sin_cos();
        let outward = tangents[0] * cos + tangents[1] * sin;
        let furthest = contact.points.iter().max_by(|a, b| a.coords.dot(&outward).total_cmp(&b.coords.dot(&outward)));
        points.extend(furthest.filter(|new| points.iter().all(|old| (old - *new).norm() > GIVE)));
    }
    let middle = Point3::from(points.iter().map(|point| point.coords).sum::<Vector3<f64>>() / points.len() as f64);
    for point in &mut points {
        *point = point.lerp(&middle, (rim / (*point - middle).norm()).min(0.5));
    }
    // A cylinder's round side bears on a line, wherever its facets happen to lie.
    for (index, sign) in [(contact.body, -1.0)].into_iter().chain(contact.other.map(|other| (other, 1.0))) {
        let body = &bodies[index];
        let Some((axis, radius)) = body.round.filter(|(axis, _)| axis.dot(&contact.normal).abs() < 0.01) else {
            continue;
        };
        let line = body.centre_of_mass + contact.normal * sign * radius;
        let dent = axis.cross(&contact.normal) * radius * ROLLING;
        let on_line = points.iter().map(|point| line + axis * axis.dot(&(point - line)));
        points = on_line.flat_map(|point| [point + dent, point - dent]).collect();
    }
    points
}
