//! Traces what may be tiles, and reads each on the table's plane.

use nalgebra::{Point2, Rotation2, Vector2};
use opencv::core::{CV_8U, Mat, Point, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use super::super::blobs::{Blob, Levels};
use super::super::fit::Fit;
use super::super::grid;
use super::super::lattice::Lattice;
use super::super::patch::Patch;
use super::super::raster::{self, Colour};
use crate::boxes::bounds;
use crate::{Homography, Image, Result};

/// Differences from the table, or changes across a pixel, at which blobs are traced.
const LEVELS: [u8; 7] = [9, 14, 21, 31, 46, 68, 100];
/// Working pixels in the smallest blob: two cells of seven pixels.
const MIN_PIXELS: usize = 100;
/// Blobs that are looked at in each view, the largest first.
const MAX_BLOBS: usize = 250;
/// An outline's length over the width plus the height of its blob, at most.
const MAX_WINDING: usize = 5;
/// Pixels for each cell of a tile seen from above, and cells of table around it.
const CELL: f64 = 14.0;
const MARGIN: f64 = 1.4;
/// Cells around a blob that are kept when its neighbours are painted out.
const KEPT: f64 = 0.22;
/// Sizes of cell that are tried, over the plane's.
const SCALES: [f32; 5] = [0.9, 0.95, 1.0, 1.05, 1.1];
/// Cells by which a blob's outline may miss the tile's.
const MAX_MISFIT: f64 = 0.08;
/// The same at levels so low that a carpet has blobs too.
const MAX_FAINT_MISFIT: f64 = 0.05;
const FAINT_LEVEL: u8 = 21;
/// [`Fit::quality`] below which a blob is no tile.
const MIN_QUALITY: f32 = 0.52;

/// A blob, and the view and ground in which it was found.
pub(super) struct Outline<'a> {
    pub points: Vec<Point2<f64>>,
    pub level: u8,
    view: &'a Image,
    ground: Option<Colour>,
}

/// The outlines of what differs from `ground` in `view`, or with no ground, of what has edges all around.
pub(super) fn trace((view, ground): (&Image, Option<Colour>)) -> Vec<Outline<'_>> {
    let levels = match ground {
        Some(ground) => Levels::of(view, |colour| raster::difference(colour, ground)),
        None => Levels::edges_of(view),
    };
    let mut blobs: Vec<Blob> = LEVELS.iter().flat_map(|&level| levels.blobs(level, MIN_PIXELS)).collect();
    blobs.retain(|blob| (0..2).all(|axis| blob.bounds[0][axis] > 1 && blob.bounds[1][axis] + 1 < view.size()[axis]));
    blobs.sort_by_key(|blob| std::cmp::Reverse(blob.pixels));
    let outline = |blob: &Blob| {
        let points = levels.outline(blob, MAX_WINDING * blob.size().iter().sum::<usize>())?;
        Some(Outline { points, level: blob.level, view, ground })
    };
    blobs.iter().filter_map(outline).take(MAX_BLOBS).collect()
}

/// The tiles that a blob may be, each with its support.
pub(super) fn read(outline: &Outline, plane_from_pixel: &Homography) -> Result<Vec<(f32, Lattice)>> {
    let points: Vec<Point2<f64>> = outline.points.iter().map(|&point| plane_from_pixel.apply(point)).collect();
    let turn = Rotation2::new(-square_angle(&points));
    let [least, most] = bounds(points.iter().map(|point| turn * point));
    let (size, cells) = (most - least, raster::enclosed_area(&points).abs());
    if !(size.min() > 0.7 && size.max() < 5.7 && (1.4..9.0).contains(&cells)) {
        return Ok(Vec::new());
    }
    let flat_from_plane = Homography::scaling(CELL, (Vector2::repeat(MARGIN) - least.coords) * CELL)
        * Homography::from_matrix(turn.to_homogeneous());
    let pixel_from_flat = (flat_from_plane * *plane_from_pixel).inverse();
    let pixels = |cells: Vector2<f64>| [cells.x, cells.y].map(|cells| (cells * CELL).round() as usize);
    let pixel_from_centres = pixel_from_flat * Homography::scaling(1.0, Vector2::repeat(0.5));
    let mut flat = crate::rectify(outline.view, pixel_from_centres, pixels(size.add_scalar(2.0 * MARGIN)))?;
    let flat_from_pixel = pixel_from_centres.inverse();
    paint_out_neighbours(&mut flat, outline.points.iter().map(|&point| flat_from_pixel.apply(point)))?;
    let blob = Blob::within([pixels(Vector2::repeat(MARGIN)), pixels(size.add_scalar(MARGIN))], outline.level);
    let patches = [false, true].into_iter().filter_map(|is_keen| Patch::around(&flat, &blob, outline.ground, is_keen));
    let fits = patches.flat_map(|patch| SCALES.map(|scale| grid::fits(&patch, scale * CELL as f32))).flatten();
    // A fit that leaves much of the blob over is one of several tiles that touch, or a piece of something else.
    let is_tile = |fit: &Fit| fit.quality >= MIN_QUALITY && cells < 1.25 * fit.size() as f64 + 0.5;
    let reading = |fit: Fit| {
        let corner = Vector2::from(fit.bounds()[0].map(f64::from));
        let pixel_from_cell = pixel_from_flat * Homography::scaling(fit.cell.into(), corner);
        let lattice = Lattice { shape: fit.shape(), pixel_from_cell, misfit: 0.0 };
        // Painting out the neighbours gives even a stain clean edges, so its own outline must be straight as well.
        let points: Vec<Point2<f64>> = outline.points.iter().copied().step_by(outline.points.len() / 80 + 1).collect();
        let misfit = lattice.clone().fitted_to(&points)?.misfit;
        (misfit <= if outline.level > FAINT_LEVEL { MAX_MISFIT } else { MAX_FAINT_MISFIT })
            .then_some((fit.support, Lattice { misfit, ..lattice }))
    };
    let mut fits: Vec<Fit> = fits.filter(is_tile).collect();
    fits.sort_by(|a, b| a.tile().cmp(&b.tile()).then(b.support.total_cmp(&a.support)));
    fits.dedup_by_key(|fit| fit.tile());
    Ok(fits.into_iter().filter_map(reading).collect())
}

/// Paints all that is not within or just around `outline` in the colour that is usual just around it.
fn paint_out_neighbours(flat: &mut Image, outline: impl Iterator<Item = Point2<f64>>) -> Result<()> {
    let outline: Vector<Vector<Point>> =
        [outline.map(|point| Point::new(point.x.round() as i32, point.y.round() as i32)).collect()]
            .into_iter()
            .collect();
    let mut zones = Mat::zeros(flat.height() as i32, flat.width() as i32, CV_8U)?.to_mat()?;
    let (around, kept) = (1, 2);
    for (zone, cells) in [(around, 2.0 * KEPT), (kept, KEPT)] {
        imgproc::polylines(&mut zones, &outline, true, zone.into(), (2.0 * cells * CELL) as i32, imgproc::LINE_8, 0)?;
    }
    imgproc::fill_poly_def(&mut zones, &outline, kept.into())?;
    let zones = zones.data_bytes()?.iter().map(|&zone| i32::from(zone));
    let usual: Vec<Colour> = flat
        .pixels()
        .iter()
        .zip(zones.clone())
        .filter(|(_, zone)| *zone == around)
        .map(|(&colour, _)| colour)
        .collect();
    let usual = raster::median_colour(&usual);
    flat.pixels_mut().iter_mut().zip(zones).filter(|(_, zone)| *zone != kept).for_each(|(colour, _)| *colour = usual);
    Ok(())
}

/// The direction, up to quarter turns, along which most of an outline runs.
fn square_angle(points: &[Point2<f64>]) -> f64 {
    let chords = points.iter().zip(points.iter().cycle().skip(3 + points.len() / 40)).map(|(a, b)| b - a);
    let quadrupled = chords.map(|chord| Rotation2::new(4.0 * chord.y.atan2(chord.x)) * Vector2::x() * chord.norm());
    let sum: Vector2<f64> = quadrupled.sum();
    sum.y.atan2(sum.x) / 4.0
}
