//! The camera's thread runs the frame loop on whichever source is chosen, and starts it again when it fails. It hands
//! frames to the vision thread, so that a slow look holds up neither the picture nor the recording.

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
use super::{Source, Table};
use crate::session::{Frame, follow};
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
}

/// Keeps the camera's thread and the vision thread running.
pub struct Cameraman {
    stop: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Cameraman {
    /// With `record`, each game gets a video beside its log.
    pub fn start(table: &Arc<Table>, record: bool) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let (vision, captures) = sync_channel(0);
        let watched = table.clone();
        std::thread::spawn(move || look_at(&watched, &captures));
        let (spare, recording, unrecordable) = (None, None, None);
        let filming =
            Filming { table: table.clone(), stop: stop.clone(), vision, record, spare, recording, unrecordable };
        Self { stop, thread: std::thread::spawn(|| filming.run()) }
    }

    /// Waits a little for the recording to be finished.
    pub fn stop(self) {
        self.stop.store(true, Ordering::Relaxed);
        let stopped = Instant::now();
        while !self.thread.is_finished() && stopped.elapsed() < LAST_WORDS {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// One frame that vision cannot cope with must not end the evening.
fn look_at(table: &Table, captures: &Receiver<Capture>) {
    for Capture { sitting, time, picture, calibration } in captures {
        let looked =
            catch_unwind(AssertUnwindSafe(|| table.look(sitting, &Frame { time, picture: &picture, calibration })));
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
        let (mut live, mut last_source) = (None, Source::default());
        while !self.stop.load(Ordering::Relaxed) {
            let (source, sitting) = self.wanted();
            if std::mem::replace(&mut last_source, source.clone()) != source {
                live = None;
            }
            let Err(error) = self.follow_source(&source, sitting, &mut live) else { continue };
            let mut state = self.table.camera();
            if state.source == source {
                (state.sight.picture, state.trouble) = (None, Some(error.words()));
            }
            drop(state);
            self.finish_recording(sitting);
            std::thread::sleep(RETRY_AFTER);
        }
        self.finish_recording(None);
    }

    fn wanted(&self) -> (Source, Option<u64>) {
        let state = self.table.camera();
        (state.source.clone(), state.game.as_ref().map(|game| game.sitting))
    }

    /// Runs until another source is chosen or another game put on the table.
    fn follow_source(&mut self, source: &Source, sitting: Option<u64>, live: &mut Option<LiveCamera>) -> Result<()> {
        let table = &*self.table.clone();
        let mut frames: Box<dyn FrameSource> = match source {
            Source::Video(path) => Box::new(PacedVideo::open(table, path, sitting)?),
            Source::Browser => Box::new(BrowserFrames::of(table)),
            Source::Stream(address) => {
                Box::new(Timed { table, camera: live.get_or_insert_with(|| LiveCamera::stream(address.expose())) })
            }
            Source::Webcam(name) => {
                Box::new(Timed { table, camera: live.get_or_insert_with(|| LiveCamera::webcam(name.as_deref())) })
            }
        };
        follow(frames.as_mut(), FRAME_PERIOD, |time, frame| {
            if self.stop.load(Ordering::Relaxed) || self.wanted() != (source.clone(), sitting) {
                return Ok(ControlFlow::Break(()));
            }
            self.take(time, frame, source, sitting);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Shows a frame to the pages, to the recording and to vision.
    fn take(&mut self, time: f64, frame: &Image, source: &Source, sitting: Option<u64>) {
        let mirrored = self.table.camera().mirrored;
        let mut picture = self.spare.take().and_then(Arc::into_inner).unwrap_or_default();
        picture.copy_from(frame);
        if mirrored {
            picture.mirror();
        }
        let (too_dark, picture) = (picture.is_too_dark(), Arc::new(picture));
        let mut state = self.table.camera();
        if state.mirrored != mirrored || state.source != *source {
            return;
        }
        self.spare = state.sight.picture.replace(picture.clone());
        (state.too_dark, state.trouble) = (too_dark, None);
        let (game, calibration) =
            (state.game.clone().filter(|game| Some(game.sitting) == sitting), state.sight.calibration);
        drop(state);

        let Some(game) = game else { return self.finish_recording(None) };
        if self.record {
            self.record_frame(&game, game.clock.at(time), &picture);
        }
        let capture = Capture { sitting: game.sitting, time, picture, calibration };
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
            let started =
                Recording::start(&self.table, game, now, picture).map(|started| self.recording = Some(started));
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
        self.table.camera().recording_trouble = trouble;
    }
}
