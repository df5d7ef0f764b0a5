//! Pixels to observations: sources of pictures, calibration, and what lies on the table.

mod boxes;
pub mod calibration;
mod camera;
mod draw;
mod error;
mod homography;
mod image;
mod numbers;
pub mod source;
mod stages;
pub mod ubongo;
pub mod uggtect;
mod view;

pub use camera::{Camera, Lens};
pub use error::{Error, Result};
pub use homography::Homography;
pub use image::Image;
pub use stages::Stages;
