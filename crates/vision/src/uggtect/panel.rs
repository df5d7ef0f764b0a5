//! The views of one monument, which are heard together.

use std::sync::Arc;

use rayon::prelude::*;
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, Part, Ruling, Tolerance, Weights, weigh};

use super::film::{Reel, recall};
use super::hearing::{Hearing, Question};
use super::kit::Kit;
use super::print::Print;
use super::sizes::{Learnt, learn_sizes};
use super::study::Study;
use super::{Setup, Shot};
use crate::{Image, Result, Stages};

/// Sizes are learnt from no more views than this, which bounds the time.
const MAX_TEACHING_VIEWS: usize = 2;
/// Factor by which a free camera must fit better than the one given.
const FREE_CAMERA_GAIN: f32 = 1.03;
/// The clarity from which a later view overrules what an earlier frame of a film holds against a part.
const PLAINLY_SEEN: f32 = 0.8;

pub struct View<'a> {
    /// Index of the shot that it is from.
    pub shot: usize,
    pub picture: &'a Image,
    /// Of each monument in it. The first is the one that is meant.
    studies: Vec<Study>,
    /// The film that it is the last view of, until its earlier frames have been asked.
    history: Option<&'a Reel>,
    /// Whether it is a film's frame, and not the last.
    is_earlier: bool,
}

impl View<'_> {
    /// The card may have a part further from the rest than was looked at.
    fn hear(&mut self, question: Question) -> Result<Hearing> {
        let (study, picture) = (&mut self.studies[0], self.picture);
        let mut hearing = question.hear(study);
        // The card may show that the camera was wrong, and not the monument.
        let is_disputed = hearing.testimony.accusation.is_some() || hearing.testimony.borderline.is_some();
        if let Some(mut loose) = is_disputed.then(|| study.loosened()).flatten() {
            let again = question.hear(&mut loose);
            if again.testimony.accusation.is_none() && loose.best().score > FREE_CAMERA_GAIN * study.best().score {
                (*study, hearing) = (loose, again);
            }
        }
        let wider = hearing.expected.as_ref().map(|scene| study.widened_to(picture, scene)).transpose()?.flatten();
        let Some(mut wider) = wider else { return Ok(hearing) };
        let again = question.hear(&mut wider);
        // What the wider window adds may be the other team's, so it is believed only if it mends a flaw.
        let flaws = |hearing: &Hearing| hearing.testimony.accusation.as_ref().map_or(0, |it| it.differences().count());
        if flaws(&again) >= flaws(&hearing) && flaws(&hearing) > 0 {
            return Ok(hearing);
        }
        *study = wider;
        Ok(again)
    }
}

pub struct Panel<'a> {
    /// A film's come latest first.
    pub views: Vec<View<'a>>,
    /// One for each view, from the latest ruling.
    pub hearings: Vec<Hearing>,
    pub tolerance: Tolerance,
}

impl<'a> Panel<'a> {
    /// Leaves out the pictures that show no part.
    pub fn of(shots: &[(Shot<'a>, Setup)], kit: &Arc<Kit>, stages: &Stages) -> Result<Self> {
        let mut views = Vec::new();
        for (shot, (source, setup)) in shots.iter().enumerate() {
            let (pictures, reel) = match *source {
                Shot::Photo(photo) => (vec![photo], None),
                Shot::Film(reel) => (reel.closing_views(kit, setup.near)?, Some(reel)),
            };
            views.extend(pictures.into_iter().enumerate().map(|(rank, picture)| View {
                shot,
                picture,
                studies: Vec::new(),
                history: reel.filter(|_| rank == 0),
                is_earlier: rank > 0,
            }));
        }
        views.par_iter_mut().try_for_each(|view| {
            Study::of_each(view.picture, kit, &shots[view.shot].1, stages).map(|studies| view.studies = studies)
        })?;
        views.retain(|view| !view.studies.is_empty());
        Ok(Self {
            views,
            hearings: Vec::new(),
            tolerance: shots.first().map(|shot| shot.1.tolerance).unwrap_or_default(),
        })
    }

    /// Where a picture shows several monuments, the one most like the card is meant.
    pub fn choose_like(&mut self, parts: &[Part], card: &Card) {
        let question = Question { parts, card, tolerance: &self.tolerance };
        for view in self.views.iter_mut().filter(|view| view.studies.len() > 1) {
            view.studies.sort_by_cached_key(|study| {
                let flaws = question.comparison(study.fit(), study.best()).flaws;
                flaws.iter().map(|flaw| flaw.parts.len().max(1)).sum::<usize>()
            });
        }
    }

    /// The kit in the sizes that the views have now.
    pub fn kit(&self) -> Option<&Arc<Kit>> {
        self.views.first().map(|view| &view.studies[0].kit)
    }

    pub fn learn_sizes(&mut self, parts: &[Part], print: Option<&mut Print>) -> Option<Learnt> {
        let count = MAX_TEACHING_VIEWS.min(self.views.len());
        let (teaching, others) = self.views.split_at_mut(count);
        let settled = if print.is_some() { count } else { 0 };
        let studies = teaching.iter_mut().map(|view| &mut view.studies[0]).chain(print.map(|print| &mut print.study));
        let learnt = learn_sizes(&mut studies.collect::<Vec<_>>(), settled, parts)?;
        others.par_iter_mut().for_each(|view| {
            view.studies[0] = view.studies[0].resized(&teaching[0].studies[0].kit, view.studies[0].best()).afresh();
        });
        Some(learnt)
    }

    /// If the views leave it open, a film's earlier frames may have seen what is now hidden.
    pub fn rule(&mut self, parts: &[Part], card: &Card) -> Result<Ruling> {
        let ruling = self.hear(parts, card)?;
        if ruling.verdict != Verdict::Unsure {
            return Ok(ruling);
        }
        let mut has_recalled = false;
        for view in &mut self.views {
            if let Some(reel) = view.history.take() {
                has_recalled |= recall(&mut view.studies[0], view.picture, reel)?;
            }
        }
        Ok(if has_recalled { self.hear(parts, card)? } else { ruling })
    }

    fn hear(&mut self, parts: &[Part], card: &Card) -> Result<Ruling> {
        let question = Question { parts, card, tolerance: &self.tolerance };
        self.hearings = self.views.par_iter_mut().map(|view| view.hear(question)).collect::<Result<_>>()?;
        while let Some(outdated) = (0..self.views.len()).find(|&view| self.is_outdated(view)) {
            self.views.remove(outdated);
            self.hearings.remove(outdated);
        }
        Ok(weigh(&self.hearings.iter().map(|hearing| &hearing.testimony).collect::<Vec<_>>(), &Weights::USUAL))
    }

    /// Whether an earlier frame blames only parts that a later one plainly sees in their places. They were mended by
    /// a hand that went unnoticed, or that frame was misread.
    fn is_outdated(&self, view: usize) -> bool {
        let Some(accusation) =
            self.hearings[view].testimony.accusation.as_ref().filter(|_| self.views[view].is_earlier)
        else {
            return false;
        };
        let later = (0..view).filter(|&other| self.views[other].shot == self.views[view].shot);
        let right = later.map(|other| &self.hearings[other].testimony).filter(|later| later.accusation.is_none());
        let seen: Vec<_> = right.flat_map(|later| &later.checks).filter(|check| check.clarity > PLAINLY_SEEN).collect();
        let mut at_fault = accusation.differences().flat_map(|flaw| &flaw.parts);
        !seen.is_empty() && at_fault.all(|one| one.wanted.is_some() && seen.iter().any(|check| check.part == one.part))
    }
}
