//! Straight edges of the things that lie on the table, grouped by thing.

use nalgebra::{Point2, Vector2};
use opencv::core::{CV_8UC1, Mat, Point, Scalar, Size, Vec4f, Vector};
use opencv::imgproc;
use opencv::prelude::*;
use rayon::prelude::*;

use super::spread::Widespread;
use crate::numbers::ramp;
use crate::ubongo::cover::flat::{Colour, soft_log};
use crate::{Image, Result};

/// Pixels along the longer side of the picture in which edges are found, and of the one in which things are.
const EDGE_SIZE: usize = 1280;
const THING_SIZE: usize = 256;
/// In pixels of the first of those.
const SHORTEST_EDGE: f64 = 12.0;
/// Contrasts on the soft log scale: that of wood grain, and that of a clear edge.
const CONTRAST: [f32; 2] = [0.08, 0.4];
/// A colour is the table's if it shows in this many of the 8 x 8 parts of the picture.
const TABLE_PARTS: u32 = 22;
/// The weight of an edge with the table's colours on both sides.
const TABLE_WEIGHT: f64 = 0.1;
/// The share of the picture that a board fills at the least, and the most things that are tried.
const SMALLEST_THING: f64 = 0.006;
const MOST_THINGS: usize = 8;
const MOST_EDGES: usize = 400;

#[derive(Clone, Copy)]
pub struct Edge {
    /// In units of the picture's longer side, from its middle.
    pub ends: [Point2<f64>; 2],
    pub weight: f64,
}

/// The edges of each thing, largest first, and last those of the whole picture, which a board may fill.
pub fn by_thing(image: &Image, region: [Point2<f64>; 2]) -> Result<Vec<Vec<Edge>>> {
    let (fine, coarse) = (shrunk(image, EDGE_SIZE)?, shrunk(image, THING_SIZE)?);
    let table = table_colours(&coarse);
    let [low, high] = region.map(|corner| {
        (corner * longer_side(&fine) / longer_side(image)).map(|at| at as usize).inf(&fine.size().into())
    });
    let edges: Vec<Edge> =
        segments(&fine, low, high - low)?.into_iter().filter_map(|ends| weigh(&fine, &table, ends)).collect();
    let (middle, side) = (middle_of(&coarse), longer_side(&coarse));
    let mut things = Vec::new();
    for hull in hulls_of_things(&table, &coarse)? {
        let is_within = |end: &Point2<f64>| {
            let pixel = middle + end.coords * side;
            imgproc::point_polygon_test(&hull, (pixel.x as f32, pixel.y as f32).into(), false)
                .is_ok_and(|side| side >= 0.0)
        };
        things.push(edges.iter().copied().filter(|edge| edge.ends.iter().all(is_within)).collect());
    }
    things.push(edges);
    for edges in &mut things {
        edges.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        edges.truncate(MOST_EDGES);
    }
    Ok(things)
}

pub fn longer_side(image: &Image) -> f64 {
    image.width().max(image.height()) as f64
}

pub fn middle_of(image: &Image) -> Point2<f64> {
    Point2::from(image.size().map(|side| (side as f64 - 1.0) / 2.0))
}

fn shrunk(image: &Image, most: usize) -> Result<Image> {
    let [width, height] =
        image.size().map(|side| (side as f64 * (most as f64 / longer_side(image)).min(1.0)).ceil() as usize);
    image.resized(width, height)
}

fn colour_of(pixel: [u8; 3]) -> Colour {
    soft_log(Colour::from(pixel.map(f32::from)) / 255.0)
}

/// In each channel by itself, since a board may be as bright as its table.
fn segments(image: &Image, corner: Point2<usize>, size: Vector2<usize>) -> Result<Vec<[Point2<f64>; 2]>> {
    if (size.min() as f64) < SHORTEST_EDGE {
        return Ok(Vec::new());
    }
    // The square root gives dark print as much say as light.
    let roots: Vec<u8> = (0..=255_u16).map(|level| (level * 255).isqrt() as u8).collect();
    let in_channel = |channel: usize| {
        let rows = image.pixels().chunks(image.width()).skip(corner.y).take(size.y);
        let levels: Vec<u8> =
            rows.flat_map(|row| &row[corner.x..][..size.x]).map(|pixel| roots[usize::from(pixel[channel])]).collect();
        let levels = Mat::new_rows_cols_with_data(size.y as i32, size.x as i32, &levels)?;
        let mut found = Vector::<Vec4f>::new();
        imgproc::create_line_segment_detector_def()?.detect_def(&levels, &mut found)?;
        Ok(found
            .iter()
            .map(|line| [0, 2].map(|end| Point2::new(line[end], line[end + 1]).cast() + corner.coords.cast()))
            .collect())
    };
    Ok((0..3).into_par_iter().map(in_channel).collect::<Result<Vec<Vec<_>>>>()?.concat())
}

fn weigh(image: &Image, table: &Widespread, [from, to]: [Point2<f64>; 2]) -> Option<Edge> {
    const SAMPLES: u8 = 5;
    let length = Some((to - from).norm()).filter(|length| *length >= SHORTEST_EDGE)?;
    let across = Vector2::new(from.y - to.y, to.x - from.x) * 2.5 / length;
    let mean = |offset: Vector2<f64>| {
        let mut sum = Colour::zeros();
        for step in 0..SAMPLES {
            let pixel = (from.lerp(&to, (f64::from(step) + 0.5) / f64::from(SAMPLES)) + offset)
                .map(|at| ((at + 0.5) as i32).max(0));
            sum += colour_of(*image.pixels().get(pixel.y as usize * image.width() + pixel.x as usize)?);
        }
        Some(sum / f32::from(SAMPLES))
    };
    let (left, right) = (mean(across)?, mean(-across)?);
    let contrast = Some(ramp((left - right).norm(), CONTRAST[0], CONTRAST[1])).filter(|contrast| *contrast > 0.0)?;
    let rarity = if table.holds(left) && table.holds(right) { TABLE_WEIGHT } else { 1.0 };
    let ends = [from, to].map(|end| Point2::from((end - middle_of(image)) / longer_side(image)));
    Some(Edge { ends, weight: length * f64::from(contrast) * rarity })
}

fn table_colours(image: &Image) -> Widespread {
    let part =
        |index: usize| index / image.width() * 8 / image.height() * 8 + index % image.width() * 8 / image.width();
    Widespread::of(
        image.pixels().iter().enumerate().map(|(index, pixel)| (colour_of(*pixel), part(index))),
        TABLE_PARTS,
    )
}

fn hulls_of_things(table: &Widespread, image: &Image) -> Result<Vec<Vector<Point>>> {
    let mut mask =
        Mat::new_rows_cols_with_default(image.height() as i32, image.width() as i32, CV_8UC1, Scalar::default())?;
    for (mark, pixel) in mask.data_bytes_mut()?.iter_mut().zip(image.pixels()) {
        *mark = u8::from(!table.holds(colour_of(*pixel)));
    }
    let (mut solid, mut grown, mut outlines) = (Mat::default(), Mat::default(), Vector::<Vector<Point>>::new());
    imgproc::median_blur(&mask, &mut solid, 3)?;
    imgproc::dilate_def(
        &solid,
        &mut grown,
        &imgproc::get_structuring_element_def(imgproc::MORPH_RECT, Size::new(7, 7))?,
    )?;
    imgproc::find_contours_def(&grown, &mut outlines, imgproc::RETR_EXTERNAL, imgproc::CHAIN_APPROX_SIMPLE)?;
    let mut hulls = Vec::new();
    for outline in outlines {
        let mut hull = Vector::<Point>::new();
        imgproc::convex_hull_def(&outline, &mut hull)?;
        hulls.push((imgproc::contour_area_def(&hull)? / image.pixels().len() as f64, hull));
    }
    hulls.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(hulls
        .into_iter()
        .take(MOST_THINGS)
        .filter(|(share, _)| *share >= SMALLEST_THING)
        .map(|(_, hull)| hull)
        .collect())
}
