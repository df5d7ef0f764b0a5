//! Finds whatever has four straight sides in a part of a picture. A card's rim may have the table's colour, so its
//! paper counts as well, and recognising it makes up for the difference.

use nalgebra::Point2;
use opencv::core::{Mat, Point, Vector};
use opencv::imgproc;

use super::{Corners, diagonal, middle};
use crate::boxes::Bounds;
use crate::rectify::Shrunk;
use crate::{Image, Result};

/// Pixels on the longer side at which a picture is searched. A far card is still fifteen across.
const SEARCH_SIDE: f64 = 680.0;
/// Square pixels there, under which nothing on a card could be made out.
const MIN_AREA: f64 = 200.0;
/// Thresholds that are tried in each channel, and the least levels between two, below which they follow noise.
const THRESHOLDS: usize = 9;
const MIN_STEP: usize = 8;
/// Share of the quadrilateral around it that a blob fills. A torn edge or a finger takes the rest.
const MIN_FILL: f64 = 0.72;
/// Shortest over longest side. A card at a flat slant has a third.
const MIN_SIDE_RATIO: f64 = 0.22;
/// Share of a diagonal within which two outlines are one.
const SAME_OUTLINE: f64 = 0.1;
/// A chequered cloth has any number.
const MAX_OUTLINES: usize = 200;

/// Brightness, red against green, and yellow against blue.
const CHANNELS: [fn([i32; 3]) -> i32; 3] = [
    |[blue, green, red]| (blue + green + red) / 3,
    |[_, green, red]| 128 + (red - green) / 2,
    |[blue, green, red]| 128 + (red + green - 2 * blue) / 4,
];

/// Those that lie wholly within `bounds`, the best filled first.
pub fn outlines(picture: &Image, bounds: Bounds) -> Result<Vec<Corners>> {
    let factor = (picture.width().max(picture.height()) as f64 / SEARCH_SIDE).round().max(1.0) as usize;
    let Some(Shrunk { image, full_from_shrunk }) = Shrunk::new(picture, bounds, factor)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for channel in CHANNELS {
        let levels: Vec<u8> = image.pixels().iter().map(|pixel| channel(pixel.map(i32::from)) as u8).collect();
        let (low, high) = levels.iter().fold((u8::MAX, 0), |(low, high), &level| (low.min(level), high.max(level)));
        let step = (usize::from(high - low) / (THRESHOLDS + 1)).max(MIN_STEP);
        for threshold in (low..high).step_by(step).skip(1) {
            let mask: Vec<u8> = levels.iter().map(|&level| u8::from(level > threshold)).collect();
            found.extend(four_sided(&mask, image.size())?);
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<Corners> = Vec::new();
    for corners in found.into_iter().map(|(_, corners)| corners.map(|corner| full_from_shrunk.apply(corner))) {
        let is_same = |other: &Corners| {
            let gap = (middle(other) - middle(&corners)).norm() + (diagonal(other) - diagonal(&corners)).abs();
            gap < SAME_OUTLINE * diagonal(other)
        };
        if kept.len() < MAX_OUTLINES && !kept.iter().any(is_same) {
            kept.push(corners);
        }
    }
    Ok(kept)
}

/// The blobs and holes of a mask that are nearly quadrilaterals, each with how nearly.
fn four_sided(mask: &[u8], [width, height]: [usize; 2]) -> Result<Vec<(f64, Corners)>> {
    let mut contours = Vector::<Vector<Point>>::new();
    let mask = Mat::new_rows_cols_with_data(height as i32, width as i32, mask)?;
    imgproc::find_contours_def(&mask, &mut contours, imgproc::RETR_LIST, imgproc::CHAIN_APPROX_SIMPLE)?;
    let is_inside = |at: &Point| (1..width as i32 - 1).contains(&at.x) && (1..height as i32 - 1).contains(&at.y);
    let mut found = Vec::new();
    for contour in contours.iter().filter(|contour| contour.len() >= 4) {
        let area = imgproc::contour_area_def(&contour)?;
        if area < MIN_AREA || !contour.as_slice().iter().all(is_inside) {
            continue;
        }
        let mut hull = Vector::<Point>::new();
        imgproc::convex_hull_def(&contour, &mut hull)?;
        let Some(corners) = quadrilateral_around(hull.iter().map(|at| Point2::new(at.x, at.y).cast()).collect()) else {
            continue;
        };
        let fill = area / ((corners[2] - corners[0]).perp(&(corners[3] - corners[1])) / 2.0);
        let sides = [0, 1, 2, 3].map(|side| (corners[(side + 1) % 4] - corners[side]).norm());
        let is_card_like = sides.iter().all(|one| sides.iter().all(|other| *one >= MIN_SIDE_RATIO * other));
        found.extend((fill >= MIN_FILL && is_card_like).then_some((fill, corners)));
    }
    Ok(found)
}

/// Drops the side of a clockwise convex hull whose neighbours, run on until they meet, add the least area, and so on.
fn quadrilateral_around(mut hull: Vec<Point2<f64>>) -> Option<Corners> {
    while hull.len() > 4 {
        let without = |side: usize| {
            let [before, from, to, after] = [hull.len() - 1, 0, 1, 2].map(|step| hull[(side + step) % hull.len()]);
            let run = (to - from).perp(&(to - after)) / (from - before).perp(&(to - after));
            let meeting = from + (from - before) * run;
            (run.is_finite() && run >= 0.0).then(|| ((meeting - from).perp(&(to - from)).abs(), side, meeting))
        };
        let (_, side, meeting) = (0..hull.len()).filter_map(without).min_by(|a, b| a.0.total_cmp(&b.0))?;
        hull[side] = meeting;
        hull.remove((side + 1) % hull.len());
    }
    hull.try_into().ok()
}
