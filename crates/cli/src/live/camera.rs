//! The camera's thread: runs the frame loop on whichever source is chosen, and starts it again when it fails.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use tableref_vision::Image;
use tableref_vision::source::LiveCamera;

use super::paced_video::PacedVideo;
use super::recording::Recording;
use super::source::Source;
use super::table::Shared;
use super::{Eyes, Table};
use crate::frames::{self, Follower};

const RETRY_AFTER: Duration = Duration::from_millis(200);

/// Watches the table until `stop` is set.
pub fn run(table: &Table, record: bool, stop: &AtomicBool) {
    let mut watch = Watch { table, stop, record, source: Source::default(), spare: None, eyes: None, recording: None };
    // A live camera reconnects by itself, so it is kept through its troubles.
    let mut camera = None;
    while !stop.load(Ordering::Relaxed) {
        let source = table.with(|shared| shared.source.clone());
        if source != watch.source {
            (watch.source, watch.eyes, camera) = (source, None, None);
        }
        if let Err(error) = watch.follow_source(&mut camera) {
            table.with(|shared| {
                if shared.source == watch.source {
                    shared.sight.picture = None;
                    shared.trouble = Some(format!("{error:#}"));
                }
            });
            std::thread::sleep(RETRY_AFTER);
        }
    }
}

struct Watch<'a> {
    table: &'a Table,
    stop: &'a AtomicBool,
    record: bool,
    source: Source,

    /// The frame before last, whose memory takes the next one.
    spare: Option<Arc<Image>>,
    /// With the game that they watch. They outlive a lost picture, since they remember the empty boards.
    eyes: Option<(String, Box<dyn Eyes>)>,
    recording: Option<Recording>,
}

impl Watch<'_> {
    fn follow_source(&mut self, camera: &mut Option<LiveCamera>) -> Result<()> {
        match self.source.clone() {
            Source::Video(path) => frames::follow(&mut PacedVideo::open(self.table, &path)?, self),
            Source::Stream(address) => frames::follow(camera.get_or_insert_with(|| LiveCamera::stream(&address)), self),
            Source::Webcam(name) => {
                frames::follow(camera.get_or_insert_with(|| LiveCamera::webcam(name.as_deref())), self)
            }
        }
    }

    /// Shows a frame to the pages, and to the recording.
    fn publish(&mut self, shared: &mut Shared, picture: &Arc<Image>) {
        self.spare = shared.sight.picture.replace(picture.clone());
        shared.trouble = None;
        let Some(session) = &mut shared.session else {
            (self.eyes, self.recording) = (None, None);
            return;
        };
        if self.eyes.as_ref().is_none_or(|(game, _)| *game != session.id) {
            self.eyes = Some((session.id.clone(), session.play.eyes()));
        }
        self.recording.take_if(|recording| !recording.goes_on_with(session, picture));
        if self.record && self.recording.is_none() && session.is_running() {
            let started = Recording::start(session, picture.size());
            shared.recording_trouble = started.as_ref().err().map(|error| format!("{error:#}"));
            self.recording = started.ok();
        }
        if let Some(recording) = &mut self.recording {
            recording.add(session.journal.now(), picture);
        }
    }

    /// One frame that vision cannot cope with must not end the evening.
    fn look(&mut self, time: f64, picture: &Image) {
        let Some((_, eyes)) = &mut self.eyes else { return };
        let looked = catch_unwind(AssertUnwindSafe(|| eyes.look(time, picture, self.table)));
        if let Err(error) = looked.unwrap_or_else(|_| Err(anyhow!("the referee failed at it"))) {
            tracing::warn!("a frame was skipped: {error:#}");
        }
    }
}

impl Follower for Watch<'_> {
    /// 15 looks a second, which leaves most of a call's 300 ms for making sure of it.
    const LOOK_PERIOD: f64 = 0.06;

    fn step(&mut self, _: f64, frame: &Image) -> Result<ControlFlow<()>> {
        let (seen_at, source, mirrored) =
            self.table.with(|shared| (shared.clock.read(), shared.source.clone(), shared.mirrored));
        if source != self.source || self.stop.load(Ordering::Relaxed) {
            return Ok(ControlFlow::Break(()));
        }
        let mut picture = self.spare.take().and_then(Arc::into_inner).unwrap_or_default();
        picture.copy_from(frame);
        if mirrored {
            picture.mirror();
        }
        let (too_dark, picture) = (picture.is_too_dark(), Arc::new(picture));
        self.table.with(|shared| {
            shared.too_dark = too_dark;
            if shared.mirrored == mirrored {
                self.publish(shared, &picture);
            }
        });
        self.look(seen_at, &picture);
        Ok(ControlFlow::Continue(()))
    }
}
