//! Which camera is in use, and what is remembered about each.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tableref_vision::source::{LiveCamera, Video, list_cameras};

use super::{Home, Sight, Table};
use crate::files;

const PREFERENCES: &str = "preferences.json";

/// What was last chosen on the page.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    source: Option<String>,
    /// The labels of the sources whose picture must be flipped.
    mirrored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// By name or number. With neither, the first that is plugged in.
    Webcam(Option<String>),
    Stream(String),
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
        let Some(name) = name else {
            let last = home.recall::<Preferences>(PREFERENCES).and_then(|preferences| preferences.source);
            return Ok(last
                .and_then(|name| Self::camera(&name))
                .unwrap_or(Self::Webcam(webcam_names().into_iter().next())));
        };
        if let Some(camera) = Self::camera(name).filter(|_| !Path::new(name).is_file()) {
            return Ok(camera);
        }
        Video::open(name.as_ref())?;
        Ok(Self::Video(std::path::absolute(name)?))
    }

    /// A stream's address, a webcam's number, or the name of a webcam that is plugged in. Never a file.
    pub fn camera(name: &str) -> Option<Self> {
        let number = name.trim_start_matches("/dev/video");
        let is_named = |webcam: &String| !name.is_empty() && webcam.to_lowercase().contains(&name.to_lowercase());
        match () {
            () if LiveCamera::is_stream_address(name) => Some(Self::Stream(name.into())),
            () if number.parse::<u32>().is_ok() => Some(Self::Webcam(Some(number.into()))),
            () => webcam_names().into_iter().find(is_named).map(|name| Self::Webcam(Some(name))),
        }
    }

    /// For people, and so without a stream's password.
    pub fn label(&self) -> String {
        match self {
            Self::Webcam(name) => name.clone().unwrap_or("The first camera".into()),
            Self::Stream(address) => address.rsplit('@').next().unwrap_or(address).into(),
            Self::Video(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }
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

/// Switches to a source, with the calibration and the mirror switch that are remembered for it.
pub fn choose(table: &Table, source: Source) -> Result<()> {
    let preferences: Preferences = table.home.recall(PREFERENCES).unwrap_or_default();
    let calibration = match &table.home.given.camera {
        Some(given) => Some(files::read_camera(given)?),
        None => files::read_camera(&table.home.camera_file(&source.label())).ok(),
    };
    table.with(|shared| {
        shared.mirrored = preferences.mirrored.contains(&source.label());
        shared.sight = Sight { calibration, is_video: matches!(source, Source::Video(_)), ..Sight::default() };
        shared.trouble = None;
        shared.source = source;
    });
    Ok(())
}

/// Remembers the source in use and its mirror switch for the next evening.
pub fn remember(table: &Table) {
    let (source, mirrored) = table.with(|shared| (shared.source.clone(), shared.mirrored));
    let mut preferences: Preferences = table.home.recall(PREFERENCES).unwrap_or_default();
    preferences.mirrored.retain(|label| *label != source.label());
    preferences.mirrored.extend(mirrored.then(|| source.label()));
    match source {
        Source::Webcam(name) => preferences.source = name,
        Source::Stream(address) => preferences.source = Some(address),
        Source::Video(_) => {}
    }
    table.home.remember(PREFERENCES, &preferences);
}

pub fn forget_calibration(table: &Table) -> Result<()> {
    let path = table.with(|shared| {
        shared.sight.calibration = None;
        table.home.camera_file(&shared.source.label())
    });
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("{}: cannot remove this file", path.display())),
    }
}
