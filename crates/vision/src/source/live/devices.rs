//! The webcams that this computer has.

use nokhwa::utils::{ApiBackend, CameraInfo};

use super::CameraTrouble;
use crate::Result;

/// A webcam that is plugged in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// The system's number for it, which may change when it is plugged in again.
    pub id: u32,
    /// What its maker calls it.
    pub name: String,
}

/// In order of their numbers. No camera is switched on.
pub fn list_cameras() -> Result<Vec<Device>> {
    Ok(list()?)
}

pub fn list() -> std::result::Result<Vec<Device>, CameraTrouble> {
    let found = nokhwa::query(ApiBackend::Auto).map_err(CameraTrouble::from_driver)?;
    if cfg!(target_os = "macos") {
        return Ok(by_unique_id(found));
    }
    let devices = found.iter().zip(0..).map(|(info, position)| Device {
        id: info.index().as_index().unwrap_or(position),
        name: info.human_name().trim().into(),
    });
    let mut devices: Vec<_> = devices.filter(gives_pictures).collect();
    devices.sort_by_key(|device| device.id);
    Ok(devices)
}

/// macOS lists its cameras in any order. OpenCV, which opens them, counts them in that of their unique ids.
pub fn by_unique_id(mut found: Vec<CameraInfo>) -> Vec<Device> {
    found.sort_by_key(CameraInfo::misc);
    found.iter().zip(0..).map(|(info, id)| Device { id, name: info.human_name().trim().into() }).collect()
}

/// Linux lists a second device for each webcam's metadata. One that cannot be asked stays, so that
/// opening it tells the user why.
#[cfg(target_os = "linux")]
fn gives_pictures(device: &Device) -> bool {
    let abilities = v4l::Device::new(device.id as usize).and_then(|device| device.query_caps());
    abilities.map_or(true, |abilities| abilities.capabilities.contains(v4l::capability::Flags::VIDEO_CAPTURE))
}

#[cfg(not(target_os = "linux"))]
fn gives_pictures(_: &Device) -> bool {
    true
}

/// The device that `choice` names by number or by a part of its name, or the first.
pub fn choose<'a>(devices: &'a [Device], choice: Option<&str>) -> Option<&'a Device> {
    let Some(choice) = choice else { return devices.first() };
    match choice.trim_start_matches("/dev/video").parse::<u32>() {
        Ok(id) => devices.iter().find(|device| device.id == id),
        Err(_) => devices.iter().find(|device| device.name.to_lowercase().contains(&choice.to_lowercase())),
    }
}

/// A device that worked before, under whichever number it has now. Another camera never takes its place.
pub fn find_again<'a>(devices: &'a [Device], known: &Device) -> Option<&'a Device> {
    devices.iter().filter(|device| device.name == known.name).min_by_key(|device| device.id != known.id)
}
