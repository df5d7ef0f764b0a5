//! Builds a monument again from the table up, keeping what rests on what.

use nalgebra::{Point3, UnitQuaternion, Vector3};

use super::gravity::{lowered, tipped};
use super::{Body, Meeting, bodies};
use crate::uggtect::{Part, Placement, Pose};

/// A part within this many millimetres of resting on another does so: measured heights are that rough.
const RESTS_WITHIN: f64 = 6.0;
/// A face within this many degrees of level may be what the part lies on.
const LEVEL_WITHIN: f64 = 20.0;
/// A part that tips by fewer degrees only seats itself on a bearer that is not quite level.
const SEATING: f64 = 4.0;
/// How often a part is slid out of its neighbours before it is put on top of them.
const MOST_SLIDES: usize = 8;
/// A shallower overlap, in millimetres, is a touch.
const TOUCHING: f64 = 0.05;

/// The same monument in other sizes. `made_for` and `parts` hold the same parts in the same order.
pub fn settle(made_for: &[Part], parts: &[Part], placements: &[Placement]) -> Vec<Placement> {
    let old = bodies(made_for, placements);
    let lifts = lifts(&old);
    let mut new = old.clone();
    let mut settled = placements.to_vec();
    let order = building_order(&old, &lifts);
    let growth =
        |index: usize| parts[placements[index].part].size.component_div(&made_for[placements[index].part].size);
    // What stands on the table spreads with the length of the largest part.
    let largest = (0..old.len()).max_by(|&a, &b| old[a].reach.total_cmp(&old[b].reach));
    let spread = largest.map_or(1.0, |index| growth(index)[made_for[placements[index].part].size.imax()]);

    for (stage, &index) in order.iter().enumerate() {
        let (part, wanted) = (&parts[placements[index].part], placements[index].pose);
        let below: Vec<usize> = order[..stage].iter().copied().filter(|&other| lifts[index][other].is_some()).collect();
        let bears = |other: &&usize| lifts[index][**other].is_some_and(|lift| lift > -RESTS_WITHIN);
        // A part keeps its place on each bearer, as a share of the larger of the two.
        let places: Vec<Vector3<f64>> = (below.iter().filter(bears))
            .map(|&bearer| {
                let larger = if old[bearer].reach >= old[index].reach { bearer } else { index };
                let frame = placements[larger].pose.rotation;
                let offset = wanted.translation.vector - placements[bearer].pose.translation.vector;
                settled[bearer].pose.translation.vector
                    + frame * (frame.inverse() * offset).component_mul(&growth(larger))
            })
            .collect();
        let place = match places.len() {
            0 => wanted.translation.vector * spread,
            count => places.iter().sum::<Vector3<f64>>() / count as f64,
        };
        let mut pose = Pose::from_parts(Point3::from(place).into(), wanted.rotation);
        // A wall's prop stays against the wall.
        let side_by_side =
            order[..stage].iter().find_map(|&other| Some((other, side_contact(&old[index], &old[other])?)));
        if let Some((neighbour, away)) = side_by_side.filter(|_| places.is_empty()) {
            pose.translation.vector -= away * (-part.reach(&pose, &-away) - new[neighbour].span(&away).1);
        }
        let below: Vec<&Body> = below.iter().map(|&other| &new[other]).collect();
        let built: Vec<&Body> = order[..stage].iter().map(|&other| &new[other]).collect();
        settled[index].pose = fit_in(part, pose, &below, &built, places.len() > 1);
        new[index] = Body::new(part, &settled[index].pose);
    }
    settled
}

/// For each part and each other that is under it, how far the first must rise to rest on the second.
fn lifts(bodies: &[Body]) -> Vec<Vec<Option<f64>>> {
    let lift = |body: &Body, other: &Body| {
        let meeting = Meeting::of(body, other);
        let (enter, lift) = meeting.along(&Vector3::z())?;
        // Parts that overlap a little may just as well stand side by side.
        let is_beside = lift > RESTS_WITHIN || meeting.slide_out().norm() < 1.5 * lift;
        (enter + lift < -1e-6 && !is_beside).then_some(lift)
    };
    bodies.iter().map(|body| bodies.iter().map(|other| lift(body, other)).collect()).collect()
}

/// The direction from `other` to `body`, if they touch side to side.
fn side_contact(body: &Body, other: &Body) -> Option<Vector3<f64>> {
    let (away, gap) = Meeting::of(body, other).parting();
    (gap.abs() < TOUCHING && away.z.abs() < 1e-6).then_some(away)
}

/// Each part after all that are under it. Low and then large parts come first, so that small ones give way.
fn building_order(bodies: &[Body], lifts: &[Vec<Option<f64>>]) -> Vec<usize> {
    let mut waiting: Vec<usize> = (0..bodies.len()).collect();
    let storey = |index: usize| (bodies[index].bottom() / RESTS_WITHIN).round() as i64;
    waiting.sort_by(|&a, &b| storey(a).cmp(&storey(b)).then(bodies[b].reach.total_cmp(&bodies[a].reach)));
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|&index| waiting.iter().all(|&other| lifts[index][other].is_none()));
        order.push(waiting.remove(ready.unwrap_or(0)));
    }
    order
}

/// The part at rest on `below`, and clear of all that is `built`.
fn fit_in(part: &Part, mut wanted: Pose, below: &[&Body], built: &[&Body], is_bridge: bool) -> Pose {
    for _ in 0..MOST_SLIDES {
        let pose = at_rest(part, wanted, below, is_bridge);
        let body = Body::new(part, &pose);
        let meetings = built.iter().filter(|other| body.is_near(other, 0.0)).map(|other| Meeting::of(&body, other));
        let Some(overlap) = meetings.into_iter().find(|meeting| meeting.parting().1 < -TOUCHING) else { return pose };
        wanted.translation.vector += overlap.slide_out();
    }
    at_rest(part, wanted, built, is_bridge)
}

/// Level or leaning, whichever is more like `wanted`. A bridge always comes down on both ends.
fn at_rest(part: &Part, wanted: Pose, below: &[&Body], is_bridge: bool) -> Pose {
    let Some(rotation) = levelled(part, &wanted) else { return tipped(part, wanted, below) };
    let level = Pose::from_parts(wanted.translation, rotation);
    let seated = tipped(part, level, below);
    if is_bridge {
        return seated;
    }
    let is_slight = |pose: &Pose| pose.rotation.angle_to(&rotation) < SEATING.to_radians();
    let error = |pose: &Pose| pose.rotation.angle_to(&wanted.rotation);
    match tipped(part, wanted, below) {
        leaning if !is_slight(&leaning) && error(&leaning) < error(&level) => leaning,
        _ if is_slight(&seated) => seated,
        // Off balance alone, it may yet get a counterweight.
        _ => lowered(part, level, below),
    }
}

/// The rotation that puts the part squarely on the face that it nearly lies on.
fn levelled(part: &Part, pose: &Pose) -> Option<UnitQuaternion<f64>> {
    let body = Body::new(part, pose);
    let downward = match body.round {
        Some((axis, _)) if axis.z.abs() < 0.5 => axis * axis.z - Vector3::z(),
        _ => body.faces.iter().map(|face| face.normal).min_by(|a, b| a.z.total_cmp(&b.z))?,
    };
    let turn = UnitQuaternion::rotation_between(&downward, &-Vector3::z())?;
    (turn.angle() <= LEVEL_WITHIN.to_radians()).then(|| turn * pose.rotation)
}
