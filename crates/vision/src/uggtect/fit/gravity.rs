//! What physics says about a scene: parts rest on something, and do not pass through each other.
//! Costs are in the unit of the evidence, and lengths in shares of the kit's thickness.

use std::f64::consts::TAU;

use nalgebra::Vector3;
use tableref_referee::uggtect::{PartShape, Separation};

use super::piece::Piece;
use super::ramp::Ramp;
use crate::uggtect::kit::Kit;

/// Cost of a part with nothing under it. It is finite, since its support may be out of sight.
pub const FLOATING: f32 = 55.0;
/// Cost of a part that would topple off what it touches. Another support may be out of sight.
pub const TOPPLING: f32 = 30.0;
/// Cost of standing at the very edge of a single post. It settles a depth that the picture leaves open.
const OFF_CENTRE: f32 = 8.0;
/// Cost of balancing on a ridge or on a lying cylinder.
const BALANCING: f32 = 25.0;
/// Cost of a slab that is not level, or a triangle on its slope. They are rare, and can mimic the usual.
const ODD_REST: f32 = 15.0;
/// Least cost of a part that reaches down into another.
const SUNK: f32 = 45.0;
/// Cost of an overlap as deep as a part is thick.
const OVERLAP: f32 = 220.0;
/// A gap or overlap up to this is the error of measuring.
const SLACK: f64 = 0.08;
/// Millimetres. Heights come from the parts' sizes and not from the picture, so they agree this well.
const LEVEL_MM: f64 = 0.4;
/// A part's centre this far beyond its supports surely topples.
const TOPPLES_AT: f64 = 0.5;
/// Directions in which the centre is checked against the supports.
const DIRECTIONS: usize = 12;

/// The cost of two parts passing through each other.
pub fn overlap_cost(kit: &Kit, between: &Separation) -> f32 {
    // Levels are exact, so a part that is sunk into a thin slab is on the wrong level.
    let is_sunk = between.normal.z.abs() > 0.999 && between.gap < -0.5;
    (OVERLAP * share(-between.gap / kit.thickness - SLACK, 1.0)).max(if is_sunk { SUNK } else { 0.0 })
}

/// The cost of resting in a way that few monuments have.
pub fn oddity_cost(kit: &Kit, piece: &Piece) -> f32 {
    let up = piece.pose.rotation.inverse_transform_vector(&Vector3::z());
    let is_odd = match kit.kinds[piece.kind].part.shape {
        PartShape::Slab => up.z.abs() < 0.999,
        PartShape::Triangle => up.z < 0.0 && up.x.abs() > 0.1,
        _ => false,
    };
    if is_odd { ODD_REST } else { 0.0 }
}

/// The cost of `piece` staying where it is, among `others`, each with its gap to the piece.
pub fn standing_cost<'a>(kit: &Kit, piece: &Piece, others: impl Iterator<Item = (&'a Piece, f64)> + Clone) -> f32 {
    let (bottom, slack) = (piece.bottom(kit), SLACK * kit.thickness);
    if bottom < -LEVEL_MM {
        return FLOATING + OVERLAP * share(-bottom / kit.thickness, 1.0);
    }
    if others.clone().any(|(other, _)| Ramp::of(kit, other).is_some_and(|ramp| ramp.carries(kit, piece, slack))) {
        return 0.0;
    }
    let supports = (others.clone())
        .filter(|(other, gap)| *gap < slack && (other.top(kit) - bottom).abs() < LEVEL_MM && other.hinge(kit).is_none())
        .map(|(other, _)| other);
    let on_table = bottom < LEVEL_MM;
    if !on_table && supports.clone().next().is_none() {
        return FLOATING;
    }
    if piece.hinge(kit).is_some() {
        let props =
            others.filter(|(other, _)| other.bottom(kit) < piece.top(kit) && other.top(kit) > bottom + 2.0 * slack);
        let below = |other: &Piece| {
            let up = piece.pose.rotation * Vector3::z();
            (other.centre() - piece.centre()).dot(&up) * up.z < 0.0
        };
        let gap = props.filter(|(other, _)| below(other)).map(|(_, gap)| gap).fold(f64::MAX, f64::min);
        return TOPPLING * share(gap / kit.thickness - SLACK, TOPPLES_AT);
    }
    if on_table {
        return 0.0;
    }
    let overhang = (0..DIRECTIONS)
        .map(|index| {
            let (sin, cos) = (TAU * index as f64 / DIRECTIONS as f64).sin_cos();
            let direction = Vector3::new(cos, sin, 0.0);
            let furthest = supports.clone().map(|support| support.reach(kit, direction)).fold(f64::MIN, f64::max);
            piece.centre().coords.dot(&direction) - furthest
        })
        .fold(0.0, f64::max);
    let only = supports.clone().next().filter(|_| supports.clone().count() == 1);
    let balances = only.is_some_and(|support| !has_flat_top(kit, support));
    let post = only
        .filter(|support| support.top(kit) - support.bottom(kit) >= kit.kinds[support.kind].part.size.max() - LEVEL_MM);
    let off_centre = post.map_or(0.0, |post| (post.centre() - piece.centre()).xy().norm() / kit.thickness);
    OFF_CENTRE * share(off_centre, TOPPLES_AT)
        + TOPPLING * share(overhang / kit.thickness - SLACK, TOPPLES_AT)
        + if balances { BALANCING } else { 0.0 }
}

fn share(value: f64, of: f64) -> f32 {
    (value / of).clamp(0.0, 1.0) as f32
}

fn has_flat_top(kit: &Kit, piece: &Piece) -> bool {
    let up = piece.pose.rotation.inverse_transform_vector(&Vector3::z());
    match kit.kinds[piece.kind].part.shape {
        PartShape::Cylinder | PartShape::Slab => up.z.abs() > 0.9,
        PartShape::Triangle => up.y.abs() > 0.9,
        _ => true,
    }
}
