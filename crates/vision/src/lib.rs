//! Pixels to observations: sources of pictures, calibration, and what lies on the table.

mod boxes;
pub mod calibration;
mod camera;
mod draw;
mod error;
mod homography;
mod image;
pub mod network;
mod numbers;
mod rectify;
pub mod source;
mod stages;
pub mod ubongo;
pub mod uggtect;
mod view;

pub use camera::{Camera, Lens};
pub use error::{Error, Result};
pub use homography::Homography;
pub use image::Image;
pub use rectify::rectify;
pub use stages::Stages;
