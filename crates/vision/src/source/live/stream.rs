//! A phone's or a network camera's stream.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ffmpeg_next::{Dictionary, Error, format};

use super::frame::Frame;
use super::reader::{Connect, Feed};
use super::{CameraTrouble, StreamAddress};
use crate::source::ffmpeg::{self, Decoder};

/// To connect, and to wait for a first key frame.
const MAX_START: Duration = Duration::from_secs(8);
const MAX_SILENCE: Duration = Duration::from_secs(3);
const OPTIONS: [(&str, &str); 3] = [
    // UDP loses packets on a home's Wi-Fi.
    ("rtsp_flags", "prefer_tcp"),
    // What is read to learn about the stream comes late afterwards, and only its codec is needed. Microseconds.
    ("analyzeduration", "500000"),
    ("fpsprobesize", "0"),
];

/// `None` for what is no stream's address.
pub struct Stream(pub Option<StreamAddress>);

/// When FFmpeg is to give up waiting.
#[derive(Clone)]
struct Deadline(Arc<Mutex<Instant>>);

impl Deadline {
    fn set(&self, from_now: Duration) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now() + from_now;
    }

    fn has_passed(&self) -> bool {
        Instant::now() > *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connect for Stream {
    fn connect(&self, _: &CameraTrouble) -> Result<Box<dyn Feed>, CameraTrouble> {
        let address = self.0.as_ref().filter(|address| !address.expose().contains('\0'));
        let address = address.ok_or(CameraTrouble::NoStream)?;
        ffmpeg::init();
        let deadline = Deadline(Arc::new(Mutex::new(Instant::now() + MAX_START)));
        let watched = deadline.clone();
        let options: Dictionary = OPTIONS.iter().collect();
        let decoder =
            format::input_with_interrupt_and_dictionary(address.expose(), move || watched.has_passed(), options)
                .and_then(|input| Decoder::new(input, true))
                .map_err(|error| match error {
                    Error::HttpUnauthorized | Error::HttpForbidden => CameraTrouble::LoginRefused,
                    _ => CameraTrouble::NoStream,
                })?;
        Ok(Box::new(StreamFeed { decoder, deadline, size: None }))
    }
}

struct StreamFeed {
    decoder: Decoder,
    deadline: Deadline,
    /// Kept while the sender changes only its resolution, so that boards stay at their pixels.
    size: Option<[usize; 2]>,
}

impl Feed for StreamFeed {
    fn read(&mut self, frame: &mut Frame) -> Result<bool, CameraTrouble> {
        self.deadline.set(if self.size.is_some() { MAX_SILENCE } else { MAX_START });
        let decoded = self.decoder.next_frame().ok_or(CameraTrouble::NoStream)?;
        let size =
            self.size.filter(|&size| decoded.size_within(size) == size).unwrap_or_else(|| decoded.display_size());
        self.size = Some(size);
        frame.fill_decoded(decoded, size);
        Ok(!self.decoder.take_damage())
    }
}
