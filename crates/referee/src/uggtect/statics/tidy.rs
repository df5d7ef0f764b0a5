//! Turns measured poses into a card.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use nalgebra::{UnitQuaternion, Vector2, Vector3};

use super::gravity::level_axis;
use super::{bodies, settle};
use crate::uggtect::{Part, PartShape, Placement, Pose};

/// A part within this many degrees of square to the others was meant to be.
const SQUARE_WITHIN: f64 = 10.0;
/// Parts whose centres are within this many millimetres of a line were meant to be on it.
const IN_LINE_WITHIN: f64 = 2.5;

/// Poses that are a few millimetres and degrees off, as the builder meant them: centred on the origin, nearly square
/// angles square, and each part at rest on the others. Ramps stay ramps. The whole turns by at most 45 degrees.
pub fn tidy(parts: &[Part], measured: &[Placement]) -> Vec<Placement> {
    let mut placements = measured.to_vec();
    for placement in &mut placements {
        placement.pose.rotation = without_roll(&parts[placement.part], placement.pose.rotation);
    }
    let turn = Pose::rotation(Vector3::z() * -main_heading(parts, &placements));
    for placement in &mut placements {
        placement.pose = turn * placement.pose;
        placement.pose.rotation = squared(&parts[placement.part], placement.pose.rotation);
    }
    line_up(parts, &mut placements);
    centred(parts, settle(parts, parts, &placements))
}

/// The monument slid so that its outline is centred on the origin.
pub fn centred(parts: &[Part], mut placements: Vec<Placement>) -> Vec<Placement> {
    let bodies = bodies(parts, &placements);
    for axis in 0..2 {
        let spans = bodies.iter().map(|body| body.span(&Vector3::ith(axis, 1.0)));
        let (low, high) = spans.fold((f64::MAX, f64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
        placements.iter_mut().for_each(|placement| placement.pose.translation.vector[axis] -= (low + high) / 2.0);
    }
    placements
}

fn is_upright_cylinder(part: &Part, rotation: &UnitQuaternion<f64>) -> bool {
    part.shape == PartShape::Cylinder && (rotation * Vector3::z()).z.abs() > SQUARE_WITHIN.to_radians().cos()
}

/// A cylinder loses its spin, and any other part gets its most level edge exactly level, as a ramp's foot is.
fn without_roll(part: &Part, rotation: UnitQuaternion<f64>) -> UnitQuaternion<f64> {
    if part.shape == PartShape::Cylinder {
        let axis = rotation * Vector3::z();
        let axis = axis * axis.z.signum();
        return UnitQuaternion::from_euler_angles(0.0, axis.z.min(1.0).acos(), axis.y.atan2(axis.x));
    }
    let edge = level_axis(&rotation);
    let turn = UnitQuaternion::rotation_between(&edge, &edge.xy().push(0.0));
    turn.filter(|turn| turn.angle() < SQUARE_WITHIN.to_radians()).map_or(rotation, |turn| turn * rotation)
}

fn heading(rotation: &UnitQuaternion<f64>) -> f64 {
    let edge = level_axis(rotation);
    edge.y.atan2(edge.x)
}

/// How far `angle` is past the nearest multiple of `step`.
fn past(angle: f64, step: f64) -> f64 {
    angle - (angle / step).round() * step
}

/// The heading that most parts are square to. Long parts count for more, since theirs is better known.
fn main_heading(parts: &[Part], placements: &[Placement]) -> f64 {
    let headed = placements.iter().filter(|placed| !is_upright_cylinder(&parts[placed.part], &placed.pose.rotation));
    let votes: Vec<Vector2<f64>> = headed
        .map(|placed| {
            let extent = placed.pose.rotation.to_rotation_matrix().matrix().abs() * parts[placed.part].size;
            Vector2::new(past(heading(&placed.pose.rotation), FRAC_PI_2), extent.xy().norm_squared())
        })
        .collect();
    let agreeing = |with: f64| {
        let near = votes.iter().map(|vote| (past(vote.x - with, FRAC_PI_2), vote.y));
        let near = near.filter(|(off, _)| off.abs() < SQUARE_WITHIN.to_radians());
        let (sum, weight) = near.fold((0.0, 0.0), |all, (off, weight)| (all.0 + off * weight, all.1 + weight));
        (with + sum / weight, weight)
    };
    votes.iter().map(|vote| agreeing(vote.x)).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(heading, _)| heading)
}

fn squared(part: &Part, rotation: UnitQuaternion<f64>) -> UnitQuaternion<f64> {
    if is_upright_cylinder(part, &rotation) {
        return UnitQuaternion::identity();
    }
    let near =
        |step: f64, within: f64| Some(past(heading(&rotation), step)).filter(|off| off.abs() < within.to_radians());
    let off = near(FRAC_PI_2, SQUARE_WITHIN).or_else(|| near(FRAC_PI_4, SQUARE_WITHIN / 2.0));
    UnitQuaternion::from_euler_angles(0.0, 0.0, -off.unwrap_or(0.0)) * rotation
}

/// Gives parts that nearly share an x or a y the same one.
fn line_up(parts: &[Part], placements: &mut [Placement]) {
    let mut largest_first: Vec<usize> = (0..placements.len()).collect();
    let size = |index: usize| parts[placements[index].part].size.norm();
    largest_first.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    for axis in 0..2 {
        let mut lines: Vec<f64> = Vec::new();
        for &index in &largest_first {
            let at = &mut placements[index].pose.translation.vector[axis];
            match lines.iter().find(|line| (**line - *at).abs() <= IN_LINE_WITHIN) {
                Some(line) => *at = *line,
                None => lines.push(*at),
            }
        }
    }
}
