//! The orders with which an ugg-tect would have a flaw mended.

use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::{Direction, Flaw, FlawKind, Misplaced, Part, Pose};

/// Millimetres. A smaller share of an offset gets no order of its own.
const WORTH_AN_ORDER: f64 = 8.0;
/// Radians. A smaller turn of a part that must move anyway gets no order of its own.
const WORTH_A_TURN: f64 = 0.5;
/// Cosine. A turn that moves a part's up direction by less than 25 degrees is a turn on the spot.
const STAYS_UPRIGHT: f64 = 0.9;

/// What an ugg-tect can tell the workers to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the catalogue of words has a phrase for each")]
pub enum Motion {
    Take,
    PutAway,
    /// Take the whole down, and build its mirror image.
    Rebuild,
    Rotate,
    /// Rotate an upright slab until its other side shows.
    RotateRound,
    Tilt,
    /// Tilt a level slab right over.
    TiltOver,
    Stand,
    Lay,
    Move(Direction),
}

/// One thing for the ugg-tect to do and say. It is stored in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// Index into the set of parts. `None` is the whole monument.
    pub part: Option<usize>,
    /// What is to be done with it.
    pub motion: Motion,
}

impl Flaw {
    /// The orders that would mend it, for workers who look across the table in the direction `forward`. The front is
    /// the side nearest to them.
    pub fn orders(&self, parts: &[Part], forward: Vector2<f64>) -> Vec<Order> {
        if self.kind == FlawKind::Mirrored {
            return vec![Order { part: None, motion: Motion::Rebuild }];
        }
        let forward = forward.try_normalize(1e-9).unwrap_or(Vector2::y());
        let orders = self.parts.iter().flat_map(|at_fault| {
            let motions = motions(self.kind, &parts[at_fault.part], at_fault, forward).into_iter();
            motions.map(|motion| Order { part: Some(at_fault.part), motion })
        });
        orders.collect()
    }
}

fn motions(kind: FlawKind, part: &Part, at_fault: &Misplaced, forward: Vector2<f64>) -> Vec<Motion> {
    match (kind, at_fault.found, at_fault.wanted) {
        (_, _, None) => vec![Motion::PutAway],
        (FlawKind::Missing, ..) | (_, None, _) => vec![Motion::Take],
        (FlawKind::SlabSide, Some(found), _) if (found * Vector3::z()).z.abs() < 0.5 => {
            vec![Motion::RotateRound]
        }
        (FlawKind::SlabSide, ..) => vec![Motion::TiltOver],
        (FlawKind::Turned, Some(found), Some(wanted)) => vec![turn(part, &found, &wanted).unwrap_or(Motion::Rotate)],
        (_, Some(found), Some(wanted)) => {
            // By its underside, so that standing a part up does not count as raising it.
            let underside = |pose: &Pose| pose.translation.vector.xy().push(-part.reach(pose, &-Vector3::z()));
            let turn = turn(part, &found, &wanted);
            turn.into_iter().chain(moves(underside(&wanted) - underside(&found), forward)).collect()
        }
    }
}

fn turn(part: &Part, found: &Pose, wanted: &Pose) -> Option<Motion> {
    let turn = part.least_turn(&found.rotation, &wanted.rotation);
    let height = |pose: &Pose| part.reach(pose, &Vector3::z()) + part.reach(pose, &-Vector3::z());
    let is_square = |pose: &Pose| (0..3).any(|axis| (pose * Vector3::ith(axis, 1.0)).z.abs() > 0.99);
    (turn.angle() >= WORTH_A_TURN).then(|| match height(wanted) - height(found) {
        _ if (turn * Vector3::z()).z > STAYS_UPRIGHT => Motion::Rotate,
        taller if is_square(wanted) && taller > WORTH_AN_ORDER => Motion::Stand,
        taller if is_square(wanted) && taller < -WORTH_AN_ORDER => Motion::Lay,
        _ => Motion::Tilt,
    })
}

/// Up first and down last, so that the part clears the others on its way.
fn moves(way: Vector3<f64>, forward: Vector2<f64>) -> Vec<Motion> {
    let (right, back) = (way.xy().perp(&forward), way.xy().dot(&forward));
    let shares = [
        (way.z, Direction::Up),
        (-right, Direction::Left),
        (right, Direction::Right),
        (-back, Direction::Front),
        (back, Direction::Back),
        (-way.z, Direction::Down),
    ];
    let largest = shares.iter().map(|(share, _)| *share).fold(f64::MIN_POSITIVE, f64::max);
    shares
        .into_iter()
        .filter(|(share, _)| *share >= largest.min(WORTH_AN_ORDER))
        .map(|(_, way)| Motion::Move(way))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI};

    use super::Direction::*;
    use super::Motion::*;
    use super::*;

    fn seen_from(kind: FlawKind, part: usize, poses: [Option<Pose>; 2], forward: Vector2<f64>) -> Vec<Motion> {
        let flaw = Flaw { kind, parts: vec![Misplaced { part, found: poses[0], wanted: poses[1] }] };
        flaw.orders(&Part::default_set(), forward).iter().map(|order| order.motion).collect()
    }

    #[test]
    fn left_and_right_are_the_workers() {
        let poses = [Some(Pose::translation(-24.0, 2.0, 15.0)), Some(Pose::translation(0.0, 0.0, 15.0))];
        for (forward, way) in [(Vector2::y(), Right), (-Vector2::y(), Left), (Vector2::x(), Back)] {
            assert_eq!(seen_from(FlawKind::Moved, 5, poses, forward), [Move(way)]);
        }
    }

    #[test]
    fn each_kind_of_flaw_has_its_orders() {
        let mends = |kind, part, found, wanted| seen_from(kind, part, [found, wanted], Vector2::y());
        let standing = Some(Pose::translation(0.0, 0.0, 30.0));
        let lying = |x, z, yaw| {
            Some(Pose::rotation(Vector3::z() * yaw) * Pose::new([x, 0.0, z].into(), Vector3::y() * FRAC_PI_2))
        };
        assert_eq!(mends(FlawKind::Missing, 1, None, standing), [Take]);
        assert_eq!(mends(FlawKind::Extra, 1, standing, None), [PutAway]);
        assert_eq!(mends(FlawKind::Turned, 1, lying(0.0, 10.0, 0.0), standing), [Stand]);
        assert_eq!(mends(FlawKind::Turned, 1, standing, lying(0.0, 10.0, 0.0)), [Lay]);
        assert_eq!(mends(FlawKind::Turned, 1, lying(0.0, 10.0, 0.0), lying(0.0, 10.0, 1.2)), [Rotate]);
        assert_eq!(mends(FlawKind::Swapped, 1, standing, lying(-30.0, 70.0, 0.0)), [Lay, Move(Up), Move(Left)]);
        let (light_up, dark_up) = (Some(Pose::identity()), Some(Pose::rotation(Vector3::x() * PI)));
        assert_eq!(mends(FlawKind::SlabSide, 0, light_up, dark_up), [TiltOver]);
        assert_eq!(mends(FlawKind::Mirrored, 0, None, None), [Rebuild]);
    }
}
