//! Where monuments may stand in a photo from a camera of which nothing is known.

use nalgebra::Point2;
use tableref_referee::uggtect::Part;

use super::kit::Kit;
use super::locate::{Overview, Spot};
use super::study::chosen;
use crate::{Image, Result};

/// A few pixels for [`super::Setup::near`], the likeliest first. Spare parts and clutter may be among them.
pub fn likely_sites(photo: &Image, parts: &[Part]) -> Result<Vec<Point2<f64>>> {
    let kit = Kit::new(parts);
    Ok(chosen(Overview::of(photo)?.spots(&kit), &kit, None).iter().map(Spot::pixel).collect())
}
