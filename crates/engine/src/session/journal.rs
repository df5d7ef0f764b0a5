//! What every game is kept with: its clock, its log, the pictures of its calls, and its videos.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tableref_vision::{Camera, Image};

use super::Footage;
use super::clock::{Clock, Stretch};
use crate::log::{self, Line, Log, Marker};
use crate::words::{self, Text, Worded};

/// Pixels. A call's picture need only settle an argument.
const PICTURE_WIDTH: usize = 1280;

/// What the camera has to offer just now.
#[derive(Clone, Default)]
pub struct Sight {
    /// The latest frame. `None` while the camera is away.
    pub picture: Option<Arc<Image>>,
    /// For pictures of any size.
    pub calibration: Option<Camera>,
    /// A video file stands in for the camera.
    pub is_video: bool,
    /// That video has been shown to its end.
    pub video_ended: bool,
}

impl Sight {
    /// The calibration, scaled to a picture from this camera.
    pub fn camera_for(&self, picture: &Image) -> Option<Camera> {
        self.calibration?.scaled_to(picture.size())
    }
}

/// How a game stopped before the rules' end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlyEnd {
    /// Whoever leads has won.
    Decided,
    /// The video that stood in for the camera ran out, and nobody has.
    Undecided,
}

/// What holds the clock, apart from the game itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    Paused,
    Camera,
}

/// Everything about a game that is the same for all games.
pub struct Journal {
    /// The game's own. It has none if it keeps no log.
    pub(crate) folder: PathBuf,
    /// Seconds since 1970.
    pub(crate) started: u64,
    /// `None` while the game is only looked at.
    pub(crate) log: Option<Log>,
    /// Its videos.
    pub footage: Footage,
    /// Those of its second camera.
    pub second_footage: Footage,
    /// The numbers of the lines that could not be read.
    pub(crate) damaged: Vec<usize>,
    /// By the number of their entry.
    pub(crate) pictures: HashMap<usize, String>,
    pub(super) clock: Clock,
    pub(super) table_time: f64,
    /// The game time of the latest `clock` line.
    pub(super) written_at: f64,
    /// `None` where frames are handed in, and so the camera is never away and the clock never stops.
    pub(super) sight: Option<Sight>,
    pub(super) paused: bool,
    /// The players chose to go on without the camera.
    pub(super) blind: bool,
    pub(crate) early_end: Option<EarlyEnd>,
}

impl Journal {
    pub(super) fn new(folder: PathBuf, started: u64) -> Self {
        Self {
            folder,
            started,
            log: None,
            footage: Footage::default(),
            second_footage: Footage::default(),
            damaged: Vec::new(),
            pictures: HashMap::new(),
            clock: Clock::running(),
            table_time: 0.0,
            written_at: 0.0,
            sight: None,
            paused: false,
            blind: false,
            early_end: None,
        }
    }

    /// The name of the game's folder.
    pub fn id(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Seconds on the game's clock.
    pub fn now(&self) -> f64 {
        self.clock.current.at(self.table_time)
    }

    /// How the game's clock follows from the table's, for the present.
    pub(crate) fn stretch(&self) -> Stretch {
        self.clock.current
    }

    pub(super) fn has_picture(&self) -> bool {
        self.sight.as_ref().is_none_or(|sight| sight.picture.is_some())
    }

    pub(crate) fn hold(&self) -> Option<Hold> {
        self.paused.then_some(Hold::Paused).or((!self.has_picture() && !self.blind).then_some(Hold::Camera))
    }

    /// Whether the log holds less than has happened.
    pub(crate) fn is_behind(&self) -> bool {
        self.log.as_ref().is_some_and(Log::is_behind)
    }

    /// What the players should know about the log.
    pub(crate) fn trouble(&self) -> Option<Text> {
        self.log.as_ref().and_then(Log::trouble).map(Worded::words).or_else(|| words::damaged_lines(&self.damaged))
    }

    pub(super) fn append(&mut self, line: &Line<impl Serialize>) {
        if let Some(log) = &mut self.log {
            log.append(line);
        }
    }

    pub(super) fn mark_time(&mut self) {
        self.written_at = self.now();
        self.append(&Line::new(self.written_at, Marker::Clock));
    }

    /// Notes that a video of the game starts at this game time.
    pub(crate) fn add_video(&mut self, time: f64, file: PathBuf) {
        self.footage.add(time, self.folder.join(&file));
        self.append(&Line::new(time, Marker::Video { file }));
    }

    /// The same for the second camera.
    pub(crate) fn add_second_video(&mut self, time: f64, file: PathBuf) {
        self.second_footage.add(time, self.folder.join(&file));
        self.append(&Line::new(time, Marker::SecondVideo { file }));
    }

    /// Saves the picture of an entry, or else what the camera sees, and gives its name. A call stands without one.
    pub(super) fn keep_picture(&mut self, entry: usize, picture: Option<&Image>) -> Option<String> {
        let log = self.log.as_mut().filter(|log| log.trouble().is_none())?;
        let picture = picture.or(self.sight.as_ref()?.picture.as_deref())?;
        let bytes = picture.no_wider_than(PICTURE_WIDTH).and_then(|small| small.encode("jpg")).ok()?;
        let mut names = (self.pictures.len() + 1..).map(|number| format!("call-{number:03}.jpg"));
        let name = names.find(|name| !self.folder.join(name).exists())?;
        log::write_picture(&self.folder.join(&name), &bytes).inspect_err(|error| log.note_failure(error)).ok()?;
        self.pictures.insert(entry, name.clone());
        Some(name)
    }

    fn frame_file(&self, entry: usize, index: usize) -> PathBuf {
        self.folder.join(format!("frame-{entry:03}-{}.jpg", index + 1))
    }

    /// Saves what an entry was judged on, or else what the camera sees, so that the call can be reported.
    pub(super) fn keep_frames(&mut self, entry: usize, frames: &[Arc<Image>]) {
        if self.log.as_ref().is_none_or(|log| log.trouble().is_some()) {
            return;
        }
        let latest = self.sight.as_ref().and_then(|sight| sight.picture.as_ref()).filter(|_| frames.is_empty());
        let encoded = frames.iter().chain(latest).filter_map(|frame| frame.encode("jpg").ok());
        let written =
            encoded.enumerate().try_for_each(|(index, it)| log::write_picture(&self.frame_file(entry, index), &it));
        if let (Err(error), Some(log)) = (written, &mut self.log) {
            log.note_failure(&error);
        }
    }

    /// The files of those frames.
    pub(crate) fn frames_of(&self, entry: usize) -> impl Iterator<Item = PathBuf> {
        (0..).map(move |index| self.frame_file(entry, index)).take_while(|file| file.is_file())
    }

    pub(crate) fn pause(&mut self) {
        if !std::mem::replace(&mut self.paused, true) {
            self.mark_time();
        }
    }

    /// Goes on, with or without the camera.
    pub(crate) fn go_on(&mut self) {
        (self.paused, self.blind) = (false, true);
    }

    /// Ends the game before the rules do.
    pub(crate) fn end(&mut self, how: EarlyEnd) {
        if self.early_end.is_none() {
            self.early_end = Some(how);
            self.append(&Line::new(self.now(), Marker::Ended { undecided: how == EarlyEnd::Undecided }));
        }
    }

    pub(crate) fn reopen(&mut self) {
        if self.early_end.take().is_some() {
            self.append(&Line::new(self.now(), Marker::Reopened));
        }
    }
}
