//! The table's one or two cameras, and what each has to offer just now.

use serde::Deserialize;
use serde_json::{Value, json};
use tableref_vision::Camera;

use super::Source;
use crate::session::Sight;
use crate::words::Text;

/// Which of a table's cameras.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It follows the game, and the clock waits for it.
    #[default]
    Main,
    /// It may come and go, and adds its view to each claim.
    Second,
}

impl Role {
    pub(super) const ALL: [Self; 2] = [Self::Main, Self::Second];
}

#[derive(Default)]
pub(super) struct Feed {
    pub source: Source,
    pub mirrored: bool,
    /// Somebody has said that `mirrored` is right.
    pub is_mirroring_known: bool,
    pub sight: Sight,
    /// The table time of the latest frame.
    pub captured: f64,
    /// The calibration for the picture when it is flipped the other way.
    pub flipped_calibration: Option<Camera>,
    /// Why there is no picture.
    pub trouble: Option<Text>,
    pub too_dark: bool,
    pub recording_trouble: Option<Text>,
}

impl Feed {
    /// What the page is told.
    pub fn view(&self) -> Value {
        json!({
            "source": self.source.label(),
            "video": self.sight.is_video,
            "ended": self.sight.video_ended,
            "size": self.sight.picture.as_ref().map(|picture| picture.size()),
            "trouble": self.trouble,
            "dark": self.too_dark,
            "mirrored": self.mirrored,
            "calibrated": self.sight.calibration.is_some(),
            "recording_trouble": self.recording_trouble,
        })
    }
}
