//! Lowers one part onto others, and lets it tip until it rests.

use nalgebra::{Unit, UnitQuaternion, Vector3};

use super::{Body, Meeting, stands};
use crate::uggtect::{Part, Placement, Pose};

/// A tipping part is followed in steps of this many degrees, which then halve.
const FIRST_STEP: f64 = 2.0;
const HALVINGS: usize = 8;
/// Enough steps for a quarter turn.
const MOST_STEPS: usize = 45;
/// Tipping that lowers a part by fewer millimetres only takes up the slack between unequal posts.
const WORTH_TIPPING: f64 = 0.3;
/// A part that would land on fewer millimetres of another was meant to stand beside it.
const GRAZE: f64 = 3.0;

/// Builds a monument by dropping each part from above, in order. Only x and y of a position count. If it would not
/// stand, each part that lands off balance tips over, so a slab dropped over an edge becomes a ramp.
pub fn drop_in_order(parts: &[Part], placements: &[Placement]) -> Vec<Placement> {
    let build = |land: fn(&Part, Pose, &[&Body]) -> Pose| {
        let mut built: Vec<Body> = Vec::new();
        let drop = |placement: &Placement| {
            let (part, below) = (&parts[placement.part], built.iter().collect::<Vec<_>>());
            let pose = land(part, past_grazes(part, placement.pose, &below), &below);
            built.push(Body::new(part, &pose));
            Placement { part: placement.part, pose }
        };
        placements.iter().map(drop).collect::<Vec<_>>()
    };
    Some(build(lowered)).filter(|as_held| stands(parts, as_held)).unwrap_or_else(|| build(tipped))
}

/// `pose` slid off any part that it would land on by a mere sliver.
fn past_grazes(part: &Part, mut pose: Pose, below: &[&Body]) -> Pose {
    for _ in below {
        let mut sunk = lowered(part, pose, below);
        sunk.translation.z -= GRAZE;
        let body = Body::new(part, &sunk);
        let meetings = below.iter().map(|other| Meeting::of(&body, other));
        let slides =
            meetings.filter(|meeting| meeting.lift().is_some_and(|lift| lift > GRAZE - 1e-6)).map(|it| it.slide_out());
        match slides.max_by(|a, b| a.norm().total_cmp(&b.norm())) {
            Some(slide) if slide.norm() < GRAZE => pose.translation.vector += slide,
            _ => break,
        }
    }
    pose
}

/// `pose` at the height where the part rests on the table or on the highest of `below`.
pub fn lowered(part: &Part, mut pose: Pose, below: &[&Body]) -> Pose {
    let body = Body::new(part, &pose);
    let under = below.iter().filter(|other| body.may_overhang(other));
    pose.translation.z += under.filter_map(|other| Meeting::of(&body, other).lift()).fold(-body.bottom(), f64::max);
    pose
}

/// As [`lowered`], and then tipped for as long as that lowers the part's weight.
pub fn tipped(part: &Part, pose: Pose, below: &[&Body]) -> Pose {
    let weight = Body::new(part, &Pose::identity()).centre_of_mass;
    let height = |pose: &Pose| (pose * weight).z;
    let start = lowered(part, pose, below);
    let hinge = level_axis(&start.rotation).xy().push(0.0);
    let mut pose = start;
    for hinge in [hinge, Vector3::z().cross(&hinge)].map(Unit::new_normalize) {
        // Rolling would only go from facet to facet.
        if Body::new(part, &pose).round.is_some_and(|(axis, _)| axis.dot(&hinge).abs() > 0.9) {
            continue;
        }
        let before = pose;
        for step in (0..=HALVINGS).map(|halving| FIRST_STEP.to_radians() / f64::from(1 << halving)) {
            for _ in 0..MOST_STEPS {
                let tries = [step, -step].into_iter().map(|angle| {
                    let rotation = UnitQuaternion::from_axis_angle(&hinge, angle) * pose.rotation;
                    lowered(part, Pose::from_parts(pose.translation, rotation), below)
                });
                let lowest = tries.min_by(|a, b| height(a).total_cmp(&height(b)));
                let Some(lower) = lowest.filter(|next| height(next) < height(&pose) - 1e-6) else { break };
                pose = lower;
            }
        }
        let all_level = Body::new(part, &before).is_level() && below.iter().all(|other| other.is_level());
        if all_level && height(&pose) > height(&before) - WORTH_TIPPING {
            pose = before;
        }
    }
    pose
}

/// Whichever of a part's own axes lies most level.
pub fn level_axis(rotation: &UnitQuaternion<f64>) -> Vector3<f64> {
    let axes = [Vector3::x(), Vector3::y(), Vector3::z()].map(|axis| rotation * axis);
    axes.into_iter().fold(axes[0], |best, axis| if axis.z.abs() < best.z.abs() - 1e-9 { axis } else { best })
}
