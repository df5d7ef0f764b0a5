//! The straight edges of a site's tiles and paper, and of its board. Drawings and cloths make few, since the
//! network says where to look.

use nalgebra::{Point2, Vector2};
use opencv::core::{Mat, Size, Vec4f, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use super::Site;
use crate::ubongo::segmentation::{COVER_SCALE, Class, Map, Segments, blobs, filtered};
use crate::{Homography, Image, Result, Stages, rectify};

/// Cells in a usual area, and along the square around it that mostly holds its board.
const USUAL_CELLS: f64 = 11.0;
const SIDE: i32 = 18;
/// Pixels of that square in the shortest edge that counts.
const MIN_LENGTH: f64 = 6.0;
/// The same for an edge in the picture itself, where drawings make short ones, and across the doubtful rim of a board.
const MIN_FRAME: f64 = 14.0;
const RIM: i32 = 9;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// In pixels of the picture.
    pub ends: [Point2<f64>; 2],
    /// Whether it is a tile's or the paper's, and so on the lattice.
    pub is_on_lattice: bool,
}

impl Edge {
    pub fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).norm()
    }

    pub fn middle(&self) -> Point2<f64> {
        nalgebra::center(&self.ends[0], &self.ends[1])
    }
}

pub(super) struct Edges {
    pub all: Vec<Edge>,
    /// Pixels of the picture that the site's paper and tiles fill, and one of them near the middle.
    pub pixels: f64,
    pub centre: Point2<f64>,
}

pub(super) fn of(image: &Image, site: &Site, stages: &Stages) -> Result<Edges> {
    let (shrink, side) = ((site.pixels / USUAL_CELLS).sqrt() / f64::from(COVER_SCALE), (SIDE * COVER_SCALE) as usize);
    let pixel_from_near =
        Homography::scaling(shrink, site.centre().coords - Vector2::repeat(shrink * side as f64 / 2.0));
    let segments = Segments::of(rectify(image, pixel_from_near, [side; 2])?);
    stages.show("site", || Ok(segments.picture()));
    let pixel = |(row, column): &(usize, usize)| pixel_from_near.apply(Point2::new(*column, *row).cast());
    // Of several blobs, the one with most pixels in the site.
    let own = |map: &Map| {
        let within = |blob: &Vec<(usize, usize)>| {
            blob.iter().filter(|at| crate::boxes::holds(&site.bounds, pixel(at), 0.0)).count()
        };
        Ok::<_, crate::Error>(blobs(map, 0.3)?.into_iter().max_by_key(within).unwrap_or_default())
    };
    let (area, board) = (own(&segments.area())?, own(&segments[Class::Board])?);
    let faces = &segments[Class::Tile] * &(1.0 - &segments[Class::Seam]);
    let lines_in = |levels: &[u8], is_on_lattice: bool| {
        let (levels, mut lines) =
            (Mat::new_rows_cols_with_data(side as i32, side as i32, levels)?, Vector::<Vec4f>::new());
        imgproc::create_line_segment_detector_def()?.detect_def(&levels, &mut lines)?;
        let ends = |line: Vec4f| [0, 2].map(|end| pixel_from_near.apply(Point2::new(line[end], line[end + 1]).cast()));
        Ok::<Vec<Edge>, crate::Error>(lines.iter().map(|line| Edge { ends: ends(line), is_on_lattice }).collect())
    };
    let mut all = Vec::new();
    for map in [&faces, &segments[Class::Paper]] {
        let mut levels = vec![0_u8; side * side];
        area.iter()
            .for_each(|(row, column)| levels[row * side + column] = ((map[(*row, *column)] - 0.3) / 0.7 * 255.0) as u8);
        all.extend(lines_in(&levels, true)?);
    }
    // The board's own edges and frames are long, and sharper in the picture than in any map.
    let mut near_board = Map::zeros((side, side));
    board.iter().chain(&area).for_each(|pixel| near_board[*pixel] = 1.0);
    let near_board = filtered(&near_board, |map, wider| imgproc::blur_def(map, wider, Size::new(RIM, RIM)))?;
    let is_on_board = |pixel: &Point2<f64>| {
        let at = pixel_from_near.inverse().apply(*pixel);
        near_board.get((at.y as usize, at.x as usize)).is_some_and(|share| *share > 0.05)
    };
    let greens: Vec<u8> = segments.image.pixels().iter().map(|[_, green, _]| *green).collect();
    let is_frame = |edge: &Edge| edge.length() >= MIN_FRAME * shrink && edge.ends.iter().all(is_on_board);
    all.extend(lines_in(&greens, false)?.into_iter().filter(is_frame));
    // Beyond the picture its edge is repeated, which draws lines.
    let whole = [Point2::origin(), Point2::from(image.size()).cast()];
    all.retain(|edge| edge.length() >= MIN_LENGTH * shrink && crate::boxes::holds(&whole, edge.middle(), 0.0));
    let off_centre = |at: &Point2<f64>| (at - site.centre()).norm();
    let centre = area.iter().map(pixel).min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or(site.centre());
    Ok(Edges { all, pixels: area.len() as f64 * shrink * shrink, centre })
}
