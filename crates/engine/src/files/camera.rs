//! Camera files: a lens, and where the table lies.

use std::ops::RangeInclusive;
use std::path::Path;

use nalgebra::Isometry3;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tableref_vision::{Camera, Lens};

use super::document::{Document, Mistake, Numbers, Result, VERSION};
use super::text::{list, read_text};

/// Pixels along one side.
const SIDES: RangeInclusive<f64> = 16.0..=65_536.0;
/// Pixels, from a fisheye's thumbnail to a long lens.
const FOCAL_LENGTHS: RangeInclusive<f64> = 10.0..=1_000_000.0;
/// Fits with all five terms give large values that cancel.
const DISTORTIONS: RangeInclusive<f64> = -1000.0..=1000.0;
/// A whole turn either way, so that degrees typed by mistake are caught.
const RADIANS: RangeInclusive<f64> = -6.3..=6.3;
/// Millimetres: beyond any room.
const DISTANCES: RangeInclusive<f64> = -100_000.0..=100_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraFile {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    size: Numbers,
    focal: Numbers,
    #[serde(alias = "center")]
    centre: Numbers,
    distortion: Numbers,
    table: Option<TableEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [table] section")]
struct TableEntry {
    rotation: Numbers,
    translation: Numbers,
}

/// Reads a camera file.
pub fn read_camera(path: &Path) -> Result<Camera> {
    parse_camera(&path.display().to_string(), &read_text(path)?)
}

/// The camera as it is for pictures of `size`.
pub fn read_camera_for(path: &Path, size: [usize; 2]) -> Result<Camera> {
    let camera = read_camera(path)?;
    camera.scaled_to(size).ok_or_else(|| {
        let ([width, height], [picture_width, picture_height]) = (camera.lens.size, size);
        let cause = format!(
            "this camera was calibrated at {width} x {height}, and the picture's aspect differs \
             ({picture_width} x {picture_height}). Calibrate again with a picture like this one"
        );
        Mistake::in_file(path.display(), cause)
    })
}

/// `origin` names the text in messages.
pub fn parse_camera(origin: &str, text: &str) -> Result<Camera> {
    let document = Document::new(origin, text);
    let file: CameraFile = document.parse()?;
    let [width, height] = document.numbers("size", &file.size, SIDES)?;
    let side = |pixels| document.whole("size", pixels, file.size.span(), SIDES).map(|pixels| pixels as usize);
    let lens = Lens {
        size: [side(width)?, side(height)?],
        focal: document.numbers::<2>("focal", &file.focal, FOCAL_LENGTHS)?.into(),
        centre: document.numbers::<2>("centre", &file.centre, 0.0..=width.max(height))?.into(),
        distortion: document.numbers("distortion", &file.distortion, DISTORTIONS)?,
    };
    Ok(Camera { lens, camera_from_table: file.table.map(|table| table.check(&document)).transpose()? })
}

impl TableEntry {
    fn check(&self, document: &Document) -> Result<Isometry3<f64>> {
        let rotation = document.numbers::<3>("rotation", &self.rotation, RADIANS)?;
        let translation = document.numbers::<3>("translation", &self.translation, DISTANCES)?;
        let camera_from_table = Isometry3::new(translation.into(), rotation.into());
        if camera_from_table.inverse().translation.z <= 0.0 {
            let cause = "this puts the camera under the table, whose z axis must point up. Calibrate again";
            return Err(document.mistake(self.translation.span(), cause));
        }
        Ok(camera_from_table)
    }
}

/// A camera's file.
pub fn camera_text(camera: &Camera) -> String {
    let Lens { size, focal, centre, distortion } = &camera.lens;
    let mut text = format!("# A camera for tableref, in OpenCV's conventions.\nversion = {VERSION}\nsize = {size:?}\n");
    text += &format!("focal = {}\ncentre = {}\n", list(focal.as_slice(), 3), list(centre.coords.as_slice(), 3));
    text += &format!("distortion = {}\n", list(distortion, 6));
    if let Some(table) = &camera.camera_from_table {
        text += &format!("\n[table]\nrotation = {}\n", list(table.rotation.scaled_axis().as_slice(), 6));
        text += &format!("translation = {}\n", list(table.translation.vector.as_slice(), 3));
    }
    text
}
