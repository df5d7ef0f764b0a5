//! Chooses the spots to study, and the camera to study them with.

use std::sync::Arc;

use nalgebra::{Point2, Point3, Vector2};

use super::Study;
use crate::uggtect::fit::{Fit, refine_scene};
use crate::uggtect::intruders::hand_reaches;
use crate::uggtect::kit::Kit;
use crate::uggtect::locate::{Overview, Spot};
use crate::uggtect::outlook::Outlook;
use crate::uggtect::scope::{Framing, Scope};
use crate::uggtect::{Setup, viewpoint};
use crate::{Image, Result, Stages};

/// Height of a typical monument's middle, in shares of the kit's thickness.
const MIDDLE_HEIGHT: f64 = 2.0;
/// Parts' thicknesses that a typical monument reaches to each side of its middle.
const USUAL_REACH: f64 = 2.8;
/// Factor by which a camera found from the parts must fit better, to be believed over the one given.
const MOVED_CAMERA_GAIN: f32 = 1.06;
/// Factor by which a picture must fit better on its side than as it is.
const SIDEWAYS_GAIN: f32 = 1.15;
/// The network's agreement with the picture's way up, above which that is not questioned.
const UPRIGHT: f32 = 0.75;
/// Share of a monument's outline on edges above which its camera is surely right.
const TIGHT: f32 = 0.9;
const MAX_SPOTS: usize = 4;
/// Beside a monument, a spot with this many paints may be the other team's.
const RIVAL_STRENGTH: f64 = 2.2;
/// Parts' thicknesses within which a monument is the one at a given pixel.
const NEAR: f64 = 4.0;

impl Study {
    /// The likeliest monument in a photo, or `None` if no part is there.
    pub fn of(photo: &Image, kit: &Arc<Kit>, setup: &Setup, stages: &Stages) -> Result<Option<Self>> {
        Ok(Self::of_each(photo, kit, setup, stages)?.into_iter().next())
    }

    /// Each monument in a photo, the likeliest first. If none is convincing, that is the best there is.
    pub fn of_each(photo: &Image, kit: &Arc<Kit>, setup: &Setup, stages: &Stages) -> Result<Vec<Self>> {
        let (camera, overview) = (setup.camera_for(photo)?, Overview::of(photo)?);
        overview.show(stages);
        let mut studies = Vec::<Self>::new();
        for spot in chosen(overview.spots(kit), kit, setup.near) {
            if studies.iter().any(Self::is_monument) && (spot.strength < RIVAL_STRENGTH || setup.near.is_some()) {
                break;
            }
            if studies.iter().any(|study| spot.gap_to(study.scope.framing.bounds) == 0.0 && study.is_monument()) {
                continue;
            }
            let study = match camera.and_then(Outlook::given) {
                Some(outlook) => Self::with_table(photo, kit, &outlook, &spot, stages)?,
                None => {
                    let (lens, free) = viewpoint::guessed_lens(photo, camera.map(|camera| camera.lens));
                    let study = |up: Vector2<f64>| {
                        let framing = Framing::new(lens, spot.bounds, spot.pixels_per_mm, up);
                        viewpoint::study(photo, kit, &Scope::of(photo, kit, framing)?, free, stages)
                    };
                    if studies.is_empty() { Self::whichever_way_up(&overview, study)? } else { study(-Vector2::y())? }
                }
            };
            studies.extend(study.filter(|study| !study.best().pieces.is_empty()));
        }
        studies.sort_by(|a, b| b.is_monument().cmp(&a.is_monument()).then(b.merit().total_cmp(&a.merit())));
        studies.truncate(studies.iter().filter(|study| study.is_monument()).count().max(1));
        Ok(studies)
    }

    /// The study of the picture as it is, or turned if that fits clearly better.
    fn whichever_way_up(
        overview: &Overview,
        study: impl Fn(Vector2<f64>) -> Result<Option<Self>>,
    ) -> Result<Option<Self>> {
        let mut best = study(-Vector2::y())?;
        if best.as_ref().is_some_and(|study| !study.is_shaky()) && overview.segmentation.uprightness > UPRIGHT {
            return Ok(best);
        }
        let least = best.as_ref().map_or(0.0, |study| SIDEWAYS_GAIN * study.merit());
        for (rank, (turn, up)) in overview.ways_up().into_iter().enumerate() {
            let is_lost = best.as_ref().is_none_or(|study| !study.explains_most());
            // Few photos are upside down, so that is tried only if the network asks for it.
            if (rank == 0 && turn > 0) || (is_lost && turn % 2 == 1) {
                let least = least.max(best.as_ref().map_or(0.0, Self::merit));
                best = study(up)?.filter(|turned| turned.merit() > least).or(best);
            }
        }
        Ok(best)
    }

    fn is_monument(&self) -> bool {
        self.is_convincing() && self.has_a_stack()
    }

    /// For choosing between cameras and spots. A part that floats is as bad as one that is not found.
    pub fn merit(&self) -> f32 {
        let standing = f32::from(self.has_a_stack()) - f32::from(self.best().floats(self.fit()));
        (self.monument_score() + standing / 2.0) * viewpoint::likelihood(self.best())
    }

    fn with_table(
        photo: &Image,
        kit: &Arc<Kit>,
        outlook: &Outlook,
        spot: &Spot,
        stages: &Stages,
    ) -> Result<Option<Self>> {
        let Some(middle) = outlook.point_at(spot.pixel(), MIDDLE_HEIGHT * kit.thickness) else { return Ok(None) };
        let study = Self::within(photo, kit, outlook, spot.bounds, middle)?;
        study.finish(photo, stages)?.or_with_camera_moved(photo, stages).map(Some)
    }

    /// A first scene of what stands at a point of the table.
    pub fn at_seat(photo: &Image, kit: &Arc<Kit>, outlook: &Outlook, seat: Point3<f64>) -> Result<Self> {
        let middle = Point3::new(seat.x, seat.y, MIDDLE_HEIGHT * kit.thickness);
        let reach = Vector2::repeat(USUAL_REACH * kit.thickness * outlook.pixels_per_mm(&middle));
        Self::within(photo, kit, outlook, [outlook.pixel(&middle) - reach, outlook.pixel(&middle) + reach], middle)
    }

    /// A first scene of what shows between two pixels.
    pub fn within(
        photo: &Image,
        kit: &Arc<Kit>,
        outlook: &Outlook,
        bounds: [Point2<f64>; 2],
        middle: Point3<f64>,
    ) -> Result<Self> {
        let (pixels_per_mm, up) = (outlook.pixels_per_mm(&middle), outlook.up_at(&middle));
        let scope = Scope::of(photo, kit, Framing::new(outlook.lens, bounds, pixels_per_mm, up))?;
        Ok(Self::begin(&scope, kit, outlook, middle))
    }

    /// The same study with its camera set free, if that was given and the monument does not fit it tightly.
    pub fn loosened(&self) -> Option<Self> {
        let is_tight = self.mean_outline() > TIGHT && !self.is_shaky();
        let free = self.outlook(self.best()).loosened().free.filter(|_| self.free.is_none() && !is_tight)?;
        Some(Self { free: Some(free), ..self.resized(&self.kit, self.best()) })
    }

    /// A camera that was knocked, or calibrated on a sheet of the wrong size, makes everything fit badly. If so, this
    /// finds it again from the parts.
    pub fn or_with_camera_moved(self, photo: &Image, stages: &Stages) -> Result<Self> {
        let (best, outlook) = (self.best(), self.outlook(self.best()).loosened());
        let Some(free) = outlook.free.filter(|_| !hand_reaches(self.fit(), best)) else { return Ok(self) };
        let loose = Fit { free_camera: Some(free.scaled(self.scope.window.scale)), ..self.fit() };
        let refined = refine_scene(loose, best.camera, best.pieces.clone());
        if !self.is_shaky() && refined.score < MOVED_CAMERA_GAIN * best.score {
            return Ok(self);
        }
        let mut shifted = Self::begin(&self.scope, &self.kit, &outlook, self.expected);
        shifted.readings.extend(vec![refined]);
        shifted.search();
        let gain = |found: &Self| {
            if best.floats(self.fit()) && !found.best().floats(found.fit()) { 1.0 } else { MOVED_CAMERA_GAIN }
        };
        let is_better = |found: &Self| found.is_convincing() && found.best().score > gain(found) * best.score;
        if !shifted.is_shaky() {
            return Ok(if is_better(&shifted) { shifted } else { self });
        }
        let mut chosen = if is_better(&shifted) { shifted } else { self };
        let least = MOVED_CAMERA_GAIN.powi(3) * chosen.merit();
        if let Some(found) = viewpoint::study(photo, &chosen.kit, &chosen.scope, free, stages)?
            && found.is_convincing()
            && found.merit() > least
        {
            chosen = found;
        }
        Ok(chosen)
    }
}

/// The spots to study in turn: the likeliest, or those at a given pixel.
pub fn chosen(mut spots: Vec<Spot>, kit: &Kit, near: Option<Point2<f64>>) -> Vec<Spot> {
    if let Some(pixel) = near {
        let distance = |spot: &Spot| spot.gap_to([pixel; 2]) / (kit.thickness * spot.pixels_per_mm);
        spots.retain(|spot| distance(spot) < NEAR);
        // A spare part may lie a little nearer than the monument.
        spots.sort_by(|a, b| (distance(a) - a.strength).total_cmp(&(distance(b) - b.strength)));
    }
    spots.truncate(MAX_SPOTS);
    spots
}
