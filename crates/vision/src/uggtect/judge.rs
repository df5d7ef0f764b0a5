//! Judges a monument against a card, from one photo or several.

use nalgebra::{Rotation2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, Flaw, Part};

use super::assess::{Assessment, Question};
use super::doubt::Doubt;
use super::kit::Kit;
use super::study::Study;
use super::{Monument, Setup};
use crate::{Image, Result, Stages};

/// The answer to a claim.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// Whether the monument matches the card.
    pub verdict: Verdict,
    /// What is wrong, if it is invalid. The poses are in the frame of `monument`.
    pub flaws: Vec<Flaw>,
    /// What would settle it, if it is unsure.
    pub reason: Option<String>,
    /// The parts as found, if any were.
    pub monument: Option<Monument>,
    /// Index of the photo that `monument` was seen in: the first that decides.
    pub photo: usize,
    forward: Vector2<f64>,
}

/// Judges photos of one monument together. It may have been turned between them.
pub fn judge(photos: &[Image], parts: &[Part], card: &Card, setup: &Setup, stages: &Stages) -> Result<Judgement> {
    judge_views(&photos.iter().map(|photo| (photo, *setup)).collect::<Vec<_>>(), parts, card, stages)
}

/// As [`judge`], for photos from different cameras.
pub fn judge_views(views: &[(&Image, Setup)], parts: &[Part], card: &Card, stages: &Stages) -> Result<Judgement> {
    let (kit, mut assessments) = (Kit::new(parts), Vec::new());
    for (index, (photo, setup)) in views.iter().enumerate() {
        if let Some(mut study) = Study::of(photo, &kit, setup, stages)? {
            assessments.push((
                index,
                Question { parts, card, tolerance: &setup.tolerance, can_ask_again: true }.assess(&mut study),
            ));
        }
    }
    Ok(Judgement::of(assessments, parts))
}

impl Judgement {
    /// The direction in which the first photo looks, in the frame of `monument`. Flaws are told from there.
    pub fn forward(&self) -> Vector2<f64> {
        self.forward
    }

    pub(super) fn of(mut assessments: Vec<(usize, Assessment)>, parts: &[Part]) -> Self {
        let is_right = |one: &Assessment| one.flaws.is_empty() && one.doubts.is_empty();
        let wrong = assessments.iter().position(|(_, one)| !one.flaws.is_empty());
        let right = assessments.iter().position(|(_, one)| is_right(one));
        let (chosen, doubt) = match (wrong, right) {
            (Some(wrong), Some(_)) => (wrong, Some(Doubt::Conflict)),
            (Some(chosen), None) | (None, Some(chosen)) => (chosen, None),
            (None, None) => (0, lasting_doubt(&assessments)),
        };
        // The card carries the first photo's direction over to the one that decides.
        let forward =
            assessments.first().zip(assessments.get(chosen)).map_or(Vector2::y(), |((_, first), (_, chosen))| {
                Rotation2::new(chosen.yaw - first.yaw) * first.monument.forward()
            });
        let (photo, monument, mut flaws) = if assessments.is_empty() {
            (0, None, Vec::new())
        } else {
            let (photo, assessment) = assessments.swap_remove(chosen);
            (photo, Some(assessment.monument), assessment.flaws)
        };
        let verdict = match (&doubt, flaws.is_empty()) {
            (Some(_), _) => Verdict::Unsure,
            (None, true) => Verdict::Valid,
            (None, false) => Verdict::Invalid,
        };
        flaws.retain(|_| verdict == Verdict::Invalid);

        Self { verdict, flaws, reason: doubt.map(|doubt| doubt.text(parts, forward)), monument, photo, forward }
    }
}

/// A doubt that no photo settles. A photo settles the parts that it has no doubt about, if all its
/// doubts are about other parts.
fn lasting_doubt(assessments: &[(usize, Assessment)]) -> Option<Doubt> {
    let Some((_, first)) = assessments.first() else { return Some(Doubt::Nothing) };
    let all = || assessments.iter().map(|(_, one)| &one.doubts);
    let usable: Vec<_> = all().filter(|doubts| doubts.iter().all(|doubt| doubt.part().is_some())).collect();
    if let Some(borderline) = all().flatten().find(|doubt| matches!(doubt, Doubt::Borderline(_))) {
        return Some(borderline.clone());
    }
    let Some(doubts) = usable.first() else { return first.doubts.iter().find(|doubt| doubt.part().is_none()).cloned() };
    let lasts = |doubt: &&Doubt| usable.iter().all(|others| others.iter().any(|other| other.part() == doubt.part()));
    doubts.iter().find(lasts).cloned()
}
