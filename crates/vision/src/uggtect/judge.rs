//! Judges a monument against a card, from one photo or several.

use nalgebra::{Rotation2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, Doubt, Fault, Flaw, Part, Testimony, weigh};

use super::assess::{Assessment, Question};
use super::kit::Kit;
use super::study::Study;
use super::{Monument, Setup};
use crate::{Image, Result, Stages};

/// The answer to a claim.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// Whether the monument matches the card.
    pub verdict: Verdict,
    /// What is wrong, if it is invalid. The poses are in the frame of `monument`.
    pub flaws: Vec<Flaw>,
    /// Why, if it is unsure.
    pub doubt: Option<Doubt<Fault>>,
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
        let views = assessments.iter().map(|(_, one)| Testimony { flaws: &one.flaws, doubts: &one.doubts });
        let (verdict, chosen, doubt) = weigh(&views.collect::<Vec<_>>());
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
        flaws.retain(|_| verdict == Verdict::Invalid);

        Self { verdict, flaws, doubt: doubt.map(|doubt| doubt.seen_from(parts, forward)), monument, photo, forward }
    }
}
