//! Ugg-Tect: colour evidence, and the 3D pose of every part. docs/seeing-monuments.md has the method.

mod assess;
mod better_view;
mod evidence;
mod fit;
mod hand;
mod judge;
mod kit;
mod locate;
mod loose;
mod measure;
mod monument;
mod obstacle;
mod outlook;
mod paint;
mod picture;
mod print;
mod rivals;
mod segmentation;
mod sight;
mod sites;
mod slab_side;
mod stage_pictures;
mod study;
mod teach;
mod viewpoint;
mod watch;
mod window;

use nalgebra::Point2;
use tableref_referee::uggtect::{Part, Tolerance};

pub use judge::{Judgement, judge, judge_views};
pub use measure::{Measured, measure_parts};
pub use monument::{FoundPart, Monument};
pub use print::{find_card, straighten};
pub use segmentation::{CHANNELS, Class, EDGE_CHANNELS, EDGE_RANGE, UP_CHANNELS, blank_network, network_input};
pub use sites::likely_sites;
pub use teach::{Taught, teach_card};
pub use watch::{Seen, Sighting, Watcher};

use crate::{Camera, Error, Image, Result, Stages};

/// What is known before a photo is looked at.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// Whatever of the lens and the table is not given here is found from the parts themselves.
    pub camera: Option<Camera>,
    /// The pixel at which the monument stands, where the photo may show several.
    pub near: Option<Point2<f64>>,
    /// How far a part may stray.
    pub tolerance: Tolerance,
}

impl Setup {
    fn camera_for(&self, photo: &Image) -> Result<Option<Camera>> {
        let other_shape =
            || Error::Processing("the camera was calibrated on pictures of another shape. Calibrate it again".into());
        self.camera.map(|camera| camera.scaled_to(photo.size()).ok_or_else(other_shape)).transpose()
    }
}

/// Finds the monument among spare parts and clutter, with no card, or gives `None` if no part is in view.
pub fn scan(photo: &Image, parts: &[Part], setup: &Setup, stages: &Stages) -> Result<Option<Monument>> {
    let kit = kit::Kit::new(parts);
    Ok(study::Study::of(photo, &kit, setup, stages)?.map(|study| Monument::of(&study, study.best())))
}
