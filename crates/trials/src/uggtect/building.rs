//! Monuments as children build them, with no regard for what a camera can see.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{UnitQuaternion, Vector2, Vector3};
use tableref_referee::uggtect::{Part, PartShape, Placement, Pose, stands, turned_over};

use crate::dice::Dice;

/// Spots that are tried for each part before it is left out.
const MAX_TRIES: usize = 12;
/// Millimetres. A smaller overlap is a touch.
const TOUCH: f64 = 0.01;

struct Site<'a> {
    parts: &'a [Part],
    placed: Vec<Placement>,
}

/// A monument that stands, of all the parts but a few.
pub fn monument(dice: &mut Dice, parts: &[Part]) -> Vec<Placement> {
    let mut site = Site { parts, placed: Vec::new() };
    let mut waiting: Vec<usize> = (0..parts.len()).filter(|&part| parts[part].shape != PartShape::Slab).collect();
    for last in (1..waiting.len()).rev() {
        waiting.swap(last, dice.among(0..=last));
    }
    if let Some(slab) = parts.iter().position(|part| part.shape == PartShape::Slab) {
        site.lay_slab(dice, slab, &mut waiting);
    }
    waiting.truncate(waiting.len().saturating_sub(dice.pick(&[0, 0, 0, 1, 1, 2])));
    for part in waiting {
        (0..MAX_TRIES).any(|_| site.add_somewhere(dice, part));
    }
    site.placed
}

/// The parts that a monument leaves unused, lying well clear of it.
pub fn spares(dice: &mut Dice, parts: &[Part], monument: &[Placement]) -> Vec<Placement> {
    /// Millimetres.
    const CLEAR: f64 = 50.0;
    let mut all = monument.to_vec();
    for part in (0..parts.len()).filter(|&part| monument.iter().all(|placed| placed.part != part)) {
        let (rotation, angle) =
            (yaw(dice.among(0.0..2.0 * PI)) * stance(dice, &parts[part]), dice.among(0.0..2.0 * PI));
        let at = |reach: f64| resting(&parts[part], rotation, Vector2::new(angle.cos(), angle.sin()) * reach, 0.0);
        let is_clear = |pose: &Pose| {
            all.iter().all(|other| parts[part].separation(pose, &parts[other.part], &other.pose).gap > CLEAR)
        };
        let pose = (6..30).map(|step| at(15.0 * f64::from(step))).find(is_clear);
        all.extend(pose.map(|pose| Placement { part, pose }));
    }
    all.split_off(monument.len())
}

pub fn yaw(radians: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::from_euler_angles(0.0, 0.0, radians)
}

fn stance(dice: &mut Dice, part: &Part) -> UnitQuaternion<f64> {
    let rests = part.rests();
    let upright = if part.shape == PartShape::Triangle || part.shape == PartShape::Slab { 0.85 } else { 0.55 };
    let rest =
        if dice.chance(upright) || part.shape == PartShape::Slab { rests[0] } else { rests[1.min(rests.len() - 1)] };
    yaw(dice.pick(&[0.0, FRAC_PI_2])) * rest
}

fn resting(part: &Part, rotation: UnitQuaternion<f64>, spot: Vector2<f64>, floor: f64) -> Pose {
    let height = part.reach(&Pose::from_parts(Vector3::zeros().into(), rotation), &-Vector3::z());
    Pose::from_parts(spot.push(floor + height).into(), rotation)
}

impl Site<'_> {
    fn reach(&self, placed: &Placement, axis: usize) -> f64 {
        self.parts[placed.part].reach(&placed.pose, &Vector3::ith(axis, 1.0)) - placed.pose.translation.vector[axis]
    }

    fn top(&self, placed: &Placement) -> f64 {
        placed.pose.translation.z + self.reach(placed, 2)
    }

    fn add(&mut self, part: usize, pose: Pose) -> bool {
        let parts = self.parts;
        let is_apart = |other: &Placement| parts[part].separation(&pose, &parts[other.part], &other.pose).gap > -TOUCH;
        let with_it = [&self.placed[..], &[Placement { part, pose }]].concat();
        let fits = self.placed.iter().all(is_apart) && (self.placed.is_empty() || stands(parts, &with_it));
        if fits {
            self.placed = with_it;
        }
        fits
    }

    /// As a roof, a ramp or a wall if the parts allow it, and else as the base.
    fn lay_slab(&mut self, dice: &mut Dice, slab: usize, waiting: &mut Vec<usize>) {
        let (parts, upright) = (self.parts, UnitQuaternion::identity());
        let [length, width, thickness]: [f64; 3] = parts[slab].size.into();
        let posts: Vec<usize> = waiting.iter().copied().filter(|&at| parts[at].shape != PartShape::Triangle).collect();
        let is_twin = |one: usize, other: usize| one < other && parts[one].size.z == parts[other].size.z;
        let twins = posts.iter().find_map(|&one| Some([one, *posts.iter().find(|&&other| is_twin(one, other))?]));
        let prop = posts.iter().copied().find(|&part| parts[part].shape == PartShape::Column);
        let mut under = Vec::new();
        let pose = match (dice.among(0..10), twins, prop) {
            (0 | 1, Some(twins), _) => {
                let apart = length / 2.0 - parts[twins[0]].size.x.max(parts[twins[1]].size.x) * dice.among(0.5..0.9);
                for (post, side) in twins.into_iter().zip([-apart, apart]) {
                    under.push((post, resting(&parts[post], upright, Vector2::x() * side, 0.0)));
                }
                resting(&parts[slab], upright, Vector2::zeros(), parts[twins[0]].size.z)
            }
            (2 | 3, _, Some(prop)) => {
                let (side, lying) = (parts[prop].size.x, UnitQuaternion::from_euler_angles(FRAC_PI_2, 0.0, 0.0));
                under.push((prop, resting(&parts[prop], lying, Vector2::x() * side / 2.0, 0.0)));
                let bearing = length * dice.among(0.8..0.96);
                let tilt = UnitQuaternion::from_euler_angles(0.0, -(side / bearing).asin(), 0.0);
                let centre = Vector3::z() * side + tilt * Vector3::new(length / 2.0 - bearing, 0.0, thickness / 2.0);
                Pose::from_parts(centre.into(), tilt)
            }
            (4, ..) if dice.chance(0.6) => {
                for (&post, side) in posts.iter().zip([-1.0, 1.0]) {
                    let spot =
                        Vector2::new(dice.among(-0.5..0.5) * length, side * (thickness + parts[post].size.y) / 2.0);
                    under.push((post, resting(&parts[post], upright, spot, 0.0)));
                }
                Pose::new(Vector3::z() * width / 2.0, Vector3::x() * FRAC_PI_2)
            }
            _ => resting(&parts[slab], upright, Vector2::zeros(), 0.0),
        };
        waiting.retain(|part| under.iter().all(|(other, _)| other != part));
        under.push((slab, if dice.chance(0.5) { turned_over(&pose) } else { pose }));
        self.placed = under.into_iter().map(|(part, pose)| Placement { part, pose }).collect();
    }

    fn add_somewhere(&mut self, dice: &mut Dice, part: usize) -> bool {
        let (own, rotation) = (&self.parts[part], stance(dice, &self.parts[part]));
        let new = Placement { part, pose: resting(own, rotation, Vector2::zeros(), 0.0) };
        if self.placed.is_empty() {
            return self.add(part, new.pose);
        }
        let host = dice.pick(&self.placed);
        let (centre, up) = (host.pose.translation.vector, host.pose.inverse_transform_vector(&Vector3::z()));
        let shape = self.parts[host.part].shape;
        if dice.chance(if self.parts.iter().any(|part| part.shape == PartShape::Slab) { 0.13 } else { 0.5 }) {
            let (axis, gap) = (dice.among(0..2), dice.pick(&[0.5, 0.5, 6.0, 15.0]));
            let mut spot = centre.xy();
            spot[axis] += dice.pick(&[-1.0, 1.0]) * (self.reach(&host, axis) + self.reach(&new, axis) + gap);
            return self.add(part, resting(own, rotation, spot, 0.0));
        }
        if shape == PartShape::Slab && (0.5..0.999).contains(&up.z.abs()) {
            let normal = host.pose.rotation * Vector3::z() * up.z.signum();
            let tilt = UnitQuaternion::rotation_between(&Vector3::z(), &normal).unwrap_or_default();
            let face = Pose::from_parts((centre + normal * self.parts[host.part].size.z / 2.0).into(), tilt);
            return self.add(part, face * Pose::translation(dice.among(-15.0..15.0), 0.0, 0.0) * new.pose);
        }
        let has_flat_top = match shape {
            PartShape::Cylinder | PartShape::Slab => up.z.abs() > 0.999,
            PartShape::Triangle => up.y.abs() > 0.999,
            PartShape::Column => up.amax() > 0.999,
        };
        let room = |axis: usize| (self.reach(&host, axis) - self.reach(&new, axis)).max(0.0);
        let spot = centre.xy() + Vector2::from_fn(|axis, _| room(axis) * dice.pick(&[-0.9, -0.5, 0.0, 0.0, 0.5, 0.9]));
        let is_level =
            |other: &&Placement| other.part != host.part && (self.top(other) - self.top(&host)).abs() < TOUCH;
        let bridged = self.placed.iter().find(is_level).filter(|_| dice.chance(0.6));
        let spot = bridged.map_or(spot, |other| (other.pose.translation.vector + centre).xy() / 2.0);
        has_flat_top && self.add(part, resting(own, rotation, spot, self.top(&host)))
    }
}
