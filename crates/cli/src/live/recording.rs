//! `--record`: a video beside the log, which runs on the game's clock so that the two need no matching up.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::Result;
use tableref_vision::Image;
use tableref_vision::source::Recorder;

use super::session::Session;

/// Frames a second, which is as often as a replay looks.
const RATE: f64 = 10.0;
/// Seconds without a frame after which a new file starts, in place of one frame repeated.
const LONGEST_GAP: f64 = 5.0;

/// One video file, written on a thread of its own so that a slow disk never holds up a call.
pub struct Recording {
    game: String,
    size: [usize; 2],
    /// In game time.
    start: f64,
    frames: usize,
    /// Takes a picture and how many frames it lasts.
    sender: Option<SyncSender<(Arc<Image>, usize)>>,
    writer: Option<JoinHandle<()>>,
}

impl Recording {
    pub fn start(session: &mut Session, size: [usize; 2]) -> Result<Self> {
        let (folder, start) = (session.journal.folder(), session.journal.now());
        let name = |number| format!("video-{number}.{}", Recorder::EXTENSION);
        let name = (1..).map(name).find(|name| !folder.join(name).exists()).expect("some number is free");
        let mut recorder = Recorder::create(&folder.join(&name), size, RATE)?;
        session.add_video(start, name.into());
        let (sender, pictures) = sync_channel::<(Arc<Image>, usize)>(2);
        let writer = std::thread::spawn(move || {
            for (picture, frames) in pictures {
                if let Err(error) = (0..frames).try_for_each(|_| recorder.write(&picture)) {
                    return tracing::warn!("the recording stopped: {error}");
                }
            }
        });
        Ok(Self { game: session.id.clone(), size, start, frames: 0, sender: Some(sender), writer: Some(writer) })
    }

    /// Whether the game's next picture belongs in this file.
    pub fn goes_on_with(&self, session: &Session, picture: &Image) -> bool {
        let end = self.start + self.frames as f64 / RATE;
        self.game == session.id && self.size == picture.size() && session.journal.now() < end + LONGEST_GAP
    }

    /// Fills the video up to game time `now`. If the writer is behind, a later picture fills the place.
    pub fn add(&mut self, now: f64, picture: &Arc<Image>) {
        let due = (((now - self.start) * RATE) as usize + 1).saturating_sub(self.frames);
        if due > 0 && self.sender.as_ref().is_some_and(|sender| sender.try_send((picture.clone(), due)).is_ok()) {
            self.frames += due;
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.sender = None;
        self.writer.take().map(JoinHandle::join);
    }
}
