//! What files, streams and recordings share of FFmpeg.

mod convert;
mod decoder;

use std::sync::Once;

pub use convert::{Converter, DecodedFrame, Scaler};
pub use decoder::Decoder;

/// Call before any other use of FFmpeg. Its own log stays off, since that would print a stream's password.
pub fn init() {
    static INIT: Once = Once::new();
    INIT.call_once(|| {
        ffmpeg_next::init().expect("this only fills a table of messages");
        ffmpeg_next::log::set_level(ffmpeg_next::log::Level::Quiet);
        ffmpeg_next::format::network::init();
    });
}

impl From<ffmpeg_next::Error> for crate::Error {
    fn from(error: ffmpeg_next::Error) -> Self {
        Self::Processing(error.to_string())
    }
}
