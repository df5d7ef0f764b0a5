//! Each camera's thread runs the frame loop on whichever source is chosen, and starts it again when it fails. The
//! main one hands frames to the vision thread, so that a slow look holds up neither the picture nor the recording.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use tableref_vision::source::{FrameSource, LiveCamera};
use tableref_vision::{Camera, Image};

use super::browser::BrowserFrames;
use super::desk::Progress;
use super::paced_video::PacedVideo;
use super::recording::Recording;
use super::{Role, Source, Table};
use crate::session::{Frame, SecondFrame, follow};
use crate::words::camera::recording_stopped;
use crate::words::{Objection, Worded};

const RETRY_AFTER: Duration = Duration::from_millis(200);
/// Seconds between the frames that are shown, recorded and offered to vision.
const FRAME_PERIOD: f64 = 0.06;
/// How long a recording gets to be finished. A camera that hangs must not keep the program from ending.
const LAST_WORDS: Duration = Duration::from_secs(3);

/// A frame on its way to the vision thread.
struct Capture {
    sitting: u64,
    /// In table time.
    time: f64,
    picture: Arc<Image>,
    calibration: Option<Camera>,
    is_handedness_known: bool,
    second: Option<SecondFrame>,
}

/// Keeps the cameras' threads and the vision thread running.
pub struct Cameraman {
    stop: Arc<AtomicBool>,
    threads: [JoinHandle<()>; Role::ALL.len()],
}

impl Cameraman {
    /// With `record`, each game gets a video beside its log.
    pub fn start(table: &Arc<Table>, record: bool) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let (vision, captures) = sync_channel(0);
        let watched = table.clone();
        std::thread::spawn(move || look_at(&watched, &captures));
        let threads = Role::ALL.map(|role| {
            let (table, stop, vision) = (table.clone(), stop.clone(), vision.clone());
            let filming =
                Filming { table, role, stop, vision, record, spare: None, recording: None, unrecordable: None };
            std::thread::spawn(|| filming.run())
        });
        Self { stop, threads }
    }

    /// Waits a little for the recording to be finished.
    pub fn stop(self) {
        self.stop.store(true, Ordering::Relaxed);
        let stopped = Instant::now();
        while !self.threads.iter().all(JoinHandle::is_finished) && stopped.elapsed() < LAST_WORDS {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// One frame that vision cannot cope with must not end the evening.
fn look_at(table: &Table, captures: &Receiver<Capture>) {
    for Capture { sitting, time, picture, calibration, is_handedness_known, second } in captures {
        let looked = catch_unwind(AssertUnwindSafe(|| {
            table.look(sitting, &Frame { time, picture: &picture, calibration, is_handedness_known, second })
        }));
        match looked.unwrap_or_else(|_| Err(Objection::Failed.into())) {
            Err(error) if error.downcast_ref() != Some(&Objection::OtherGame) => {
                tracing::warn!("a frame was skipped: {error:#}")
            }
            _ => {}
        }
    }
}

/// A camera whose frames carry the table time at which they were captured.
struct Timed<'a> {
    table: &'a Table,
    camera: &'a mut LiveCamera,
}

impl FrameSource for Timed<'_> {
    fn advance(&mut self) -> tableref_vision::Result<Option<f64>> {
        let has_frame = self.camera.advance()?.is_some();
        Ok(has_frame.then(|| self.table.camera().clock.read() - self.camera.captured().elapsed().as_secs_f64()))
    }

    fn picture(&mut self) -> tableref_vision::Result<&Image> {
        self.camera.picture()
    }
}

struct Filming {
    table: Arc<Table>,
    role: Role,
    stop: Arc<AtomicBool>,
    vision: SyncSender<Capture>,
    record: bool,
    /// The frame before last, whose memory takes the next one.
    spare: Option<Arc<Image>>,
    recording: Option<Recording>,
    /// The sitting whose recording has failed. Trying again would take the room that its log needs.
    unrecordable: Option<u64>,
}

impl Filming {
    fn run(mut self) {
        // A live camera reconnects by itself, so it is kept through its troubles.
        let (mut live, mut last_source) = (None, None);
        while !self.stop.load(Ordering::Relaxed) {
            let (source, sitting) = self.wanted();
            if std::mem::replace(&mut last_source, source.clone()) != source {
                live = None;
            }
            if let Some(source) = source {
                let Err(error) = self.follow_source(&source, sitting, &mut live) else { continue };
                if let Some(feed) = self.table.camera().feed_of(self.role, &source) {
                    (feed.sight.picture, feed.trouble) = (None, Some(error.words()));
                }
            }
            self.finish_recording(sitting);
            std::thread::sleep(RETRY_AFTER);
        }
        self.finish_recording(None);
    }

    fn wanted(&self) -> (Option<Source>, Option<u64>) {
        let mut state = self.table.camera();
        (state.feed(self.role).map(|feed| feed.source.clone()), state.game.as_ref().map(|game| game.sitting))
    }

    /// Runs until another source is chosen or another game put on the table.
    fn follow_source(&mut self, source: &Source, sitting: Option<u64>, live: &mut Option<LiveCamera>) -> Result<()> {
        let table = &*self.table.clone();
        let mut frames: Box<dyn FrameSource> = match source {
            Source::Video(path) => Box::new(PacedVideo::open(table, path, sitting)?),
            Source::Browser => Box::new(BrowserFrames::of(table, self.role)),
            Source::Stream(address) => {
                Box::new(Timed { table, camera: live.get_or_insert_with(|| LiveCamera::stream(address.expose())) })
            }
            Source::Webcam(name) => {
                Box::new(Timed { table, camera: live.get_or_insert_with(|| LiveCamera::webcam(name.as_deref())) })
            }
        };
        follow(frames.as_mut(), FRAME_PERIOD, |time, frame| {
            if self.stop.load(Ordering::Relaxed) || self.wanted() != (Some(source.clone()), sitting) {
                return Ok(ControlFlow::Break(()));
            }
            self.take(time, frame, source, sitting);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Shows a frame to the pages, to the recording and to vision.
    fn take(&mut self, time: f64, frame: &Image, source: &Source, sitting: Option<u64>) {
        let mirrored = self.table.camera().feed(self.role).is_some_and(|feed| feed.mirrored);
        let mut picture = self.spare.take().and_then(Arc::into_inner).unwrap_or_default();
        picture.copy_from(frame);
        if mirrored {
            picture.mirror();
        }
        let (too_dark, picture) = (picture.is_too_dark(), Arc::new(picture));
        let mut state = self.table.camera();
        let Some(feed) = state.feed_of(self.role, source).filter(|feed| feed.mirrored == mirrored) else { return };
        self.spare = feed.sight.picture.replace(picture.clone());
        (feed.captured, feed.too_dark, feed.trouble) = (time, too_dark, None);
        let calibration = feed.sight.calibration;
        // A mirrored sheet calibrates nothing, and a browser mirrors only what it shows.
        let is_handedness_known = feed.is_mirroring_known || calibration.is_some() || *source == Source::Browser;
        let game = state.game.clone().filter(|game| Some(game.sitting) == sitting);
        let second = state.second.as_ref().filter(|feed| !feed.too_dark);
        let second =
            second.and_then(|feed| Some(SecondFrame { time: feed.captured, picture: feed.sight.picture.clone()? }));
        drop(state);

        let Some(game) = game else { return self.finish_recording(None) };
        if self.record {
            self.record_frame(&game, game.clock.at(time), &picture);
        }
        if self.role == Role::Second {
            return;
        }
        let capture = Capture { sitting: game.sitting, time, picture, calibration, is_handedness_known, second };
        // A video waits for vision, and a camera does not.
        match source {
            Source::Video(_) => self.vision.send(capture).ok(),
            _ => self.vision.try_send(capture).ok(),
        };
    }

    fn record_frame(&mut self, game: &Progress, now: f64, picture: &Arc<Image>) {
        if self.recording.as_ref().is_some_and(|recording| !recording.goes_on_with(game, now, picture)) {
            self.finish_recording(Some(game.sitting));
        }
        if self.recording.is_none() && game.clock.runs && self.unrecordable != Some(game.sitting) {
            let started = Recording::start(&self.table, self.role, game, now, picture)
                .map(|started| self.recording = Some(started));
            self.report(started, Some(game.sitting));
        }
        if let Some(recording) = &mut self.recording {
            recording.add(now, picture);
        }
    }

    fn finish_recording(&mut self, sitting: Option<u64>) {
        if let Some(recording) = self.recording.take() {
            self.report(recording.finish(), sitting);
        }
    }

    fn report(&mut self, outcome: Result<()>, sitting: Option<u64>) {
        let trouble = outcome.err().map(|error| recording_stopped(&error));
        if let Some(trouble) = &trouble {
            tracing::warn!("{trouble}");
            self.unrecordable = sitting;
        }
        if let Some(feed) = self.table.camera().feed(self.role) {
            feed.recording_trouble = trouble;
        }
    }
}
