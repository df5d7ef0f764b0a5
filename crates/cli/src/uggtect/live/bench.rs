//! Judging for a live game. It is slow, so it works on shared copies and never holds the table.

use std::sync::Arc;

use anyhow::Result;
use nalgebra::{Point3, Vector3};
use tableref_referee::uggtect::{Card, Flaw, Part, Placement, Tolerance, compare};
use tableref_vision::uggtect::{self, Judgement, Monument, judge_views, scan};
use tableref_vision::{Camera, Image, Stages};

use super::record::{Answer, Finding, Side};
use crate::live::Spot;

/// Degrees at which the camera should look down.
const GOOD_ANGLES: [f64; 2] = [25.0, 65.0];
/// Pixels across a part's thickness below which its place cannot be told well enough.
const FEWEST_PIXELS: f64 = 14.0;

/// What does not change during a game.
pub struct Bench {
    pub parts: Vec<Part>,
    pub cards: Vec<Card>,
    pub tolerance: Tolerance,
    pub workers: Side,
}

/// One picture of a monument.
#[derive(Clone)]
pub struct View {
    pub picture: Arc<Image>,
    /// The rest is known only of the table camera's frames.
    pub camera: Option<Camera>,
    pub near: Option<Spot>,
    pub seen: Option<f64>,
}

impl View {
    pub fn of_photo(photo: Image) -> Self {
        Self { picture: Arc::new(photo), camera: None, near: None, seen: None }
    }
}

pub struct Ruling {
    pub verdict: Answer,
    pub finding: Finding,
    /// With the parts and the flaws drawn on it.
    pub picture: Image,
}

impl Bench {
    pub fn card(&self, name: &str) -> Option<&Card> {
        self.cards.iter().find(|card| card.name == name)
    }

    fn setup(&self, view: &View) -> uggtect::Setup {
        let mut setup = uggtect::Setup::default();
        (setup.camera, setup.tolerance) = (view.camera, self.tolerance);
        setup.near = view.near.map(|spot| spot.pixel(view.picture.size()));
        setup
    }

    /// `views` is not empty. The table camera's comes first, since the workers' side is known from it.
    pub fn judge(&self, views: &[View], card: &Card) -> Result<Ruling> {
        let with_setups: Vec<_> = views.iter().map(|view| (view.picture.as_ref(), self.setup(view))).collect();
        let judgement = judge_views(&with_setups, &self.parts, card, &Stages::default())?;
        let photo = views[judgement.photo].picture.as_ref();
        let picture = match &judgement.monument {
            Some(monument) => self.close_up(photo, monument, &judgement.flaws)?,
            None => photo.clone(),
        };
        Ok(Ruling { verdict: judgement.verdict.into(), finding: self.finding(&judgement, &views[0]), picture })
    }

    /// The monument and its surroundings, with the parts and the flaws drawn on it.
    pub fn close_up(&self, photo: &Image, monument: &Monument, flaws: &[Flaw]) -> Result<Image> {
        let mut drawn = photo.clone();
        monument.draw(&mut drawn, &self.parts, flaws)?;
        let Camera { lens, camera_from_table } = monument.camera;
        let corners = monument.parts.iter().flat_map(|found| {
            let Placement { part, pose } = found.placement;
            let centre = camera_from_table.unwrap_or_default() * pose * Point3::origin();
            let reach = Vector3::new(1.0, 0.7, 0.0) * self.parts[part].size.max() / 2.0;
            [centre - reach, centre + reach].map(|corner| lens.project(&corner))
        });
        Ok(drawn.around(&corners.collect::<Vec<_>>())?)
    }

    /// What to mend about the view of a building site, or else of the picture's middle.
    pub fn advice(&self, camera: &Camera, site: Option<Spot>) -> Option<&'static str> {
        let table_from_camera = camera.camera_from_table?.inverse();
        let pixel = site.map_or(camera.lens.centre, |site| site.pixel(camera.lens.size));
        let descent = -(table_from_camera * camera.lens.ray(&pixel).normalize()).z;
        let (angle, distance) = (descent.asin().to_degrees(), table_from_camera.translation.z / descent);
        let thickness = self.parts.iter().map(|part| part.size.min()).fold(0.0, f64::max);
        match () {
            () if angle < GOOD_ANGLES[0] => Some("The camera is too low, so parts hide each other. Raise it."),
            () if angle > GOOD_ANGLES[1] => Some("The camera is too steep to see heights. Lower it."),
            () if camera.lens.focal.x * thickness / distance < FEWEST_PIXELS => {
                Some("The camera is too far. Bring it nearer.")
            }
            () => None,
        }
    }

    fn finding(&self, judgement: &Judgement, first: &View) -> Finding {
        let side = if first.seen.is_some() { self.workers } else { Side::Near };
        let forward = side.forward(judgement.forward());
        let texts = judgement.flaws.iter().map(|flaw| flaw.text(&self.parts, forward)).chain(judgement.reason.clone());
        // With no calibration, a verdict is the first that is known of where the camera stands.
        let doubted = judgement.monument.as_ref().filter(|_| judgement.reason.is_some() && first.seen.is_some());
        let advice = doubted.and_then(|monument| self.advice(&monument.camera, first.near));
        let orders = |flaw: &Flaw| flaw.orders(&self.parts, forward);
        Finding {
            seen: first.seen,
            near: first.near,
            texts: texts.chain(advice.map(String::from)).collect(),
            orders: judgement.flaws.iter().flat_map(orders).map(|order| order.to_string()).collect(),
        }
    }

    /// The names of the cards, the one most like the monument first.
    pub fn nearest_cards(&self, view: &View) -> Result<Vec<String>> {
        let monument = scan(&view.picture, &self.parts, &self.setup(view), &Stages::default())?;
        let Some(found) = monument.map(|monument| monument.placements()) else { return Ok(Vec::new()) };
        let mut cards: Vec<&Card> = self.cards.iter().collect();
        cards.sort_by_cached_key(|card| {
            let comparison = compare(&self.parts, card, &found, &self.tolerance);
            let blamed: usize = comparison.flaws.iter().map(|flaw| flaw.parts.len().max(1)).sum();
            (blamed, comparison.borderline.len())
        });
        Ok(cards.into_iter().map(|card| card.name.clone()).collect())
    }
}
