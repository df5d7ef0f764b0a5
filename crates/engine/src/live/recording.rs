//! `--record`: a video beside the log, which runs on the game's clock so that the two need no matching up.

use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use tableref_vision::Image;
use tableref_vision::source::Recorder;

use super::desk::Progress;
use super::{Role, Table};

/// Frames a second, which is as often as a replay looks.
const RATE: f64 = 10.0;
/// Seconds without a frame after which a new file starts, in place of one frame repeated.
const MAX_GAP: f64 = 5.0;

/// One video file, written on a thread of its own so that a slow disk never holds up a call.
pub struct Recording {
    sitting: u64,
    /// In game time.
    start: f64,
    frames: usize,
    latest: Arc<Image>,
    /// Takes a picture and how many frames it lasts.
    sender: SyncSender<(Arc<Image>, usize)>,
    writer: JoinHandle<tableref_vision::Result<()>>,
}

impl Recording {
    /// `start` is the game time of `picture`.
    pub fn start(table: &Table, role: Role, game: &Progress, start: f64, picture: &Arc<Image>) -> Result<Self> {
        let stem = if role == Role::Main { "video" } else { "second-video" };
        let name = |number| format!("{stem}-{number}.{}", Recorder::EXTENSION);
        let name = (1..).map(name).find(|name| !game.folder.join(name).exists()).expect("some number is free");
        let mut recorder = Recorder::create(&game.folder.join(&name), picture.size(), RATE)?;
        let sitting = game.sitting;
        table.send(move |desk| {
            if let Some(play) = desk.play.as_mut().filter(|_| desk.sitting == sitting) {
                match role {
                    Role::Main => play.journal_mut().add_video(start, name.into()),
                    Role::Second => play.journal_mut().add_second_video(start, name.into()),
                }
            }
        });
        let (sender, pictures) = sync_channel::<(Arc<Image>, usize)>(2);
        let writer = std::thread::spawn(move || {
            pictures.iter().try_for_each(|(picture, frames)| (0..frames).try_for_each(|_| recorder.write(&picture)))?;
            recorder.finish()
        });
        Ok(Self { sitting, start, frames: 0, latest: picture.clone(), sender, writer })
    }

    /// Whether the game's picture at game time `now` belongs in this file.
    pub fn goes_on_with(&self, game: &Progress, now: f64, picture: &Image) -> bool {
        let end = self.start + self.frames as f64 / RATE;
        let is_writing = self.sitting == game.sitting && !game.is_over && !self.writer.is_finished();
        is_writing && self.latest.size() == picture.size() && now < end + MAX_GAP
    }

    /// Fills the video up to game time `now`. If the writer is behind, a later picture fills the place.
    pub fn add(&mut self, now: f64, picture: &Arc<Image>) {
        self.latest = picture.clone();
        let due = (((now - self.start) * RATE) as usize + 1).saturating_sub(self.frames);
        if due > 0 && self.sender.try_send((picture.clone(), due)).is_ok() {
            self.frames += due;
        }
    }

    /// Ends the file with the latest picture, which may be the one that decided the game.
    pub fn finish(self) -> Result<()> {
        self.sender.send((self.latest, 1)).ok();
        drop(self.sender);
        Ok(self.writer.join().map_err(|_| anyhow!("the recording failed"))??)
    }
}
