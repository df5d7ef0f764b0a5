//! A webcam through nokhwa, with OpenCV's capture to fall back on. On macOS it is always OpenCV's.

use std::sync::OnceLock;

use nokhwa::utils::{CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType, frame_formats};
use nokhwa::{Camera, NokhwaError};

use super::CameraTrouble;
use super::devices::{self, Device};
use super::opencv_webcam::OpenCvFeed;
use super::reader::{Connect, Feed};

/// Best first. 1080p is enough for four boards, and more only costs time.
const SIZES: [[u32; 2]; 3] = [[1920, 1080], [1280, 720], [640, 480]];
/// Frames a second.
const BEST_RATE: u32 = 30;
/// Under this, calls come late.
const MIN_GOOD_RATE: u32 = 10;
/// Each try takes a moment on a USB camera.
const MAX_FORMATS_TRIED: usize = 12;

pub struct Webcam {
    choice: Option<String>,
    /// The device that first gave a feed.
    known: OnceLock<Device>,
}

impl Webcam {
    pub fn new(choice: Option<&str>) -> Self {
        // On macOS this asks the user for permission. Elsewhere it does nothing.
        nokhwa::nokhwa_initialize(|_| {});
        Self { choice: choice.map(String::from), known: OnceLock::new() }
    }

    fn device(&self) -> Result<Device, CameraTrouble> {
        let devices = devices::list()?;
        if let Some(known) = self.known.get() {
            return devices::find_again(&devices, known).cloned().ok_or(CameraTrouble::Unplugged);
        }
        devices::choose(&devices, self.choice.as_deref()).cloned().ok_or_else(|| match &self.choice {
            Some(choice) if !devices.is_empty() => CameraTrouble::NotFound(choice.clone()),
            _ => CameraTrouble::NonePresent,
        })
    }
}

impl Connect for Webcam {
    fn connect(&self, last: &CameraTrouble) -> Result<Box<dyn Feed>, CameraTrouble> {
        if !nokhwa::nokhwa_check() {
            return Err(CameraTrouble::NoPermission);
        }
        let device = self.device()?;
        let native = match last {
            // There nokhwa can pair one format with another's frame rate, on which macOS aborts the whole program.
            _ if cfg!(target_os = "macos") => Err(CameraTrouble::Failed("it does not open".into())),
            CameraTrouble::Corrupt => Err(CameraTrouble::Corrupt),
            _ => set_best_format(device.id)
                .map_err(CameraTrouble::from_driver)
                .and_then(|camera| start(device.id, camera)),
        };
        let feed: Box<dyn Feed> = match native {
            Ok(feed) => feed,
            // nokhwa refuses a device that was left at an odd rate or in a pixel format that it does not know.
            Err(trouble @ (CameraTrouble::Failed(_) | CameraTrouble::Corrupt)) => {
                Box::new(OpenCvFeed::open(device.id, &SIZES, BEST_RATE, MIN_GOOD_RATE).ok().flatten().ok_or(trouble)?)
            }
            Err(trouble) => return Err(trouble),
        };
        self.known.get_or_init(|| device);
        Ok(feed)
    }
}

/// nokhwa's own ways to choose a format fail or pick a useless one, so this lists them and asks for one exactly.
fn set_best_format(id: u32) -> Result<Camera, NokhwaError> {
    let request = |kind| RequestedFormat::with_formats(kind, frame_formats());
    let mut camera = Camera::new(CameraIndex::Index(id), request(RequestedFormatType::None))?;
    // A rate of 12.5 is listed as 25 and then refused, so the next best is tried too.
    let mut outcome = Ok(camera.camera_format());
    for format in best_first(camera.compatible_camera_formats()?).into_iter().take(MAX_FORMATS_TRIED) {
        outcome = camera.set_camera_requset(request(RequestedFormatType::Exact(format)));
        if outcome.is_ok() {
            break;
        }
    }
    outcome?;
    Ok(camera)
}

pub fn best_first(mut formats: Vec<CameraFormat>) -> Vec<CameraFormat> {
    formats.sort_by_key(|format| {
        let pixels = u64::from(format.width()) * u64::from(format.height());
        (
            format.format() == FrameFormat::GRAY,
            MIN_GOOD_RATE.saturating_sub(format.frame_rate()),
            pixels.abs_diff(u64::from(SIZES[0][0] * SIZES[0][1])),
            format.frame_rate().abs_diff(BEST_RATE),
            // Of two that are otherwise equal, the uncompressed one is cheaper to convert.
            format.format() == FrameFormat::MJPEG,
        )
    });
    formats
}

#[cfg(target_os = "linux")]
fn start(id: u32, camera: Camera) -> Result<Box<dyn Feed>, CameraTrouble> {
    let format = camera.camera_format();
    // The device keeps its format, and gives buffers to only one who has it open.
    drop(camera);
    let feed = super::v4l2::V4l2Feed::open(id, format.format(), [format.width() as usize, format.height() as usize]);
    Ok(Box::new(feed.map_err(CameraTrouble::from_driver)?))
}

#[cfg(not(target_os = "linux"))]
fn start(_: u32, mut camera: Camera) -> Result<Box<dyn Feed>, CameraTrouble> {
    camera.open_stream().map_err(CameraTrouble::from_driver)?;
    Ok(Box::new(camera))
}

#[cfg(not(target_os = "linux"))]
impl Feed for Camera {
    fn read(&mut self, frame: &mut super::frame::Frame) -> Result<bool, CameraTrouble> {
        let format = self.camera_format();
        let bytes = self.frame_raw().map_err(CameraTrouble::from_driver)?;
        Ok(frame.fill(format.format(), [format.width() as usize, format.height() as usize], &bytes))
    }
}
