//! Lines a card up with the parts that were found, on those that agree.

use std::f64::consts::{PI, TAU};

use nalgebra::{Matrix3, UnitQuaternion, Vector3};

use super::{Part, PartShape, Placement, Pose};

/// Turns tried at the start. Half a step moves a part 100 mm out by 9 mm, which refinement takes up.
const YAW_STEPS: usize = 36;
/// Most pairs of parts that are laid on each other as a start, which bounds the work for big sets.
const MOST_ANCHORS: usize = 32;
/// The best starts that are refined.
const STARTS_REFINED: usize = 8;
const REFINE_STEPS: usize = 8;
/// Share of a part's misfit that is its height. No slide mends that, and a fault below changes it.
const HEIGHT_SHARE: f64 = 0.25;
/// Share of a part's misfit that is its orientation.
const TURN_SHARE: f64 = 0.25;
/// Radians at which an orientation counts as half wrong.
const TURN_SCALE: f64 = 0.3;

/// A slide and turn of the card, and the found part that goes with each of the card's.
pub(super) struct Alignment {
    pub table_from_card: Pose,
    pub partners: Vec<Option<usize>>,
    misfit: f64,
}

/// The same slab, showing its other side.
pub fn turned_over(pose: &Pose) -> Pose {
    pose * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), PI)
}

/// `found`, or a slab turned over if that is nearer to `wanted`: its side is judged apart from its place.
pub(super) fn facing_as(part: &Part, found: &Pose, wanted: &Pose) -> Pose {
    let opposed = (found.rotation * Vector3::z()).dot(&(wanted.rotation * Vector3::z())) < 0.0;
    if part.shape == PartShape::Slab && opposed { turned_over(found) } else { *found }
}

/// Rises from 0 to 1, and is a half at `scale`, so that a stray part drags nothing.
fn saturated(error: f64, scale: f64) -> f64 {
    error * error / (error * error + scale * scale)
}

struct Problem<'a> {
    parts: &'a [Part],
    wanted: &'a [Placement],
    found: &'a [Placement],
    /// Indices into `wanted` and `found` of parts that may stand in for each other.
    pairs: Vec<(usize, usize)>,
    scale_mm: f64,
}

/// The best ways of laying `wanted` on `found`, best first, and at least one. `scale_mm` is the distance at
/// which a part counts as half out of place.
pub(super) fn align(parts: &[Part], wanted: &[Placement], found: &[Placement], scale_mm: f64) -> Vec<Alignment> {
    let pairs: Vec<_> = (0..wanted.len())
        .flat_map(|w| (0..found.len()).map(move |f| (w, f)))
        .filter(|&(w, f)| parts[wanted[w].part].stands_in_for(&parts[found[f].part]))
        .collect();
    let rise = |&(w, f): &(usize, usize)| (wanted[w].pose.translation.z - found[f].pose.translation.z).abs();
    let mut anchors = pairs.clone();
    anchors.sort_by(|a, b| rise(a).total_cmp(&rise(b)));
    anchors.truncate(MOST_ANCHORS);
    let problem = Problem { parts, wanted, found, pairs, scale_mm };

    let mut starts = vec![problem.pair_up(Pose::identity())];
    for (w, f) in anchors {
        starts.extend((0..YAW_STEPS).map(|step| {
            let yaw = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), TAU * step as f64 / YAW_STEPS as f64);
            let slide = found[f].pose.translation.vector - yaw * wanted[w].pose.translation.vector;
            problem.pair_up(Pose::from_parts(slide.xy().push(0.0).into(), yaw))
        }));
    }
    starts.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let refined = |start| (0..REFINE_STEPS).fold(start, |alignment, _| problem.refine(&alignment));
    let mut best: Vec<_> = distinct(starts, 2.0 * scale_mm).into_iter().map(refined).collect();
    best.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    distinct(best, scale_mm)
}

/// The first few alignments that differ from all before them.
fn distinct(alignments: Vec<Alignment>, mm: f64) -> Vec<Alignment> {
    let mut kept: Vec<Alignment> = Vec::new();
    for alignment in alignments {
        let same = |other: &Alignment| {
            let between = other.table_from_card.inverse() * alignment.table_from_card;
            between.translation.vector.norm() < mm && between.rotation.angle() < 1.5 * TAU / YAW_STEPS as f64
        };
        if kept.len() < STARTS_REFINED && !kept.iter().any(same) {
            kept.push(alignment);
        }
    }
    kept
}

impl Problem<'_> {
    /// The offset and turn that take a part of the card, where it has been laid, to a found one.
    fn difference(&self, table_from_card: &Pose, w: usize, f: usize) -> (Vector3<f64>, UnitQuaternion<f64>) {
        let (part, wanted) = (&self.parts[self.wanted[w].part], table_from_card * self.wanted[w].pose);
        let found = facing_as(part, &self.found[f].pose, &wanted);
        (found.translation.vector - wanted.translation.vector, part.least_turn(&wanted.rotation, &found.rotation))
    }

    fn pair_up(&self, table_from_card: Pose) -> Alignment {
        let mut ranked: Vec<_> = (self.pairs.iter())
            .map(|&(w, f)| {
                let (offset, turn) = self.difference(&table_from_card, w, f);
                let place = 1.0 - saturated(offset.xy().norm(), self.scale_mm);
                let rest = HEIGHT_SHARE * saturated(offset.z, self.scale_mm)
                    + TURN_SHARE * saturated(turn.angle(), TURN_SCALE);
                (1.0 - place * (1.0 - rest), w, f)
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut partners, mut misfit) = (vec![None; self.wanted.len()], 0.0);
        for (cost, w, f) in ranked {
            if partners[w].is_none() && !partners.contains(&Some(f)) {
                partners[w] = Some(f);
                misfit += cost;
            }
        }
        Alignment { table_from_card, partners, misfit }
    }

    /// One reweighted least-squares step in x, y and yaw.
    fn refine(&self, alignment: &Alignment) -> Alignment {
        let (mut normal, mut gradient) = (Matrix3::identity() * 1e-6, Vector3::zeros());
        for (w, f) in alignment.partners.iter().enumerate().filter_map(|(w, f)| Some((w, (*f)?))) {
            let (offset, turn) = self.difference(&alignment.table_from_card, w, f);
            let at = (alignment.table_from_card * self.wanted[w].pose).translation;
            let weight = (1.0 - saturated(offset.xy().norm(), self.scale_mm)).powi(2);
            // An orientation pins the yaw as firmly as the part's ends would. An upright cylinder has none.
            let part = &self.parts[self.wanted[w].part];
            let upright = (self.wanted[w].pose.rotation * Vector3::z()).z.abs() > 0.9;
            let lever = match (part.shape, upright) {
                (PartShape::Cylinder, true) => 0.0,
                (_, true) => part.size.xy().max() / 2.0,
                _ => part.size.max() / 2.0,
            };
            let turn_weight = weight * (1.0 - saturated(turn.angle(), TURN_SCALE)).powi(2);
            for (row, error, weight) in [
                (Vector3::new(1.0, 0.0, -at.y), offset.x, weight),
                (Vector3::new(0.0, 1.0, at.x), offset.y, weight),
                (Vector3::z() * lever, turn.scaled_axis().z * lever, turn_weight),
            ] {
                normal += row * row.transpose() * weight;
                gradient += row * error * weight;
            }
        }
        let step = normal.cholesky().map(|factor| factor.solve(&gradient)).unwrap_or_default();
        self.pair_up(Pose::new(step.xy().push(0.0), Vector3::z() * step.z) * alignment.table_from_card)
    }
}
