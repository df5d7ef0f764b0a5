//! Where pictures come from: photos, video files and webcams.

mod ffmpeg;
mod live;
mod orientation;
mod photo;
mod recorder;
mod video;

pub use live::{CameraTrouble, Device, LiveCamera, StreamAddress, list_cameras, without_secrets};
pub use photo::{Photo, decode_photo, read_photo};
pub use recorder::Recorder;
pub use video::{Still, Video, VideoFault, is_picture, is_video};

use crate::{Image, Result};

/// Stops OpenCV from printing its own complaints, which this crate's errors put plainly.
pub fn silence_decoders() {
    opencv::core::set_log_level(opencv::core::LogLevel::LOG_LEVEL_SILENT).ok();
}

/// Frames in order of time. Moving on is cheap and converting is not, so the two are separate steps.
pub trait FrameSource {
    /// Moves to the next frame and gives its time in seconds, or `None` at the end.
    fn advance(&mut self) -> Result<Option<f64>>;

    /// The current frame. Its memory is used again for the next one.
    fn picture(&mut self) -> Result<&Image>;
}
