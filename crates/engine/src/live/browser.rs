//! A browser as the camera. It sends one frame at a time, so a slow network drops frames and builds no queue.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tableref_vision::Image;
use tableref_vision::source::{CameraTrouble, FrameSource};

use super::table::lock;
use super::{Role, Source, Table};
use crate::words::{Objection, Text, Worded};

/// Seconds. No call is made from a frame that took longer to arrive.
const MAX_AGE: f64 = 1.5;
/// Seconds between two frames, for at most 20 a second.
const MIN_PERIOD: f64 = 0.05;
/// With no frame for this long, the camera counts as away, and another browser may take its place.
const PATIENCE: Duration = Duration::from_secs(2);

/// Holds one frame for each camera. A newer one takes its place.
#[derive(Default)]
pub(super) struct Inlet {
    mailboxes: Mutex<Mailboxes>,
    delivered: Condvar,
}

impl Inlet {
    /// Lets the next browser that comes have a role.
    pub fn vacate(&self, role: Role) {
        *lock(&self.mailboxes).of(role) = Mailbox::default();
    }
}

#[derive(Default)]
struct Mailbox {
    /// With the table time of its capture.
    frame: Option<(f64, Image)>,
    /// Whose frames are let in.
    sender: Option<String>,
    /// When the last was captured, or else when the sender came.
    latest: f64,
}

impl Mailbox {
    /// Whether a frame is worth decoding. One that is not, is dropped.
    fn admit(&mut self, captured: f64, now: f64) -> bool {
        let is_fresh = (now - MAX_AGE..=now).contains(&captured) && captured >= self.latest + MIN_PERIOD;
        if is_fresh {
            self.latest = captured;
        }
        is_fresh
    }
}

#[derive(Default)]
struct Mailboxes([Mailbox; Role::ALL.len()]);

impl Mailboxes {
    fn of(&mut self, role: Role) -> &mut Mailbox {
        &mut self.0[role as usize]
    }

    /// Which of the `open` roles a browser has: its own, or else a vacant one, or else one whose browser has gone.
    fn assign(&mut self, sender: &str, open: &[Role], now: f64) -> Result<Role, Objection> {
        let mailbox = |role: &Role| &self.0[*role as usize];
        let own = Role::ALL.into_iter().find(|role| mailbox(role).sender.as_deref() == Some(sender));
        if let Some(role) = own.filter(|role| open.contains(role)) {
            return Ok(role);
        }
        let vacant = open.iter().find(|role| mailbox(role).sender.is_none());
        let left = open.iter().find(|role| own.is_none() && now >= mailbox(role).latest + PATIENCE.as_secs_f64());
        let refusal = if open.is_empty() { Objection::PhoneNotChosen } else { Objection::OtherPhone };
        let role = *vacant.or(left).ok_or(refusal)?;
        if let Some(own) = own {
            self.of(own).sender = None;
        }
        *self.of(role) = Mailbox { frame: None, sender: Some(sender.into()), latest: now - MIN_PERIOD };
        Ok(role)
    }
}

/// The answer to a frame.
#[derive(Serialize)]
pub struct Receipt {
    /// The table's time, from which the browser counts the time of its next capture.
    time: f64,
    /// What the referee makes of the picture.
    advice: Option<Text>,
    is_second: bool,
}

impl Table {
    /// Takes a frame that a browser captured at a table time. The first has none, and only fetches the time.
    pub fn receive_frame(
        &self,
        sender: &str,
        captured: Option<f64>,
        decode: impl FnOnce() -> Result<Image>,
    ) -> Result<Receipt> {
        let (open, now) = {
            let mut state = self.camera();
            let open = Role::ALL.into_iter().filter(|&role| state.feed_of(role, &Source::Browser).is_some());
            (open.collect::<Vec<_>>(), state.clock.read())
        };
        let role = lock(&self.inlet.mailboxes).assign(sender, &open, now)?;
        if let Some(captured) = captured
            && lock(&self.inlet.mailboxes).of(role).admit(captured, now)
        {
            let frame = Some((captured, decode()?));
            lock(&self.inlet.mailboxes).of(role).frame = frame;
            self.inlet.delivered.notify_all();
        }
        let framing = if role == Role::Main { self.ask(|play| play.framing())?.flatten() } else { None };
        let mut state = self.camera();
        let darkness = state.feed(role).filter(|feed| feed.too_dark).map(|_| Objection::TooDark.words());
        Ok(Receipt { advice: darkness.or(framing), time: state.clock.read(), is_second: role == Role::Second })
    }
}

/// The frames that have come in, with their table times.
pub(super) struct BrowserFrames<'a> {
    table: &'a Table,
    role: Role,
    picture: Image,
}

impl<'a> BrowserFrames<'a> {
    pub fn of(table: &'a Table, role: Role) -> Self {
        Self { table, role, picture: Image::default() }
    }
}

impl FrameSource for BrowserFrames<'_> {
    fn advance(&mut self) -> tableref_vision::Result<Option<f64>> {
        let Inlet { mailboxes, delivered } = &self.table.inlet;
        let waited = delivered.wait_timeout_while(lock(mailboxes), PATIENCE, |all| all.of(self.role).frame.is_none());
        let frame = waited.unwrap_or_else(PoisonError::into_inner).0.of(self.role).frame.take();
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
    fn frames_count_in_the_order_of_capture() {
        let mut mailbox = Mailbox::default();
        for (captured, now, is_taken, why) in [
            (10.0, 12.0, false, "too old"),
            (13.0, 12.0, false, "from the future"),
            (f64::NAN, 12.0, false, "from no time"),
            (11.9, 12.0, true, "fresh"),
            (11.8, 12.1, false, "overtaken"),
            (11.91, 12.1, false, "too soon"),
        ] {
            assert_eq!(mailbox.admit(captured, now), is_taken, "{why}");
        }
    }

    #[test]
    fn a_browser_keeps_its_role_and_takes_no_other_that_is_in_use() {
        let (mut mailboxes, main, both) = (Mailboxes::default(), &[Role::Main][..], &Role::ALL[..]);
        for (sender, open, now, outcome, why) in [
            ("a", &[][..], 10.0, Err(Objection::PhoneNotChosen), "a webcam is in use"),
            ("a", main, 10.0, Ok(Role::Main), "the first phone"),
            ("b", main, 11.0, Err(Objection::OtherPhone), "nobody has asked for a second"),
            ("b", both, 20.0, Ok(Role::Second), "a vacant role comes before that of a phone that is away"),
            ("b", both, 30.0, Ok(Role::Second), "both were away"),
            ("b", main, 40.0, Err(Objection::OtherPhone), "it was sent away"),
            ("c", main, 40.0, Ok(Role::Main), "the first has gone"),
        ] {
            assert_eq!(mailboxes.assign(sender, open, now), outcome, "{why}");
        }
    }
}
