//! Where pictures come from: photos, video files and webcams.

mod capture;
mod live;
mod photo;
mod recorder;
mod video;

pub use capture::silence_decoders;
pub use live::{CameraTrouble, Device, LiveCamera, list_cameras};
pub use photo::{Photo, decode_photo, read_photo};
pub use recorder::Recorder;
pub use video::Video;

use crate::{Image, Result};

/// Frames in order of time. Moving on is cheap and converting is not, so the two are separate steps.
pub trait FrameSource {
    /// Moves to the next frame and gives its time in seconds, or `None` at the end.
    fn advance(&mut self) -> Result<Option<f64>>;

    /// The current frame. Its memory is used again for the next one.
    fn picture(&mut self) -> Result<&Image>;
}
