//! Chooses the spot to study, and the camera to study it with.

use nalgebra::{Isometry3, Point2, Rotation2, UnitQuaternion};

use super::{MIDDLE_HEIGHT, Study};
use crate::uggtect::fit::{Anchor, Piece, stand};
use crate::uggtect::hand::Hands;
use crate::uggtect::kit::Kit;
use crate::uggtect::locate::Overview;
use crate::uggtect::outlook::Outlook;
use crate::uggtect::{Setup, viewpoint};
use crate::{Image, Result, Stages};

/// Factor by which a camera found from the parts must fit better, to be believed over the one given.
const MOVED_CAMERA_GAIN: f32 = 1.25;

impl<'a> Study<'a> {
    /// Finds the monument in a photo and fits it, or gives `None` if no part is there.
    pub fn of(photo: &Image, kit: &'a Kit, setup: &Setup, stages: &Stages) -> Result<Option<Self>> {
        let camera = setup.camera_for(photo)?;
        let study = match camera.and_then(Outlook::given) {
            Some(outlook) => Self::with_table(photo, kit, &outlook, setup.near, stages)?
                .map(|study| study.or_with_camera_moved(photo, setup.near, stages))
                .transpose()?,
            None => viewpoint::study(photo, kit, camera.map(|camera| camera.lens), setup.near, stages)?,
        };
        Ok(study.filter(|study| !study.best().pieces.is_empty()))
    }

    fn with_table(
        photo: &Image,
        kit: &'a Kit,
        outlook: &Outlook,
        near: Option<Point2<f64>>,
        stages: &Stages,
    ) -> Result<Option<Self>> {
        if let Some(seat) = near {
            let Some(seat) = outlook.point_at(seat, 0.0) else { return Ok(None) };
            return Self::at_seat(photo, kit, outlook, seat)?.finish(photo, stages).map(Some);
        }
        let middle_at = |pixel: Point2<f64>| outlook.point_at(pixel, MIDDLE_HEIGHT * kit.thickness);
        let spots =
            Overview::of(photo, kit)?.spots(kit, |pixel| middle_at(pixel).map(|point| outlook.pixels_per_mm(&point)));
        let mut best: Option<Self> = None;
        for middle in spots.iter().filter_map(|spot| middle_at(spot.pixel)) {
            let study = Self::begin(photo, kit, outlook, middle)?.finish(photo, stages)?;
            let is_enough = study.is_convincing();
            best = best.filter(|best| best.monument_score() >= study.monument_score()).or(Some(study));
            if is_enough {
                break;
            }
        }
        Ok(best)
    }

    /// A knocked camera makes everything fit badly. If so, this finds it again from the parts.
    pub fn or_with_camera_moved(mut self, photo: &Image, near: Option<Point2<f64>>, stages: &Stages) -> Result<Self> {
        let (fit, best) = (self.fit(), self.readings.best());
        if !self.is_shaky() || Hands::beside(fit, best).reach(fit, best) {
            return Ok(self);
        }
        let lens = self.free.is_none_or(|free| free.focal_is_known).then_some(self.window.lens);
        let is_better = |found: &Self, own: &Self| {
            found.is_convincing() && found.monument_score() > MOVED_CAMERA_GAIN * own.monument_score()
        };
        let Some(found) =
            viewpoint::study(photo, self.kit, lens, near, stages)?.filter(|found| is_better(found, &self))
        else {
            return Ok(self);
        };
        // The camera may be right and the search at fault, so it gets a chance at what was found.
        let (theirs, ours) = (found.best(), best.camera);
        let turn = Rotation2::rotation_between(&theirs.camera.forward(), &ours.forward()).angle();
        let seen_here = |piece: &Piece| {
            let centre = ours.camera_from_table.inverse() * theirs.camera.camera_from_table * piece.centre();
            Piece {
                pose: Isometry3::from_parts(
                    centre.into(),
                    UnitQuaternion::from_euler_angles(0.0, 0.0, turn) * piece.pose.rotation,
                ),
                ..*piece
            }
        };
        let pieces: Vec<_> = theirs.pieces.iter().map(seen_here).collect();
        let anchors: Vec<_> = pieces.iter().map(|&piece| Anchor::at(fit, &ours, piece)).collect();
        let scenes = stand(fit, &ours, &anchors.iter().collect::<Vec<_>>(), 0.0, 2);
        self.also_try(scenes, pieces);
        Ok(if is_better(&found, &self) { found } else { self })
    }
}
