//! Judges a monument against a card or a photo of one, from photos and films together.

use std::sync::Arc;

use nalgebra::{Rotation2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, Doubt, Fault, Flaw, Part, Ruling, Testimony, settle};

use super::film::Reel;
use super::kit::Kit;
use super::panel::Panel;
use super::print::Print;
use super::sizes::Learnt;
use super::{Monument, Set, Setup, Taught, against_print};
use crate::{Image, Result, Stages};

/// The factor on the distance that is still fine, where the sizes were learnt. Their errors move the parts too.
const LEARNT_LEEWAY: f64 = 1.3;

/// What one camera shows of the monument.
#[derive(Clone, Copy)]
pub enum Shot<'a> {
    /// One picture.
    Photo(&'a Image),
    /// A film, of which the end counts.
    Film(&'a Reel),
}

impl<'a> Shot<'a> {
    /// The photo, or the film's last frame.
    pub fn last_picture(self) -> Option<&'a Image> {
        match self {
            Self::Photo(photo) => Some(photo),
            Self::Film(reel) => reel.last_picture(),
        }
    }
}

/// What the monument should look like.
#[derive(Clone, Copy)]
pub enum Plan<'a> {
    /// A card for the set's sizes as given.
    Card(&'a Card),
    /// A photo of the printed card.
    Print(&'a Image),
}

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
    /// Index of the shot that `monument` was seen in: the first that decides.
    pub photo: usize,
    /// That photo, or that film's frame.
    pub picture: Image,
    /// Indices of the parts that count only because they were seen before they were built in.
    pub remembered: Vec<usize>,
    /// What was read from the printed card, if one was given and could be read.
    pub print: Option<Taught>,
    /// The sizes that were judged with, if the set's were only assumed and did not fit.
    pub learnt: Option<Learnt>,
    /// The numbers behind the verdict, for each view.
    pub testimonies: Vec<Testimony>,
    forward: Vector2<f64>,
}

/// Judges shots of one monument together. It may have been turned between them, and the camera moved.
pub fn judge(shots: &[(Shot, Setup)], set: Set, plan: Plan, stages: &Stages) -> Result<Judgement> {
    let kit = set.kit()?;
    let read = |kit: &Arc<Kit>| if let Plan::Print(photo) = plan { Print::read(photo, kit, stages) } else { Ok(None) };
    let (panel, print) =
        rayon::join(|| Panel::of(shots, &kit, stages), || if set.is_measured { read(&kit) } else { Ok(None) });
    let (mut panel, mut print) = (panel?, print?);
    match (plan, &print) {
        (Plan::Card(card), _) => panel.choose_like(set.parts, card),
        (_, Some(print)) => panel.choose_like(set.parts, &against_print::as_card(&print.monument())),
        _ => {}
    }
    let mut learnt = None;
    if !set.is_measured {
        // Which way is up on a card cannot be told with the wrong sizes, so the photos teach first.
        learnt = panel.learn_sizes(set.parts, None);
        print = read(panel.kit().unwrap_or(&kit))?;
        if let Some(print) = &mut print {
            learnt =
                panel.learn_sizes(learnt.as_ref().map_or(set.parts, |learnt| &learnt.parts), Some(print)).or(learnt);
        }
    }
    if learnt.is_some() {
        panel.tolerance.fine_mm *= LEARNT_LEEWAY;
    }
    let parts = learnt.as_ref().map_or(set.parts, |learnt| &learnt.parts);
    let (ruling, print) = match (plan, print) {
        (Plan::Card(card), _) if learnt.is_some() => {
            let placements = settle(set.parts, parts, &card.placements);
            (panel.rule(parts, &Card { placements, ..card.clone() })?, None)
        }
        (Plan::Card(card), _) => (panel.rule(parts, card)?, None),
        (_, Some(print)) => {
            let (ruling, read) = against_print::rule(&mut panel, print, parts)?;
            (ruling, Some(Taught { learnt: learnt.clone(), ..read }))
        }
        (_, None) => (Ruling::unsure(0, Doubt::NoPrint), None),
    };
    let judgement = Judgement::of(&panel, ruling, parts, shots);
    Ok(Judgement { print, learnt, ..judgement })
}

/// As [`judge`], for photos against a card with measured parts.
pub fn judge_views(views: &[(&Image, Setup)], parts: &[Part], card: &Card, stages: &Stages) -> Result<Judgement> {
    let shots: Vec<_> = views.iter().map(|&(photo, setup)| (Shot::Photo(photo), setup)).collect();
    judge(&shots, Set::measured(parts), Plan::Card(card), stages)
}

impl Judgement {
    /// The direction in which the first photo looks, in the frame of `monument`. Flaws are told from there.
    pub fn forward(&self) -> Vector2<f64> {
        self.forward
    }

    /// The parts that it was judged with: those that were learnt, or else those `given`.
    pub fn parts<'a>(&'a self, given: &'a [Part]) -> &'a [Part] {
        self.learnt.as_ref().map_or(given, |learnt| &learnt.parts)
    }

    fn of(
        panel: &Panel,
        Ruling { verdict, view, flaws, doubt }: Ruling,
        parts: &[Part],
        shots: &[(Shot, Setup)],
    ) -> Self {
        let (hearings, chosen) = (&panel.hearings, panel.views.get(view));
        // The card carries the first photo's direction over to the one that decides.
        let forward = hearings
            .first()
            .zip(hearings.get(view))
            .map_or(Vector2::y(), |(first, chosen)| Rotation2::new(chosen.yaw - first.yaw) * first.monument.forward());
        let first_picture = shots.first().and_then(|(shot, _)| shot.last_picture());
        let found = hearings.iter().flat_map(|hearing| &hearing.monument.parts);
        let mut remembered: Vec<_> =
            found.filter(|found| found.is_remembered).map(|found| found.placement.part).collect();
        remembered.sort_unstable();
        remembered.dedup();
        Self {
            verdict,
            flaws,
            doubt: doubt.map(|doubt| doubt.seen_from(parts, forward)),
            monument: hearings.get(view).map(|hearing| hearing.monument.clone()),
            photo: chosen.map_or(0, |view| view.shot),
            picture: chosen.map(|view| view.picture).or(first_picture).cloned().unwrap_or_default(),
            remembered,
            print: None,
            learnt: None,
            testimonies: hearings.iter().map(|hearing| hearing.testimony.clone()).collect(),
            forward,
        }
    }
}
