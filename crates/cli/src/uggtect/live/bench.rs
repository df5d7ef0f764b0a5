//! Judging for a live game. It is slow, so it works on shared copies and never holds the table.

use std::sync::Arc;

use anyhow::Result;
use tableref_referee::uggtect::{Card, Flaw, Part, Tolerance, compare};
use tableref_vision::uggtect::{self, Judgement, judge_views, scan};
use tableref_vision::{Camera, Image, Stages};

use super::record::{Answer, Finding, Side};
use crate::live::Spot;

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
        let mut picture = Image::clone(&views[judgement.photo].picture);
        if let Some(monument) = &judgement.monument {
            monument.draw(&mut picture, &self.parts, &judgement.flaws)?;
        }
        Ok(Ruling { verdict: judgement.verdict.into(), finding: self.finding(&judgement, &views[0]), picture })
    }

    fn finding(&self, judgement: &Judgement, first: &View) -> Finding {
        let side = if first.seen.is_some() { self.workers } else { Side::Near };
        let forward = side.forward(judgement.forward());
        let texts = judgement.flaws.iter().map(|flaw| flaw.text(&self.parts, forward)).chain(judgement.reason.clone());
        let orders = |flaw: &Flaw| flaw.orders(&self.parts, forward);
        Finding {
            seen: first.seen,
            near: first.near,
            texts: texts.collect(),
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
