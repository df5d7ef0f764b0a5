//! Where a board still has the colour that it had when it was empty. This is a second opinion beside the network's.

use ndarray::{Array2, Zip};
use opencv::core::Size;
use opencv::imgproc;
use tableref_referee::ubongo::Shape;

use super::colours::{Colour, Rectified};
use crate::ubongo::cells::is_near;
use crate::ubongo::segmentation::{Class, Map, Patch, filtered};
use crate::ubongo::window::Window;
use crate::{Image, Result};

/// Pixels along a cell at which the two are compared. More would only show noise.
const CHANGE_SCALE: i32 = 4;
/// Cells over which the light is taken to vary little.
const LIGHT_SPREAD: f64 = 1.0;
/// What is left of a change of light, on the soft log scale, in hue and in brightness: a tile shades its neighbour.
const HUE_NOISE: f32 = 0.05;
const BRIGHTNESS_NOISE: f32 = 0.16;
/// The share of the light's change on the print by which it may differ on paper, which is of another colour.
const LIGHT_DOUBT: f32 = 0.5;

/// For each pixel of the patch, from 1 where it is as it was to 0. `empty` is the same view as the patch's.
pub(super) fn sameness(empty: &Image, patch: &Patch, area: &Shape) -> Result<Map> {
    let (pixel_from_cell, window) =
        (patch.window.cell_from_pixel().inverse(), Window { per_cell: CHANGE_SCALE, ..patch.window });
    let [empty, now] = [empty, &patch.segments.image].map(|image| Rectified::of(image, &pixel_from_cell, window));
    let difference = &now.colours - &empty.colours;
    let light = light_field(&difference, now.window, patch, area)?;
    let coarse = Zip::from(&difference).and(&light).map_collect(|difference, light| {
        let hue = |colour: Colour| colour.add_scalar(-colour.mean()).norm();
        let (left, doubt) = (difference - light, LIGHT_DOUBT * (hue(*light) + light.mean().abs() / 2.0));
        let distance = (hue(left) / (HUE_NOISE + doubt)).powi(2) + (left.mean() / (BRIGHTNESS_NOISE + doubt)).powi(2);
        1.0 / (1.0 + distance * distance)
    });
    let ratio = (patch.window.per_cell / CHANGE_SCALE) as usize;
    Ok(Map::from_shape_fn(patch.window.dim(), |(row, column)| coarse[(row / ratio, column / ratio)]))
}

/// The change on the print around the area, spread smoothly over all of the window.
fn light_field(difference: &Array2<Colour>, window: Window, patch: &Patch, area: &Shape) -> Result<Array2<Colour>> {
    let weights = Map::from_shape_fn(window.dim(), |index| {
        let at = window.point(index);
        let print = patch.at(Class::Board, at) - patch.at(Class::Tile, at) - patch.at(Class::Hand, at);
        if is_near(area, at, 0.3) { 0.0 } else { print.max(0.0).powi(2) }
    });
    let deviation = LIGHT_SPREAD * f64::from(window.per_cell);
    let spread = |map: &Map| {
        filtered(map, |source, blurred| imgproc::gaussian_blur_def(source, blurred, Size::default(), deviation))
    };
    let channel = |channel: usize| spread(&(difference.map(|colour| colour[channel]) * &weights));
    let ([blue, green, red], total) = ([channel(0)?, channel(1)?, channel(2)?], spread(&weights)?);
    Ok(Zip::from(&blue)
        .and(&green)
        .and(&red)
        .and(&total)
        .map_collect(|blue, green, red, total| Colour::new(*blue, *green, *red) / (total + 1e-5)))
}
