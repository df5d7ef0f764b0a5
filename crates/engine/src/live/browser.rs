//! A browser as the camera. It sends one frame at a time, so a slow network drops frames and builds no queue.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;
use tableref_vision::Image;
use tableref_vision::source::{CameraTrouble, FrameSource};

use super::table::lock;
use super::{Source, Table};
use crate::words::{Objection, Text, Worded};

/// Seconds. No call is made from a frame that took longer to arrive.
const MAX_AGE: f64 = 1.5;
/// Seconds between two frames, for at most 20 a second.
const MIN_PERIOD: f64 = 0.05;
/// With no frame for this long, the camera counts as away, and another browser may take its place.
const PATIENCE: Duration = Duration::from_secs(2);

/// Holds one frame. A newer one takes its place.
#[derive(Default)]
pub(super) struct Inlet {
    mailbox: Mutex<Mailbox>,
    delivered: Condvar,
}

#[derive(Default)]
struct Mailbox {
    /// With the table time of its capture.
    frame: Option<(f64, Image)>,
    /// Whose frame was last let in, and when that was captured.
    latest: Option<(String, f64)>,
}

impl Mailbox {
    /// Whether a frame is worth decoding. One that is not, is dropped.
    fn admit(&mut self, sender: &str, captured: f64, now: f64) -> Result<bool, Objection> {
        let (holder, latest) = self.latest.clone().unwrap_or((sender.into(), f64::MIN));
        if holder != sender && now < latest + PATIENCE.as_secs_f64() {
            return Err(Objection::OtherPhone);
        }
        let is_fresh = (now - MAX_AGE..=now).contains(&captured) && captured >= latest + MIN_PERIOD;
        if is_fresh {
            self.latest = Some((sender.into(), captured));
        }
        Ok(is_fresh)
    }
}

/// The answer to a frame.
#[derive(Serialize)]
pub struct Receipt {
    /// The table's time, from which the browser counts the time of its next capture.
    time: f64,
    /// What the referee makes of the picture.
    advice: Option<Text>,
}

impl Table {
    /// Takes a frame that a browser captured at a table time. The first has none, and only fetches the time.
    pub fn receive_frame(
        &self,
        sender: &str,
        captured: Option<f64>,
        decode: impl FnOnce() -> Result<Image>,
    ) -> Result<Receipt> {
        ensure!(self.camera().source == Source::Browser, Objection::PhoneNotChosen);
        let now = self.camera().clock.read();
        if let Some(captured) = captured
            && lock(&self.inlet.mailbox).admit(sender, captured, now)?
        {
            let frame = Some((captured, decode()?));
            lock(&self.inlet.mailbox).frame = frame;
            self.inlet.delivered.notify_one();
        }
        let framing = self.ask(|play| play.framing())?.flatten();
        let mut state = self.camera();
        Ok(Receipt { advice: state.too_dark.then(|| Objection::TooDark.words()).or(framing), time: state.clock.read() })
    }
}

/// The frames that have come in, with their table times.
pub(super) struct BrowserFrames<'a> {
    table: &'a Table,
    picture: Image,
}

impl<'a> BrowserFrames<'a> {
    pub fn of(table: &'a Table) -> Self {
        Self { table, picture: Image::default() }
    }
}

impl FrameSource for BrowserFrames<'_> {
    fn advance(&mut self) -> tableref_vision::Result<Option<f64>> {
        let Inlet { mailbox, delivered } = &self.table.inlet;
        let waited = delivered.wait_timeout_while(lock(mailbox), PATIENCE, |mailbox| mailbox.frame.is_none());
        let frame = waited.unwrap_or_else(PoisonError::into_inner).0.frame.take();
        let oldest = self.table.camera().clock.read() - PATIENCE.as_secs_f64();
        let (captured, picture) = frame.filter(|(captured, _)| *captured > oldest).ok_or(CameraTrouble::PhoneAway)?;
        self.picture = picture;
        Ok(Some(captured))
    }

    fn picture(&mut self) -> tableref_vision::Result<&Image> {
        Ok(&self.picture)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_count_in_the_order_of_capture_from_one_browser_at_a_time() {
        let mut mailbox = Mailbox::default();
        for (sender, captured, now, outcome, why) in [
            ("a", 10.0, 12.0, Ok(false), "too old"),
            ("a", 13.0, 12.0, Ok(false), "from the future"),
            ("a", f64::NAN, 12.0, Ok(false), "from no time"),
            ("a", 11.9, 12.0, Ok(true), "fresh"),
            ("a", 11.8, 12.1, Ok(false), "overtaken"),
            ("a", 11.91, 12.1, Ok(false), "too soon"),
            ("b", 12.1, 12.2, Err(Objection::OtherPhone), "a second phone"),
            ("b", 14.1, 14.2, Ok(true), "the first has gone"),
        ] {
            assert_eq!(mailbox.admit(sender, captured, now), outcome, "{why}");
        }
    }
}
