//! Finds areas however much of them is covered, and the lattices that they may lie on.
//!
//! The network marks paper and tiles in the whole picture. Each cluster of them that lies on a board is looked at
//! again at a good size. Its straight `edges` give the `plane` of the table, and their spacing the `lattices`.

mod edges;
mod lattices;
mod plane;

use std::sync::{Arc, OnceLock};

use nalgebra::{Point2, Vector2};

pub(super) use self::lattices::Grid;
use self::lattices::Guess;
use super::once;
use super::segmentation::{Class, Segments, blobs};
use crate::boxes::{Bounds, bounds, holds};
use crate::{Homography, Image, Result, Stages, rectify};

/// Pixels along the longer side of the whole picture, for far boards and for near ones. The network knows cells
/// of 8 to 24 pixels.
const SEARCH_SIZES: [f64; 2] = [640.0, 288.0];
/// Pixels of the smallest area at those sizes.
const MIN_PIXELS: usize = 170;
/// Clusters that are tried, at most: four players' boards, two stacks, and some clutter.
const MAX_SITES: usize = 10;
/// The mean probability of a board under a cluster, at least.
const MIN_BOARD: f32 = 0.5;

/// Paper and tiles that hang together on a board.
#[derive(Clone, Debug)]
pub(super) struct Site {
    /// In pixels of the picture.
    pub bounds: Bounds,
    pixels: f64,
    /// The share of it that is tiles.
    pub covered: f32,
    /// As far as they have been asked for. Copies of a site share them.
    lattices: Arc<OnceLock<Vec<Lattice>>>,
}

#[derive(Debug)]
struct Lattice {
    guess: Guess,
    grid: OnceLock<Option<Grid>>,
}

impl Site {
    pub fn centre(&self) -> Point2<f64> {
        nalgebra::center(&self.bounds[0], &self.bounds[1])
    }

    /// The lattices that it may lie on, likeliest first. Each is worked out once, when it is first asked for.
    pub fn grids<'a>(&'a self, image: &'a Image, stages: &'a Stages) -> Result<impl Iterator<Item = Result<&'a Grid>>> {
        let lattices = once(&self.lattices, || {
            let edges = edges::of(image, self, stages)?;
            let guesses = plane::fit(&edges.all, image).map_or(Vec::new(), |plane| lattices::guesses(&plane, &edges));
            Ok(guesses.into_iter().map(|guess| Lattice { guess, grid: OnceLock::new() }).collect())
        })?;
        let grid = |lattice: &'a Lattice| once(&lattice.grid, || Grid::near(image, &lattice.guess, stages));
        Ok(lattices.iter().filter_map(move |lattice| grid(lattice).map(Option::as_ref).transpose()))
    }
}

/// The sites within `region`, the largest first.
pub(super) fn find(image: &Image, region: Bounds, stages: &Stages) -> Result<Vec<Site>> {
    let _stage = tracing::debug_span!("find sites").entered();
    let at_size = |size: f64| {
        let shrink = image.width().max(image.height()) as f64 / size;
        let size = ((region[1] - region[0]) / shrink).map(|side| side as usize);
        if size.x * size.y < MIN_PIXELS {
            return Ok(Vec::new());
        }
        let pixel_from_small = Homography::scaling(shrink, region[0].coords + Vector2::repeat((shrink - 1.0) / 2.0));
        let segments = Segments::of(rectify(image, pixel_from_small, size.into())?);
        stages.show("table", || Ok(segments.picture()));
        let site = |blob: &Vec<(usize, usize)>| {
            let mean = |class: Class| blob.iter().map(|pixel| segments[class][*pixel]).sum::<f32>() / blob.len() as f32;
            let points = blob.iter().map(|(row, column)| pixel_from_small.apply(Point2::new(*column, *row).cast()));
            (blob.len() >= MIN_PIXELS && mean(Class::Board) >= MIN_BOARD).then(|| Site {
                bounds: bounds(points),
                pixels: blob.len() as f64 * shrink * shrink,
                covered: mean(Class::Tile),
                lattices: Arc::default(),
            })
        };
        Ok::<Vec<Site>, crate::Error>(blobs(&segments.area(), 0.5)?.iter().filter_map(site).collect())
    };
    let (far, near) = rayon::join(|| at_size(SEARCH_SIZES[0]), || at_size(SEARCH_SIZES[1]));
    let mut all = [far?, near?].concat();
    all.sort_by(|a, b| b.pixels.total_cmp(&a.pixels));
    let mut sites: Vec<Site> = Vec::new();
    for site in all {
        if sites.len() < MAX_SITES && !sites.iter().any(|larger| holds(&larger.bounds, site.centre(), 0.0)) {
            sites.push(site);
        }
    }
    Ok(sites)
}
