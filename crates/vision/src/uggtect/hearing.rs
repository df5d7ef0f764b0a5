//! Holds one view against a card: how the best right reading fares against the readings that have a flaw.

use nalgebra::{Point2, Vector3};
use rayon::prelude::*;
use tableref_referee::uggtect::{
    Card, Check, Comparison, Flaw, FlawKind, Misplaced, Part, PartShape, Placement, RIVALS, SeenSide, Testimony,
    Tolerance, Weights, compare,
};

use super::Monument;
use super::accusation::Dispute;
use super::better_view::better_view;
use super::fit::{Fit, PART_COST, Scene};
use super::intruders::{hand_reaches, is_reached_over, unexplained_area};
use super::monument::placements;
use super::obstacle::obstacle;
use super::rivals::{flawed_scenes, levelled, pinned_scenes, right_scenes};
use super::sight::Sight;
use super::study::Study;

/// Score that the card's hints must gain for it to be laid on the new best scene again.
const NEW_READING: f32 = 30.0;
/// The study's best scenes that are compared with the card, and the score within which they lie.
const NEAR_SCENES: (usize, f32) = (24, 2.0 * PART_COST);
/// A piece with this share in view, and this score, has no other place that fits.
const PINNED: (f32, f32) = (0.6, 150.0);
/// The clarity, and the share of its outline on edges, from which a piece is beyond doubt.
const BEYOND_DOUBT: (f32, f32) = (0.97, 0.84);
/// Pixels within which two readings have a part in one place.
const SAME_PLACE: f64 = 1.5;
/// A wrong reading with a smaller lead than this is not the one shown.
const NEGLIGIBLE_LEAD: f32 = 6.0;

pub struct Hearing {
    pub testimony: Testimony,
    /// The leading reading.
    pub monument: Monument,
    /// The turn that lays the card on it.
    pub yaw: f64,
    /// The best right reading, if the leading one lacks a part of it or does not show one.
    pub expected: Option<Scene>,
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub parts: &'a [Part],
    pub card: &'a Card,
    pub tolerance: &'a Tolerance,
}

/// A scene, and how it differs from the card in all but the slab's side, which its shape does not show.
struct Reading<'a> {
    scene: &'a Scene,
    comparison: Comparison,
    credit: f32,
}

impl Reading<'_> {
    /// Index of the piece that stands for one of the card's parts.
    fn piece_for(&self, fit: Fit, placement: &Placement) -> Option<usize> {
        let (pieces, wanted) =
            (&self.scene.pieces, (self.comparison.table_from_card * placement.pose).translation.vector);
        let distance = |&index: &usize| (pieces[index].centre().coords - wanted).norm();
        let alike = (0..pieces.len()).filter(|&index| Some(pieces[index].kind) == fit.kit.kind_of(placement.part));
        alike.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Question<'_> {
    pub fn hear(&self, study: &mut Study) -> Hearing {
        let _stage = tracing::debug_span!("assess").entered();
        let before = study.best().score;
        let mut tried = self.try_card(study);
        if study.best().score > before + NEW_READING {
            tried.extend(self.try_card(study));
        }
        let (study, fit) = (&*study, study.fit());
        let near = study.readings.all().iter().filter(|scene| scene.score > study.best().score - NEAR_SCENES.1);
        let scenes: Vec<_> = near.take(NEAR_SCENES.0).chain(&tried).collect();
        let mut readings: Vec<_> = scenes.into_par_iter().map(|scene| self.reading(fit, scene)).collect();
        readings.sort_by(|a, b| b.credit.total_cmp(&a.credit));
        let (rights, mut wrongs): (Vec<_>, Vec<_>) = readings.iter().partition(|one| one.comparison.flaws.is_empty());
        let right = rights.first().copied();
        // A part that is beyond doubt in its place is not elsewhere, whatever else looks like it.
        let in_place = right.map(|right| self.beyond_doubt(fit, right)).unwrap_or_default();
        wrongs.retain(|wrong| {
            // A reading may also blame it where it is, by laying the card on the other parts.
            let is_elsewhere = |one: &Misplaced, pixel: &Point2<f64>| {
                let found = one.found.map(|pose| wrong.scene.camera.project(&pose.translation.vector.into()));
                found.is_none_or(|found| (found - pixel).norm() > SAME_PLACE)
            };
            let is_open = |one: &Misplaced| {
                one.wanted.is_none()
                    || !in_place.iter().any(|(part, pixel)| *part == one.part && is_elsewhere(one, pixel))
            };
            wrong.comparison.flaws.iter().any(|flaw| flaw.parts.is_empty() || flaw.parts.iter().any(is_open))
        });
        let lead = |reading: &Reading| reading.credit - right.map_or(0.0, |right| right.credit);

        // A part that only the card asks for is free in a reading's credit, so the plain score picks the accuser.
        let wrong = wrongs.iter().copied().max_by(|a, b| a.scene.score.total_cmp(&b.scene.score));
        let wrong = wrong.filter(|wrong| right.is_none() || lead(wrong) > NEGLIGIBLE_LEAD);
        let leading = wrong.or(right).unwrap_or(&readings[0]);
        let monument = Monument::of(study, leading.scene);
        let comparison = compare(self.parts, self.card, &monument.placements(), self.tolerance);
        let is_surplus = |flaw: &Flaw| flaw.parts.is_empty() || flaw.parts.iter().any(|one| one.wanted.is_none());
        let surplus = wrongs.iter().filter(|wrong| wrong.comparison.flaws.iter().any(is_surplus));
        let borderline = right.and_then(|right| {
            let fine = rights.iter().find(|other| other.comparison.borderline.is_empty());
            Some((right.comparison.borderline.first()?.clone(), fine.map_or(f32::MAX, |fine| -lead(fine))))
        });
        let (layout, sides) = (leading.scene.layout(fit), self.sides(&monument, &comparison));
        let sights: Vec<_> = layout.members(fit).into_iter().map(|index| Sight::of(fit, &layout, index)).collect();
        let checks = right.map(|right| self.checks(fit, right, &wrongs)).unwrap_or_default();
        let is_lacking = checks.iter().any(|check| check.visible == 0.0)
            || comparison.flaws.iter().any(|flaw| flaw.kind == FlawKind::Missing);
        let expected = right.filter(|_| is_lacking).map(|right| right.scene.clone());
        let has_hand = right.into_iter().chain([leading]).any(|reading| hand_reaches(fit, reading.scene));
        let (outline, is_reached_over) =
            (Sight::mean_outline(sights.iter()), wrong.is_some() && is_reached_over(fit, leading.scene));
        let accusation = wrong.map(|wrong| {
            let right = right.map(|right| {
                let pieces = self.card.placements.iter().filter_map(|placement| right.piece_for(fit, placement));
                (right.scene.layout(fit), checks.iter().zip(pieces).collect())
            });
            let (lead, is_covered) = (lead(wrong), has_hand || is_reached_over);
            let dispute = Dispute { study, wrong: wrong.scene, layout: &layout, lead, fit: outline, is_covered, right };
            dispute.accusation(comparison.flaws.iter().filter(|flaw| !is_unsure_side(flaw, &sides)).cloned().collect())
        });
        let testimony = Testimony {
            obstacle: wrong.and_then(|_| obstacle(study, self.card, &comparison, is_reached_over)),
            has_hand,
            fit: outline,
            unexplained: unexplained_area(fit, leading.scene) as f32,
            accusation,
            surplus: surplus.map(|wrong| lead(wrong)).fold(0.0, f32::max),
            borderline,
            checks,
            sides,
        };
        Hearing { testimony, monument, expected, yaw: comparison.table_from_card.rotation.euler_angles().2 }
    }

    pub fn comparison(&self, fit: Fit, scene: &Scene) -> Comparison {
        let mut comparison = compare(self.parts, self.card, &placements(fit, scene), self.tolerance);
        let is_mirrored = matches!(&comparison.flaws[..], [only] if only.kind == FlawKind::Mirrored);
        comparison.flaws.retain(|flaw| is_mirrored || !matches!(flaw.kind, FlawKind::SlabSide | FlawKind::Mirrored));
        comparison
    }

    fn reading<'a>(&self, fit: Fit, scene: &'a Scene) -> Reading<'a> {
        Reading { scene, comparison: self.comparison(fit, scene), credit: self.credit(fit, scene) }
    }

    /// A scene's score with the card's parts free of cost. That cost guards against chance among the thousands of
    /// poses that a search tries, but hidden is not missing.
    fn credit(&self, fit: Fit, scene: &Scene) -> f32 {
        let free = |kind: usize| {
            let wanted = self.card.placements.iter().filter(|one| fit.kit.kind_of(one.part) == Some(kind));
            wanted.count().min(scene.pieces.iter().filter(|piece| piece.kind == kind).count())
        };
        scene.score + PART_COST * (0..fit.kit.kinds.len()).map(free).sum::<usize>() as f32
    }

    /// Lets the card add starting points to the search. Gives the right scenes that were tried.
    fn try_card(&self, study: &mut Study) -> Vec<Scene> {
        let (fit, best) = (study.fit(), study.best());
        let comparison = self.comparison(fit, best);
        if comparison.borderline.is_empty() && comparison.flaws.is_empty() {
            return Vec::new();
        }
        let (mut scenes, lacking) = right_scenes(fit, best, self.card, &comparison, self.tolerance);
        if let Some(levelled) = levelled(fit, best, self.card) {
            scenes.extend(right_scenes(fit, &levelled, self.card, &self.comparison(fit, &levelled), self.tolerance).0);
        }
        if fit.free_camera.is_some() {
            scenes.extend(pinned_scenes(fit, best, self.card));
        }
        study.also_try(scenes.clone(), lacking);
        scenes
    }

    /// The card's parts that a right reading has plainly and with their whole outline, each with its pixel.
    fn beyond_doubt(&self, fit: Fit, right: &Reading) -> Vec<(usize, Point2<f64>)> {
        let sights = Sight::of_all(fit, right.scene);
        let sure = |placement: &Placement| {
            let index = right.piece_for(fit, placement)?;
            let (sight, pixel) = (sights[index], right.scene.camera.project(&right.scene.pieces[index].centre()));
            let is_plain = sight.clarity() > BEYOND_DOUBT.0 && sight.outline > BEYOND_DOUBT.1;
            (is_plain && sight.visible > Sight::HIDDEN).then_some((placement.part, pixel))
        };
        self.card.placements.iter().filter_map(sure).collect()
    }

    fn checks(&self, fit: Fit, right: &Reading, wrongs: &[&Reading]) -> Vec<Check> {
        let (scene, table_from_card) = (right.scene, right.comparison.table_from_card);
        let (layout, yaw) = (scene.layout(fit), table_from_card.rotation.euler_angles().2);
        let check = |placement: &Placement| {
            let index = right.piece_for(fit, placement)?;
            let sight = Sight::of(fit, &layout, index);
            let margin = |rival: Option<Scene>| rival.map_or(PINNED.1, |rival| right.credit - self.credit(fit, &rival));
            let margins = match sight.visible >= PINNED.0 && sight.score >= PINNED.1 {
                true => [sight.score; RIVALS],
                false => flawed_scenes(fit, scene, index, yaw, self.tolerance).map(margin),
            };
            let blames_it = |wrong: &&&Reading| {
                let mut at_fault = wrong.comparison.flaws.iter().flat_map(|flaw| &flaw.parts);
                at_fault.any(|one| one.part == placement.part && one.wanted.is_some())
            };
            let over_found = wrongs.iter().find(blames_it).map_or(f32::MAX, |wrong| right.credit - wrong.credit);
            Some(Check {
                part: placement.part,
                visible: sight.visible,
                clarity: sight.clarity(),
                margins: margins.map(|margin| margin.min(over_found)),
                look: better_view(fit, scene, index),
            })
        };
        self.card.placements.par_iter().map(check).collect::<Option<_>>().unwrap_or_default()
    }

    fn sides(&self, monument: &Monument, comparison: &Comparison) -> Vec<SeenSide> {
        let side = |placement: &Placement| {
            let part = placement.part;
            let mut alike =
                monument.parts.iter().filter(|one| self.parts[one.placement.part].stands_in_for(&self.parts[part]));
            let is_its = |flaw: &&Flaw| flaw.parts.iter().any(|one| one.part == part);
            let flaw = comparison.flaws.iter().filter(|flaw| flaw.kind == FlawKind::SlabSide).find(is_its).cloned();
            let is_level = (placement.pose.rotation * Vector3::z()).z.abs() > 0.5;
            SeenSide { part, flaw, odds: alike.next().and_then(|found| found.side_odds).unwrap_or(0.0), is_level }
        };
        let is_slab = |one: &&Placement| self.parts[one.part].shape == PartShape::Slab;
        self.card.placements.iter().filter(is_slab).map(side).collect()
    }
}

fn is_unsure_side(flaw: &Flaw, sides: &[SeenSide]) -> bool {
    sides.iter().any(|side| side.odds <= Weights::USUAL.wrong_side_odds && side.flaw.as_ref() == Some(flaw))
}
