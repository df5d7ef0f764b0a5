//! Which camera is in use, and what is remembered about each. A stream's password is never among it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tableref_vision::Camera;
use tableref_vision::source::{StreamAddress, Video, list_cameras, without_secrets};

use super::feed::Feed;
use super::{Role, Table};
use crate::files::{self, save};
use crate::home::Home;
use crate::session::Sight;
use crate::words::Objection;

const PREFERENCES: &str = "preferences.json";
/// The name of [`Source::Browser`].
const BROWSER: &str = "browser";

/// What was last chosen on the page.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    source: Option<String>,
    /// The labels of the sources whose picture must be flipped.
    mirrored: Vec<String>,
    /// Those of the sources whose picture was said to be right as it is.
    unmirrored: Vec<String>,
}

/// Where the frames come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// By name or number. With neither, the first that is plugged in.
    Webcam(Option<String>),
    /// A phone's webcam app, or a network camera.
    Stream(StreamAddress),
    /// Whichever browser has the camera page open.
    Browser,
    /// A file that stands in for the camera.
    Video(PathBuf),
}

impl Default for Source {
    fn default() -> Self {
        Self::Webcam(None)
    }
}

impl Source {
    /// What `--source` names, or else what was last chosen on the page, or else the first webcam.
    pub fn named(name: Option<&str>, home: &Home) -> Result<Self> {
        let last = last_chosen(home);
        let Some(name) = name else {
            let first = || Self::Webcam(webcam_names().into_iter().next());
            return Ok(last.and_then(|name| Self::camera(&name)).unwrap_or_else(first));
        };
        let is_file = Path::new(name).is_file();
        if let Some(camera) = Self::camera(name).filter(|_| !is_file) {
            return Ok(camera);
        }
        let shown = without_secrets(name);
        ensure!(
            is_file || shown == name,
            "{shown}: this is no camera. A stream's address starts with http:// or rtsp://"
        );
        Video::open(name.as_ref())?;
        Ok(Self::Video(std::path::absolute(name)?))
    }

    /// A stream's address, `browser`, a webcam's number, or the name of a webcam that is plugged in. Never a file.
    pub fn camera(name: &str) -> Option<Self> {
        let number = name.trim_start_matches("/dev/video");
        let is_named = |webcam: &String| !name.is_empty() && webcam.to_lowercase().contains(&name.to_lowercase());
        match StreamAddress::parse(name) {
            Some(address) => Some(Self::Stream(address)),
            None if name == BROWSER => Some(Self::Browser),
            None if number.parse::<u32>().is_ok() => Some(Self::Webcam(Some(number.into()))),
            None => webcam_names().into_iter().find(is_named).map(|name| Self::Webcam(Some(name))),
        }
    }

    pub(super) fn label(&self) -> String {
        match self {
            Self::Webcam(name) => name.clone().unwrap_or("The first camera".into()),
            Self::Stream(address) => address.label(),
            Self::Browser => BROWSER.into(),
            Self::Video(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }
}

/// The first release stored an address whole. One with a password is used this once more, and struck from the file.
fn last_chosen(home: &Home) -> Option<String> {
    let stored: Preferences = home.recall(PREFERENCES)?;
    let mut clean = stored.clone();
    if let Some(address) = stored.source.as_deref().and_then(StreamAddress::parse) {
        rename_old_label(home, &address, &mut clean);
        clean.source.take_if(|_| address.has_secret());
    }
    clean.mirrored.iter_mut().for_each(|label| *label = without_secrets(label));
    if clean != stored {
        home.remember(PREFERENCES, &clean);
    }
    stored.source
}

/// The first release kept all that follows an address's `@` in its label, and so in the name of its camera file.
fn rename_old_label(home: &Home, address: &StreamAddress, preferences: &mut Preferences) {
    let (old, new) = (address.expose().rsplit('@').next().unwrap_or_default(), address.label());
    if !home.camera_file(&new).exists() {
        fs::rename(home.camera_file(old), home.camera_file(&new)).ok();
    }
    preferences.mirrored.iter_mut().filter(|label| *label == old).for_each(|label| label.clone_from(&new));
}

/// A name outlasts unplugging, and a number does not. So only webcams that share a name go by their numbers.
pub fn webcam_names() -> Vec<String> {
    let devices = list_cameras().unwrap_or_default();
    let is_unique = |name: &str| devices.iter().filter(|device| device.name == name).count() == 1;
    devices
        .iter()
        .map(|device| if is_unique(&device.name) { device.name.clone() } else { device.id.to_string() })
        .collect()
}

/// Where a calibration waits while the picture is flipped the other way.
fn flipped(file: &Path) -> PathBuf {
    file.with_extension("flipped.toml")
}

impl Table {
    fn camera_file(&self) -> PathBuf {
        self.home.camera_file(&self.camera().main.source.label())
    }

    /// Switches to a source, with the calibration and the mirror switch that are remembered for it.
    pub fn choose_source(&self, source: Source) -> Result<()> {
        let mut preferences: Preferences = self.home.recall(PREFERENCES).unwrap_or_default();
        if let Source::Stream(address) = &source {
            rename_old_label(&self.home, address, &mut preferences);
        }
        let file = self.home.camera_file(&source.label());
        let given = self.home.given.camera.as_deref().map(files::read_camera).transpose()?;
        // The next browser may be on another phone, with another lens.
        let stored = |file: &Path| files::read_camera(file).ok().filter(|_| source != Source::Browser);
        let (calibration, flipped_calibration) = (given.or_else(|| stored(&file)), stored(&flipped(&file)));
        let mut state = self.camera();
        state.second.take_if(|second| second.source == source && source != Source::Browser);
        let is_other = state.main.source != source;
        if is_other || state.main.sight.picture.is_none() {
            let mirrored = preferences.mirrored.contains(&source.label());
            let sight = Sight { calibration, is_video: matches!(source, Source::Video(_)), ..Sight::default() };
            let is_mirroring_known = mirrored || preferences.unmirrored.contains(&source.label());
            state.main = Feed { source, mirrored, is_mirroring_known, sight, flipped_calibration, ..Feed::default() };
        }
        drop(state);
        if is_other {
            self.inlet.vacate(Role::Main);
        }
        Ok(())
    }

    /// Adds a second camera, replaces it or takes it away. It gets no calibration, since it may stand anywhere.
    pub fn choose_second_source(&self, source: Option<Source>) -> Result<()> {
        let preferences: Preferences = self.home.recall(PREFERENCES).unwrap_or_default();
        let mut state = self.camera();
        if state.second.as_ref().map(|feed| &feed.source) == source.as_ref() {
            return Ok(());
        }
        let device = source.as_ref().filter(|source| **source != Source::Browser);
        ensure!(device != Some(&state.main.source), Objection::SameCamera);
        let mirrored = device.is_some_and(|device| preferences.mirrored.contains(&device.label()));
        let is_browser = source == Some(Source::Browser);
        state.second = source.map(|source| Feed { source, mirrored, ..Feed::default() });
        drop(state);
        // A phone that was sent away stays known, so that it does not take the main camera's place.
        if is_browser {
            self.inlet.vacate(Role::Second);
        }
        Ok(())
    }

    /// Flips the second camera's picture.
    pub fn set_second_mirrored(&self, mirrored: bool) {
        if let Some(feed) = self.camera().second.as_mut().filter(|feed| feed.mirrored != mirrored) {
            (feed.mirrored, feed.sight.picture) = (mirrored, None);
        }
    }

    /// Flips the picture from now on. A calibration holds for the picture as it was flipped then, so each way keeps its own.
    pub fn set_mirrored(&self, mirrored: bool) -> Result<()> {
        self.remember_mirroring(mirrored);
        {
            let state = &mut self.camera().main;
            state.is_mirroring_known = true;
            if std::mem::replace(&mut state.mirrored, mirrored) == mirrored {
                return Ok(());
            }
            std::mem::swap(&mut state.sight.calibration, &mut state.flipped_calibration);
            // Calibrating may follow at once, before the next frame has come.
            if let Some(picture) = &mut state.sight.picture {
                Arc::make_mut(picture).mirror();
            }
        }
        let file = self.camera_file();
        let aside = file.with_extension("aside");
        for (from, to) in [(&file, &aside), (&flipped(&file), &file), (&aside, &flipped(&file))] {
            match fs::rename(from, to) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                outcome => outcome.with_context(|| format!("{}: cannot move this file", from.display()))?,
            }
        }
        Ok(())
    }

    fn remember_mirroring(&self, mirrored: bool) {
        let label = self.camera().main.source.label();
        let mut preferences: Preferences = self.home.recall(PREFERENCES).unwrap_or_default();
        for (labels, is_one) in [(&mut preferences.mirrored, mirrored), (&mut preferences.unmirrored, !mirrored)] {
            labels.retain(|other| *other != label);
            labels.extend(is_one.then(|| label.clone()));
        }
        self.home.remember(PREFERENCES, &preferences);
    }

    /// Remembers the source in use for the next evening.
    pub fn remember_source(&self) {
        let source = self.camera().main.source.clone();
        let mut preferences: Preferences = self.home.recall(PREFERENCES).unwrap_or_default();
        match source {
            Source::Webcam(name) => preferences.source = name,
            Source::Stream(address) => preferences.source = (!address.has_secret()).then(|| address.label()),
            Source::Browser => preferences.source = Some(BROWSER.into()),
            Source::Video(_) => {}
        }
        self.home.remember(PREFERENCES, &preferences);
    }

    /// Replaces or forgets the source's calibration. The one before goes to the bin.
    pub fn set_calibration(&self, calibration: Option<Camera>) -> Result<()> {
        self.camera().main.sight.calibration = calibration;
        let file = self.camera_file();
        self.home.keep_a_copy(&file)?;
        match calibration {
            Some(camera) => save::with_folder(&file, files::camera_text(&camera).as_bytes()),
            None if file.exists() => {
                fs::remove_file(&file).with_context(|| format!("{}: cannot remove this file", file.display()))
            }
            None => Ok(()),
        }
    }
}
