//! A webcam through OpenCV's capture, for those that nokhwa cannot open.

use nokhwa::utils::FrameFormat;
use opencv::core::{CV_8UC3, Mat};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture, VideoWriter};

use super::CameraTrouble;
use super::frame::Frame;
use super::reader::Feed;

pub struct OpenCvFeed {
    device: VideoCapture,
    bgr: Mat,
}

impl OpenCvFeed {
    /// Takes the first of `sizes` that comes at `min_rate` or more. `None` if the device does not open.
    pub fn open(id: u32, sizes: &[[u32; 2]], rate: u32, min_rate: u32) -> opencv::Result<Option<Self>> {
        let backend = if cfg!(target_os = "linux") { videoio::CAP_V4L2 } else { videoio::CAP_ANY };
        let mut device = VideoCapture::new(id as i32, backend)?;
        // Each is a wish that the camera may ignore. Over USB 2, only MJPEG is fast enough at this size.
        device.set(videoio::CAP_PROP_FOURCC, VideoWriter::fourcc('M', 'J', 'P', 'G')?.into())?;
        for &[width, height] in sizes {
            device.set(videoio::CAP_PROP_FRAME_WIDTH, width.into())?;
            device.set(videoio::CAP_PROP_FRAME_HEIGHT, height.into())?;
            device.set(videoio::CAP_PROP_FPS, rate.into())?;
            if !(1.0..min_rate.into()).contains(&device.get(videoio::CAP_PROP_FPS)?) {
                break;
            }
        }
        Ok(device.is_opened()?.then(|| Self { device, bgr: Mat::default() }))
    }
}

impl Feed for OpenCvFeed {
    fn read(&mut self, frame: &mut Frame) -> Result<bool, CameraTrouble> {
        // OpenCV gives no reason when frames stop.
        if !self.device.grab().unwrap_or(false) {
            return Err(CameraTrouble::Stalled);
        }
        let is_colour = self.device.retrieve_def(&mut self.bgr).unwrap_or(false) && self.bgr.typ() == CV_8UC3;
        let size = [self.bgr.cols() as usize, self.bgr.rows() as usize];
        Ok(is_colour && self.bgr.data_bytes().is_ok_and(|bytes| frame.fill(FrameFormat::RAWBGR, size, bytes)))
    }
}
