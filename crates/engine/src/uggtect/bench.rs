//! Judging for a game. It is slow, so it works on shared copies, on whichever thread can spare the time.

use std::sync::Arc;

use anyhow::{Context, Result};
use nalgebra::{Point3, Vector3};
use tableref_referee::uggtect::game::{Equipment, Examination, Finding, Observation, Placing, Side, Uggtect};
use tableref_referee::uggtect::{Card, Flaw, Part, Placement, Tolerance, compare};
use tableref_referee::{Spot, Verdict};
use tableref_vision::uggtect::{Judgement, Monument, Setup, judge_views, scan};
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
}

/// What the camera makes of a monument.
pub struct Ruling {
    /// Whether it matches its card.
    pub verdict: Verdict,
    /// Why.
    pub finding: Finding,
    picture: Image,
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

    /// Answers what a game has asked about a claim. `shots` is not empty.
    pub fn examine(&self, asked: Examination, shots: &[Shot]) -> Result<Seen<Uggtect>> {
        let _call = tracing::debug_span!("examine claim").entered();
        let Some(card) = &asked.card else {
            return Ok(Seen::now(Observation::Unjudged { nearest: self.nearest_cards(&shots[0])?, asked }));
        };
        let Ruling { verdict, finding, picture } = self.judge(shots, card)?;
        Ok(Seen {
            picture: Some(picture),
            frames: shots.iter().map(|shot| shot.picture.clone()).collect(),
            ..Seen::now(Observation::Judged { asked, verdict, finding: Box::new(finding) })
        })
    }

    /// `shots` is not empty. The table camera's comes first, since the workers' side is known from it.
    pub fn judge(&self, shots: &[Shot], card: &str) -> Result<Ruling> {
        let card = self.equipment.card(card).context(Lack::UnknownCard.words())?;
        let with_setups: Vec<_> = shots.iter().map(|shot| (shot.picture.as_ref(), self.setup(shot))).collect();
        let judgement = judge_views(&with_setups, self.parts(), card, &Stages::default())?;
        let photo = shots[judgement.photo].picture.as_ref();
        let picture = match &judgement.monument {
            Some(monument) => self.close_up(photo, monument, &judgement.flaws)?,
            None => photo.clone(),
        };
        let second_near = shots.get(1).and_then(|shot| shot.near);
        let finding = Finding { second_near, ..self.finding(&judgement, &shots[0]) };
        Ok(Ruling { verdict: judgement.verdict, finding, picture })
    }

    /// The monument and its surroundings, with the parts and the flaws drawn on it.
    pub(super) fn close_up(&self, photo: &Image, monument: &Monument, flaws: &[Flaw]) -> Result<Image> {
        let mut drawn = photo.clone();
        monument.draw(&mut drawn, self.parts(), flaws)?;
        let Camera { lens, camera_from_table } = monument.camera;
        let corners = monument.parts.iter().flat_map(|found| {
            let Placement { part, pose } = found.placement;
            let centre = camera_from_table.unwrap_or_default() * pose * Point3::origin();
            let reach = Vector3::new(1.0, 0.7, 0.0) * self.parts()[part].size.max() / 2.0;
            [centre - reach, centre + reach].map(|corner| lens.project(&corner))
        });
        Ok(drawn.around(&corners.collect::<Vec<_>>())?)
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
