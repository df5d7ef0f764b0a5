//! Printed project cards. The large picture on one is one more view of a monument.

mod outline;
mod points;
mod straighten;

use std::sync::Arc;

use nalgebra::{Point2, Vector2};

pub use outline::find_card;
pub use points::read_points;
pub use straighten::straighten;

use super::fit::FreeCamera;
use super::kit::Kit;
use super::locate::{Overview, Spot};
use super::scope::{Framing, Scope};
use super::study::Study;
use super::{Monument, viewpoint};
use crate::{Image, Lens, Result, Stages};

/// Pixels along the shorter side of a straightened card.
const CARD_PIXELS: usize = 560;
/// Parts' thicknesses from which a drawing is first taken to be seen: between a photo and parallel projection.
const USUAL_DISTANCE: f64 = 45.0;
/// The likeliest ways up that are tried: for the likeliest outline of a card, and for any other.
const MAX_TURNS: [usize; 2] = [4, 2];
/// Share of its merit that a reading keeps if another way up was likelier.
const LESS_LIKELY: f32 = 0.75;
/// Share of a drawing's outline that lies on edges when it is read the right way up.
const TIGHT: f32 = 0.84;

/// A card's drawing, and the scenes that explain it.
pub struct Print {
    /// The card, straightened and upright.
    pub picture: Image,
    pub study: Study,
}

impl Print {
    /// The best reading of the drawing.
    pub fn monument(&self) -> Monument {
        Monument::of(&self.study, self.study.best())
    }

    /// `None` if the photo shows no drawing of parts.
    pub fn read(photo: &Image, kit: &Arc<Kit>, stages: &Stages) -> Result<Option<Self>> {
        let _stage = tracing::debug_span!("read print").entered();
        let [right, bottom] = photo.size().map(|side| side as f64 - 1.0);
        // A scan, or a photo that was cropped, is all card.
        let whole = [[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom]].map(Point2::from);
        let mut best: Option<(f32, Self)> = None;
        for (index, corners) in find_card(photo)?.into_iter().chain([whole]).enumerate() {
            let Some(card) = straighten(photo, corners, CARD_PIXELS)? else { continue };
            for ((turn, _), rank) in Overview::of(&card)?.ways_up().into_iter().take(MAX_TURNS[index.min(1)]).zip(0..) {
                let corners = [0, 1, 2, 3].map(|corner| corners[(corner + turn) % 4]);
                let Some(picture) = straighten(photo, corners, CARD_PIXELS)? else { break };
                stages.show("card", || Ok(picture.clone()));
                let Some(study) = study(&picture, kit, stages)? else { break };
                let merit = study.merit() * LESS_LIKELY.powi(rank.min(1));
                best = best.filter(|best| best.0 >= merit).or(Some((merit, Self { picture, study })));
                if best.as_ref().is_some_and(|(_, best)| is_upright(&best.study)) {
                    break;
                }
            }
            if best.as_ref().is_some_and(|(_, best)| best.study.is_convincing()) {
                break;
            }
        }
        Ok(best.map(|best| best.1))
    }
}

/// A drawing that is turned can still be fitted, but loosely, or with parts that would fall.
fn is_upright(study: &Study) -> bool {
    study.is_convincing() && study.is_steady() && study.mean_outline() > TIGHT
}

fn study(card: &Image, kit: &Arc<Kit>, stages: &Stages) -> Result<Option<Study>> {
    let overview = Overview::of(card)?;
    overview.show(stages);
    // The view from above is smaller.
    let size = |spot: &Spot| spot.strength * spot.areas.iter().sum::<f64>();
    let Some(spot) = overview.spots(kit).into_iter().max_by(|a, b| size(a).total_cmp(&size(b))) else {
        return Ok(None);
    };
    let usual_focal = USUAL_DISTANCE * kit.thickness * spot.pixels_per_mm;
    let lens = Lens { centre: spot.pixel(), ..Lens::ideal(card.size(), usual_focal) };
    let framing = Framing::new(lens, spot.bounds, spot.pixels_per_mm, -Vector2::y());
    let free = FreeCamera { usual_focal, focal_is_known: false };
    let study = viewpoint::study(card, kit, &Scope::of(card, kit, framing)?, free, stages)?;
    Ok(study.filter(|study| !study.best().pieces.is_empty()))
}
