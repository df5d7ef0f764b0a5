//! x
use super::{kit::Kit, study::Study};
use crate::*;
pub fn study<'a>(
    _: &Image,
    _: &'a Kit,
    _: Option<Lens>,
    _: Option<nalgebra::Point2<f64>>,
    _: &Stages,
) -> Result<Option<Study<'a>>> {
    Ok(None)
}
