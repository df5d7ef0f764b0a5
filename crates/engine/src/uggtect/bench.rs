//! Judging for a game. It is slow, so it works on shared copies, on whichever thread can spare the time.

use std::sync::Arc;

use anyhow::{Context, Result};
use nalgebra::{Point3, Vector3};
use tableref_referee::uggtect::game::{Equipment, Examination, Finding, Observation, Placing, Side, Uggtect};
use tableref_referee::uggtect::{Card, Doubt, Flaw, Part, Placement, Tolerance, compare, settle};
use tableref_referee::{Spot, Verdict};
use tableref_vision::uggtect::{
    self as vision, Judgement, Learnt, Monument, Plan, Reel, Set, Setup, read_points, scan, teach_print,
};
use tableref_vision::{Camera, Image, Stages};

use crate::session::Seen;
use crate::words::Worded;
use crate::words::uggtect::Lack;

/// Degrees at which the camera should look down.
const GOOD_ANGLES: std::ops::RangeInclusive<f64> = 25.0..=65.0;
/// Pixels across a part's thickness below which its place cannot be told well enough.
const MIN_PIXELS: f64 = 14.0;

/// What judging needs, and what does not change during a game.
#[derive(Clone)]
pub struct Bench {
    /// The parts and the cards.
    pub equipment: Arc<Equipment>,
    pub(super) tolerance: Tolerance,
    pub(super) workers: Side,
}

/// One picture of a monument.
#[derive(Clone)]
pub struct Shot {
    /// The picture.
    pub picture: Arc<Image>,
    /// This and the rest are known only of the table camera's frames.
    pub camera: Option<Camera>,
    /// Where the team builds.
    pub near: Option<Spot>,
    /// The frame's game time.
    pub seen: Option<f64>,
    /// The building that led up to it.
    pub reel: Option<Reel>,
}

impl Shot {
    /// A picture of which nothing more is known.
    pub fn photo(picture: Arc<Image>) -> Self {
        Self { picture, camera: None, near: None, seen: None, reel: None }
    }
}

/// What comes of a claim.
pub struct Answer {
    /// For the game.
    pub seen: Seen<Uggtect>,
    /// The sizes that a monument with a verdict has shown.
    pub learnt: Option<Learnt>,
}

/// What the camera makes of a monument.
pub struct Ruling {
    /// Whether it matches its card.
    pub verdict: Verdict,
    /// Why.
    pub finding: Finding,
    pub(super) picture: Image,
    /// Where it stands in the first shot, if that decided.
    pub(super) seat: Option<Spot>,
    pub(super) learnt: Option<Learnt>,
}

impl Bench {
    /// For this game.
    pub fn of(game: &Uggtect) -> Self {
        Self { equipment: game.equipment().clone(), tolerance: game.setup().tolerance(), workers: game.setup().workers }
    }

    fn parts(&self) -> &[Part] {
        &self.equipment.parts
    }

    fn setup(&self, shot: &Shot) -> Setup {
        Setup {
            camera: shot.camera,
            near: shot.near.map(|spot| spot.pixel(shot.picture.size())),
            tolerance: self.tolerance,
        }
    }

    fn set(&self) -> Set<'_> {
        Set { parts: self.parts(), is_measured: !self.equipment.is_unmeasured }
    }

    /// The card of the deck that has this name.
    pub fn plan(&self, card: &str) -> Result<Plan<'_>> {
        self.equipment.card(card).map(Plan::Card).context(Lack::UnknownCard.words())
    }

    /// Answers what a game has asked about a claim. `shots` is not empty. `print` shows a card that is not in the deck.
    pub fn examine(&self, asked: Examination, shots: &[Shot], print: Option<&Image>) -> Result<Answer> {
        let _call = tracing::debug_span!("examine claim").entered();
        let Some(card) = &asked.card else {
            let seen = Seen::now(Observation::Unjudged { nearest: self.nearest_cards(&shots[0])?, asked });
            return Ok(Answer { seen, learnt: None });
        };
        let plan = self.plan(card).or_else(|unknown| print.map(Plan::Print).ok_or(unknown))?;
        let Ruling { verdict, finding, picture, learnt, .. } = self.judge(shots, plan)?;
        let seen = Seen {
            picture: Some(picture),
            frames: shots.iter().map(|shot| shot.picture.clone()).collect(),
            ..Seen::now(Observation::Judged { asked, verdict, finding: Box::new(finding) })
        };
        Ok(Answer { seen, learnt })
    }

    /// What a photo of a printed card says about a team's claim.
    pub fn read_print(&self, team: usize, turn: usize, photo: &Image) -> Result<Observation> {
        let read =
            teach_print(std::slice::from_ref(photo), self.set(), &Stages::default())?.context(Lack::NoPrint.words())?;
        let parts = read.learnt.as_ref().map_or(self.parts(), |learnt| &learnt.parts);
        let found = settle(parts, self.parts(), &read.placements);
        let is_it = |card: &&Card| compare(self.parts(), card, &found, &self.tolerance).verdict() == Verdict::Valid;
        let card =
            self.equipment.cards.iter().find(is_it).filter(|_| read.advice.is_none()).map(|card| card.name.clone());
        Ok(Observation::CardRead { team, turn, card, points: read_points(&read.picture)? })
    }

    /// `shots` is not empty. The table camera's comes first, since the workers' side is known from it.
    pub fn judge(&self, shots: &[Shot], plan: Plan) -> Result<Ruling> {
        let views = shots.iter().map(|shot| {
            (shot.reel.as_ref().map_or(vision::Shot::Photo(&shot.picture), vision::Shot::Film), self.setup(shot))
        });
        let judgement = vision::judge(&views.collect::<Vec<_>>(), self.set(), plan, &Stages::default())?;
        let parts = judgement.parts(self.parts());
        let mut picture = match &judgement.monument {
            Some(monument) => {
                let mut photo = judgement.picture.clone();
                if let Some(Doubt::Unseen { look, .. }) = judgement.doubt {
                    monument.draw_look(&mut photo, parts, look, judgement.forward())?;
                }
                close_up(&photo, monument, parts, &judgement.flaws)?
            }
            None => judgement.picture.clone(),
        };
        if let Some(print) = &judgement.print {
            let mut card = print.picture.clone();
            print.monument.draw(&mut card, parts, &[])?;
            picture = picture.beside(&card)?;
        }
        let second_near = shots.get(1).and_then(|shot| shot.near);
        let seat = judgement.monument.as_ref().filter(|_| judgement.photo == 0).map(Monument::seat);
        Ok(Ruling {
            verdict: judgement.verdict,
            finding: Finding { second_near, ..self.finding(&judgement, &shots[0]) },
            picture,
            seat: seat.map(|pixel| Spot::of(pixel, judgement.picture.size())),
            learnt: judgement.learnt.filter(|_| judgement.verdict != Verdict::Unsure),
        })
    }

    /// What to mend about the view of a building site, or else of the picture's middle.
    pub(super) fn placing(&self, camera: &Camera, site: Option<Spot>) -> Option<Placing> {
        let table_from_camera = camera.camera_from_table?.inverse();
        let pixel = site.map_or(camera.lens.centre, |site| site.pixel(camera.lens.size));
        let descent = -(table_from_camera * camera.lens.ray(&pixel).normalize()).z;
        let (angle, distance) = (descent.asin().to_degrees(), table_from_camera.translation.z / descent);
        let thickness = self.parts().iter().map(|part| part.size.min()).fold(0.0, f64::max);
        match () {
            () if angle < *GOOD_ANGLES.start() => Some(Placing::TooLow),
            () if angle > *GOOD_ANGLES.end() => Some(Placing::TooSteep),
            () => (camera.lens.focal.x * thickness / distance < MIN_PIXELS).then_some(Placing::TooFar),
        }
    }

    fn finding(&self, judgement: &Judgement, first: &Shot) -> Finding {
        let side = if first.seen.is_some() { self.workers } else { Side::Near };
        let forward = side.forward(judgement.forward());
        // With no calibration, a verdict is the first that is known of where the camera stands.
        let doubted = judgement.monument.as_ref().filter(|_| judgement.doubt.is_some() && first.seen.is_some());
        Finding {
            seen: first.seen,
            near: first.near,
            faults: judgement.flaws.iter().map(|flaw| flaw.seen_from(self.parts(), forward)).collect(),
            mends: judgement.flaws.iter().flat_map(|flaw| flaw.orders(self.parts(), forward)).collect(),
            remembered: judgement.remembered.clone(),
            doubt: judgement.doubt.clone(),
            placing: doubted.and_then(|monument| self.placing(&monument.camera, first.near)),
            ..Finding::default()
        }
    }

    /// The names of the cards, the one most like the monument first.
    fn nearest_cards(&self, shot: &Shot) -> Result<Vec<String>> {
        let monument = scan(&shot.picture, self.parts(), &self.setup(shot), &Stages::default())?;
        let Some(found) = monument.map(|monument| monument.placements()) else { return Ok(Vec::new()) };
        let mut cards: Vec<&Card> = self.equipment.cards.iter().collect();
        cards.sort_by_cached_key(|card| {
            let comparison = compare(self.parts(), card, &found, &self.tolerance);
            let blamed: usize = comparison.flaws.iter().map(|flaw| flaw.parts.len().max(1)).sum();
            (blamed, comparison.borderline.len())
        });
        Ok(cards.into_iter().map(|card| card.name.clone()).collect())
    }
}

/// The monument and its surroundings, with the parts and the flaws drawn on it.
pub(super) fn close_up(photo: &Image, monument: &Monument, parts: &[Part], flaws: &[Flaw]) -> Result<Image> {
    let mut drawn = photo.clone();
    monument.draw(&mut drawn, parts, flaws)?;
    let Camera { lens, camera_from_table } = monument.camera;
    let corners = monument.parts.iter().flat_map(|found| {
        let Placement { part, pose } = found.placement;
        let centre = camera_from_table.unwrap_or_default() * pose * Point3::origin();
        let reach = Vector3::new(1.0, 0.7, 0.0) * parts[part].size.max() / 2.0;
        [centre - reach, centre + reach].map(|corner| lens.project(&corner))
    });
    Ok(drawn.around(&corners.collect::<Vec<_>>())?)
}
