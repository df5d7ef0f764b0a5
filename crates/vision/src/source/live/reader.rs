//! The thread that drains a camera and connects again when it fails, and the watchdog over that thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::CameraTrouble;
use super::frame::Frame;

const RETRY_DELAY: Duration = Duration::from_millis(500);
/// A stuck thread cannot be ended, so only so many are left behind.
const MAX_THREADS: usize = 4;
/// After a gap this long, as when the computer slept, the driver's buffers hold old pictures.
const STALE_GAP: Duration = Duration::from_secs(1);
/// The number of those buffers.
const STALE_FRAMES: usize = 4;
/// A second's worth. After so many in a row, connecting again is the better hope.
const MAX_CORRUPT_FRAMES: usize = 30;

/// A way to reach one camera, again and again.
pub trait Connect: Send + Sync {
    /// `last` is what ended the attempt before.
    fn connect(&self, last: &CameraTrouble) -> Result<Box<dyn Feed>, CameraTrouble>;
}

pub trait Feed {
    /// Waits for the next frame. False if it was corrupt.
    fn read(&mut self, frame: &mut Frame) -> Result<bool, CameraTrouble>;
}

/// Holds one frame. A newer one takes its place.
struct Mailbox {
    frame: Frame,
    /// When the frame came, until it is taken.
    arrived: Option<Instant>,
    trouble: CameraTrouble,
    /// The one thread whose news counts. Any other ends as soon as it looks.
    thread: usize,
    heard: Instant,
}

struct Shared {
    mailbox: Mutex<Mailbox>,
    delivered: Condvar,
    connect: Arc<dyn Connect>,
}

pub struct Reader(Arc<Shared>);

impl Reader {
    pub fn start(connect: Arc<dyn Connect>) -> Self {
        let (frame, trouble) = (Frame::default(), CameraTrouble::Starting);
        let mailbox = Mutex::new(Mailbox { frame, arrived: None, trouble, thread: 0, heard: Instant::now() });
        let reader = Self(Arc::new(Shared { mailbox, delivered: Condvar::new(), connect }));
        reader.replace_thread(&mut reader.0.lock());
        reader
    }

    /// Swaps `frame` for the newest one not yet taken. The reading thread is
    /// replaced if it has been silent for longer than `watchdog`.
    pub fn take(&self, frame: &mut Frame, patience: Duration, watchdog: Duration) -> Result<(), CameraTrouble> {
        let is_empty = |mailbox: &mut Mailbox| mailbox.arrived.is_none_or(|arrived| arrived.elapsed() > STALE_GAP);
        let waited = self.0.delivered.wait_timeout_while(self.0.lock(), patience, is_empty);
        let (mut mailbox, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if mailbox.arrived.take().is_some() && !wait.timed_out() {
            std::mem::swap(frame, &mut mailbox.frame);
            return Ok(());
        }
        if mailbox.heard.elapsed() > watchdog && self.0.threads() < MAX_THREADS {
            mailbox.trouble = CameraTrouble::Stalled;
            self.replace_thread(&mut mailbox);
        }
        Err(mailbox.trouble.clone())
    }

    fn replace_thread(&self, mailbox: &mut Mailbox) {
        mailbox.thread += 1;
        mailbox.heard = Instant::now();
        let (shared, thread) = (self.0.clone(), mailbox.thread);
        if let Err(error) = std::thread::Builder::new().name("camera".into()).spawn(move || shared.run(thread)) {
            mailbox.trouble = CameraTrouble::Failed(error.to_string());
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.0.lock().thread += 1;
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every owner but the reader is a thread.
    fn threads(self: &Arc<Self>) -> usize {
        Arc::strong_count(self) - 1
    }

    /// The mailbox, if `thread` is still the one in charge.
    fn report(&self, thread: usize) -> Option<MutexGuard<'_, Mailbox>> {
        let mut mailbox = Some(self.lock()).filter(|mailbox| mailbox.thread == thread)?;
        mailbox.heard = Instant::now();
        Some(mailbox)
    }

    fn run(self: Arc<Self>, thread: usize) {
        let mut last = CameraTrouble::Starting;
        while self.report(thread).is_some() {
            // The drivers' bindings panic on some errors.
            let ended = catch_unwind(AssertUnwindSafe(|| self.drain(self.connect.connect(&last)?.as_mut(), thread)));
            last = match ended {
                Ok(Ok(())) => return,
                // It is this program's own stuck thread that holds the camera.
                Ok(Err(CameraTrouble::Busy)) if self.threads() > 1 => CameraTrouble::Stalled,
                Ok(Err(trouble)) => trouble,
                Err(_) => CameraTrouble::Failed("its driver crashed".into()),
            };
            if let Some(mut mailbox) = self.report(thread) {
                mailbox.trouble = last.clone();
            }
            std::thread::sleep(RETRY_DELAY);
        }
    }

    /// Delivers frames until the feed fails or the thread is dismissed.
    fn drain(&self, feed: &mut dyn Feed, thread: usize) -> Result<(), CameraTrouble> {
        let mut frame = Frame::default();
        let (mut previous, mut stale, mut corrupt) = (None::<Instant>, 0_usize, 0);
        while corrupt < MAX_CORRUPT_FRAMES {
            let is_whole = feed.read(&mut frame)?;
            let now = Instant::now();
            let Some(mut mailbox) = self.report(thread) else { return Ok(()) };
            let is_after_gap = previous.replace(now).is_some_and(|previous| now - previous > STALE_GAP);
            stale = if is_after_gap && stale == 0 { STALE_FRAMES } else { stale.saturating_sub(1) };
            corrupt = if is_whole { 0 } else { corrupt + 1 };
            if is_whole && stale == 0 {
                std::mem::swap(&mut frame, &mut mailbox.frame);
                // Should nothing more be heard, this is what has happened.
                (mailbox.arrived, mailbox.trouble) = (Some(now), CameraTrouble::Stalled);
                self.delivered.notify_one();
            }
        }
        Err(CameraTrouble::Corrupt)
    }
}
