//! Ugg-Tect: what each pixel shows, and the 3D pose of every part. docs/seeing-monuments.md has the method.

mod accusation;
mod against_print;
mod better_view;
mod evidence;
mod film;
mod fit;
mod hearing;
mod intruders;
mod judge;
mod kit;
mod locate;
mod monument;
mod motion;
mod obstacle;
mod outlook;
mod paint;
mod panel;
mod picture;
mod print;
mod rivals;
mod scope;
mod segmentation;
mod shown;
mod sight;
mod sites;
mod sizes;
mod slab_side;
mod stage_pictures;
mod study;
mod teach;
mod trace;
mod viewpoint;
mod watch;
mod window;

use std::sync::Arc;

use nalgebra::Point2;
use tableref_referee::uggtect::{Part, Tolerance};

pub use film::Reel;
pub use judge::{Judgement, Plan, Shot, judge, judge_views};
pub use monument::{FoundPart, Monument};
pub use print::{find_card, read_points, straighten};
pub use segmentation::{CHANNELS, Class, EDGE_CHANNELS, EDGE_RANGE, UP_CHANNELS, blank_network, network_input};
pub use shown::{CardWatcher, Face, ShownCard, monument_beside};
pub use sites::likely_sites;
pub use sizes::{Learnt, Measured, measure_parts};
pub use teach::{Taught, teach_card, teach_print};
pub use watch::{Seen, Sighting, Watcher};

use crate::{Camera, Error, Image, Result, Stages};

/// The most parts in a set that the camera can judge. The search's time grows with the cube of their number.
pub const MAX_PARTS: usize = 24;

/// The parts that a monument is built of.
#[derive(Clone, Copy, Debug)]
pub struct Set<'a> {
    /// Each of them.
    pub parts: &'a [Part],
    /// Otherwise, their sizes are only a first guess, and are fitted too.
    pub is_measured: bool,
}

impl<'a> Set<'a> {
    /// Parts whose sizes are known.
    pub fn measured(parts: &'a [Part]) -> Self {
        Self { parts, is_measured: true }
    }

    fn kit(&self) -> Result<Arc<kit::Kit>> {
        let count = self.parts.len();
        if count > MAX_PARTS {
            return Err(Error::Processing(format!(
                "the camera can judge a set of up to {MAX_PARTS} parts, and this has {count}. List only those in use"
            )));
        }
        Ok(Arc::new(kit::Kit::new(self.parts)))
    }
}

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
    let kit = Set::measured(parts).kit()?;
    Ok(study::Study::of(photo, &kit, setup, stages)?.map(|study| Monument::of(&study, study.best())))
}
