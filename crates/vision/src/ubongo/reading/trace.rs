//! Traces plain pictures by their colours. On an even ground this is sharper than the network's map, and it parts
//! pictures that blur has joined.

use nalgebra::{Point2, Vector3};
use ndarray::{Array2, Zip};
use opencv::core::Size;
use opencv::imgproc;

use super::marks::Blob;
use super::raster::{difference, median_colour};
use crate::ubongo::segmentation::{Class, Map, Patch, box_mean, filtered};
use crate::ubongo::window::Window;
use crate::{Image, Result};

/// Cells across the neighbourhood of a picture in which its ground shows, and over which that ground varies little.
const NEAR: f64 = 0.3;
const EVEN: f64 = 1.5;
/// The probability of a picture below which a pixel may be ground, and the levels by which it may then differ from
/// the usual ground.
const GROUND: f32 = 0.3;
const GROUND_SPREAD: u8 = 20;
/// The length of a tint, in levels, that a ground has within itself.
const NOISE: f32 = 20.0;
/// The cosine between two tints that are one paint, more or less blurred.
const SAME_PAINT: f32 = 0.85;
/// The share of its paint below which a pixel is on a picture's rim. From there a picture only fades.
const RIM: f32 = 0.65;

/// How a colour differs from the ground.
type Tint = Vector3<f32>;
type Pixel = (usize, usize);

/// The blobs of one paint each in `image`, which shows `window`. `seen` is the network's view of the same print.
pub(super) fn trace(
    image: &Image,
    window: Window,
    seen: &Patch,
    is_wanted: impl Fn(&[Pixel]) -> bool,
) -> Result<Vec<Blob>> {
    let tints = tints(image, window, seen)?;
    let strengths = box_mean(&tints.map(Tint::norm), 3, 3)?;
    let peaks = greatest(&strengths, 3)?;
    let mut seeds: Vec<Pixel> = Vec::new();
    Zip::indexed(&strengths)
        .and(&peaks)
        .for_each(|at, own, peak| seeds.extend((*own >= peak.max(NOISE)).then_some(at)));
    seeds.sort_by(|a, b| strengths[*b].total_cmp(&strengths[*a]));
    let (mut is_taken, mut blobs) = (Array2::from_elem(tints.dim(), false), Vec::new());
    for seed in seeds {
        if is_taken[seed] {
            continue;
        }
        let around: Tint = beside(seed).iter().chain([&seed]).filter_map(|at| tints.get(*at)).sum();
        let paint = around.normalize() * strengths[seed];
        let pixels = flood(&tints, seed, paint, &mut is_taken);
        if is_wanted(&pixels) {
            blobs.push(Blob::new(window, &pixels, |at| tints.get(at).map(|tint| share(tint, &paint))));
        }
    }
    Ok(blobs)
}

fn share(tint: &Tint, paint: &Tint) -> f32 {
    tint.dot(paint) / paint.norm_squared()
}

/// Those beyond the first row or column are out of any range.
fn beside((row, column): Pixel) -> [Pixel; 4] {
    [(row + 1, column), (row, column + 1), (row.wrapping_sub(1), column), (row, column.wrapping_sub(1))]
}

/// Takes the pixels around `seed` that are more than half this paint.
fn flood(tints: &Array2<Tint>, seed: Pixel, paint: Tint, is_taken: &mut Array2<bool>) -> Vec<Pixel> {
    let (mut pixels, mut done) = (vec![seed], 0);
    is_taken[seed] = true;
    while let Some(&from) = pixels.get(done) {
        done += 1;
        let before = share(&tints[from], &paint);
        for (to, tint) in beside(from).into_iter().filter_map(|to| Some((to, tints.get(to)?))) {
            let next = share(tint, &paint);
            let is_alike = tint.dot(&paint) > SAME_PAINT * tint.norm() * paint.norm();
            if !is_taken[to] && is_alike && next > 0.5 && (before > RIM || next <= before) {
                is_taken[to] = true;
                pixels.push(to);
            }
        }
    }
    pixels
}

fn greatest(map: &Map, side: i32) -> Result<Map> {
    let square = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(side, side))?;
    filtered(map, |source, greatest| imgproc::dilate_def(source, greatest, &square))
}

/// The ground is taken from around the pictures that the network saw, and follows glare and shadow.
fn tints(image: &Image, window: Window, seen: &Patch) -> Result<Array2<Tint>> {
    /// The weight of the usual ground, where little of it is near.
    const PRIOR: f32 = 0.02;
    let pixels = |cells: f64| (cells * f64::from(window.per_cell)) as i32 | 1;
    let colours = ndarray::ArrayView2::from_shape(window.dim(), image.pixels()).expect("it shows the window");
    let is_picture = |at: Point2<f64>| seen.at(Class::Picture, at);
    let pictures = Map::from_shape_fn(window.dim(), |index| is_picture(window.point(index)));
    let near = greatest(&pictures, pixels(NEAR))?;
    let around =
        colours.iter().zip(near.iter().zip(&pictures)).filter(|(_, (near, own))| **near > 0.5 && **own < GROUND);
    let usual = median_colour(&around.map(|(colour, _)| *colour).collect::<Vec<_>>());
    let weights = Zip::from(&colours)
        .and(&pictures)
        .map_collect(|colour, own| f32::from(*own < GROUND && difference(*colour, usual) <= GROUND_SPREAD));
    let mut tints = colours.map(|colour| Tint::from(colour.map(f32::from)) - Tint::from(usual.map(f32::from)));
    let total = box_mean(&weights, pixels(EVEN), pixels(EVEN))?;
    for channel in 0..3 {
        let drift = box_mean(&(tints.map(|tint| tint[channel]) * &weights), pixels(EVEN), pixels(EVEN))?;
        Zip::from(&mut tints)
            .and(&drift)
            .and(&total)
            .for_each(|tint, drift, total| tint[channel] -= drift / (total + PRIOR));
    }
    Ok(tints)
}
