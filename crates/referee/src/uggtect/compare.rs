//! Compares the poses of found parts with a card, and blames the fewest parts.

use nalgebra::{Quaternion, UnitQuaternion};

use super::align::{align, facing_as};
use super::{Card, Flaw, FlawKind, Misplaced, Part, Placement, Pose};
use crate::Verdict;

/// How far a part may stray. Between fine and flaw, the verdict is unsure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// A part within this many millimetres of its place is fine.
    pub fine_mm: f64,
    /// A part beyond this many millimetres is a flaw.
    pub flaw_mm: f64,
    /// A part turned by no more than this is fine.
    pub fine_degrees: f64,
    /// A part turned by more than this is a flaw.
    pub flaw_degrees: f64,
    /// An unused part at least this many millimetres from the monument lies clear of it.
    pub clear_mm: f64,
}

impl Default for Tolerance {
    /// Suits parts about 20 mm thick.
    fn default() -> Self {
        Self { fine_mm: 10.0, flaw_mm: 16.0, fine_degrees: 30.0, flaw_degrees: 45.0, clear_mm: 35.0 }
    }
}

impl Tolerance {
    /// The default with every length in proportion to `fine_mm`.
    pub fn with_fine_mm(fine_mm: f64) -> Self {
        let usual = Self::default();
        let factor = fine_mm / usual.fine_mm;
        Self { fine_mm, flaw_mm: usual.flaw_mm * factor, clear_mm: usual.clear_mm * factor, ..usual }
    }
}

/// How one reading of a monument differs from a card.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The slide and turn that lays the card on the monument.
    pub table_from_card: Pose,
    /// The next best slides and turns. They matter where hidden parts leave the rest symmetric.
    pub other_alignments: Vec<Pose>,
    /// Differences beyond the tolerance.
    pub flaws: Vec<Flaw>,
    /// Differences too large to be fine and too small to be flaws.
    pub borderline: Vec<Flaw>,
}

impl Comparison {
    /// The verdict if the poses are taken as true.
    pub fn verdict(&self) -> Verdict {
        match (self.flaws.is_empty(), self.borderline.is_empty()) {
            (false, _) => Verdict::Invalid,
            (true, false) => Verdict::Unsure,
            (true, true) => Verdict::Valid,
        }
    }
}

/// Compares `found` with `card`, up to a slide and turn of the whole. `found` may hold spare parts.
pub fn compare(parts: &[Part], card: &Card, found: &[Placement], tolerance: &Tolerance) -> Comparison {
    let mut comparison = differences(parts, &card.placements, found, tolerance);
    let same_parts = |flaw: &Flaw| !matches!(flaw.kind, FlawKind::Missing | FlawKind::Extra);
    if !comparison.flaws.is_empty() && comparison.flaws.iter().all(same_parts) {
        let mirrored: Vec<_> = card.placements.iter().map(mirror).collect();
        if differences(parts, &mirrored, found, tolerance).verdict() == Verdict::Valid {
            // Where one mend is enough, it is still the most useful thing to hear.
            if comparison.flaws.len() > 1 {
                comparison.flaws.clear();
            }
            comparison.flaws.insert(0, Flaw { kind: FlawKind::Mirrored, parts: Vec::new() });
        }
    }
    comparison
}

/// Mirrors in the plane x = 0. Every shape is its own mirror image in x, so the result is a rotation.
pub fn mirror(placement: &Placement) -> Placement {
    let mut pose = placement.pose;
    pose.translation.x *= -1.0;
    let turn = pose.rotation;
    pose.rotation = UnitQuaternion::new_unchecked(Quaternion::new(turn.w, turn.i, -turn.j, -turn.k));
    Placement { pose, ..*placement }
}

fn differences(parts: &[Part], wanted: &[Placement], found: &[Placement], tolerance: &Tolerance) -> Comparison {
    let alignments = align(parts, wanted, found, tolerance.fine_mm / 2.0);
    let alignment = &alignments[0];
    let table_from_card = alignment.table_from_card;
    let (mut flaws, mut borderline) = (Vec::new(), Vec::new());
    let mut monument: Vec<Placement> =
        wanted.iter().map(|placement| Placement { pose: table_from_card * placement.pose, ..*placement }).collect();
    let touches = |one: &Placement, others: &[Placement]| {
        let gap = |other: &Placement| parts[one.part].separation(&one.pose, &parts[other.part], &other.pose).gap;
        others.iter().any(|other| gap(other) < tolerance.clear_mm)
    };

    for (index, partner) in alignment.partners.iter().enumerate() {
        let Placement { part, pose: wanted } = monument[index];
        let Some(partner) = partner.map(|partner| found[partner]) else {
            flaws.push((FlawKind::Missing, Misplaced { part, found: None, wanted: Some(wanted) }));
            continue;
        };
        let at_fault = Misplaced { part, found: Some(partner.pose), wanted: Some(wanted) };
        // A part left among the spares is missing rather than moved.
        if !touches(&partner, &monument) {
            flaws.push((FlawKind::Missing, at_fault));
            continue;
        }
        let facing = facing_as(&parts[part], &partner.pose, &wanted);
        let offset = facing.translation.vector - wanted.translation.vector;
        let degrees = parts[part].turn_between(&facing.rotation, &wanted.rotation).to_degrees();
        if degrees > tolerance.flaw_degrees && offset.xy().norm() <= tolerance.flaw_mm {
            flaws.push((FlawKind::Turned, at_fault));
        } else if offset.norm() > tolerance.flaw_mm {
            flaws.push((FlawKind::Moved, at_fault));
        } else if facing != partner.pose {
            flaws.push((FlawKind::SlabSide, at_fault));
        } else if offset.norm() > tolerance.fine_mm {
            borderline.push(Flaw { kind: FlawKind::Moved, parts: vec![at_fault] });
        } else if degrees > tolerance.fine_degrees {
            borderline.push(Flaw { kind: FlawKind::Turned, parts: vec![at_fault] });
        }
    }

    monument.extend(
        alignment
            .partners
            .iter()
            .flatten()
            .map(|&f| found[f])
            .filter(|one| touches(one, &monument))
            .collect::<Vec<_>>(),
    );
    for (index, unused) in found.iter().enumerate() {
        if !alignment.partners.contains(&Some(index)) && touches(unused, &monument) {
            flaws.push((FlawKind::Extra, Misplaced { part: unused.part, found: Some(unused.pose), wanted: None }));
        }
    }
    let other_alignments = alignments[1..].iter().map(|other| other.table_from_card).collect();
    Comparison { table_from_card, other_alignments, flaws: super::blame::fewest(parts, flaws, tolerance), borderline }
}
