//! Finds what may be pale areas: blobs of any paleness whose outlines lie on a lattice.

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use tableref_referee::ubongo::{Cell, Shape};

use super::Scope;
use super::blobs::Levels;
use super::lattice::{self, Lattice};
use super::raster::{self, Colour, colour_at, difference, paleness};
use super::sides::Sides;
use crate::boxes::bounds;
use crate::numbers::quantile;
use crate::rectify::Shrunk;
use crate::ubongo::cells::{corner, middle};
use crate::{Image, Result, Stages, draw};

/// Pixels along the longer side of the picture in which outlines are traced, at most.
pub(super) const WORKING_SIZE: usize = 1000;
/// Each is about a fifth above the last, so one falls between any area and its border, in any light.
const LEVELS: [u8; 12] = [24, 31, 40, 50, 62, 76, 93, 113, 136, 162, 190, 220];
/// Working pixels in the smallest area that is worth a look.
const MIN_PIXELS: usize = 220;
/// An outline's length over the width plus the height of its blob. A box has 2, and a deeply notched area 3.
const MAX_WINDING: usize = 4;
/// Pixels by which the bounds of one blob move from one level to another.
const SAME_BLOB: usize = 6;
/// Two tiles of three cells.
const MIN_CELLS: usize = 6;
/// Cells by which the edges may miss the lattice. A flat board's miss by 0.01.
const MAX_MISFIT: f64 = 0.028;
/// Cells by which an outline may miss its lattice for the same blob to be passed over at other levels.
const CLEAN_MISFIT: f64 = 0.02;
/// An area's weakest channel over its strongest, at least. White under a warm lamp has 0.5.
const MIN_WHITENESS: f64 = 0.3;
/// Share of its paleness that an area must lose across nearly all of its outline.
const MIN_CONTRAST: f64 = 0.16;
/// Each cell's paleness over the palest cell's, at least. It allows for a shadow.
const MIN_EVENNESS: f64 = 0.4;
/// Cells to each side of the outline within which the edge is looked for.
const EDGE_REACH: f64 = 0.2;
/// Samples to each side.
const EDGE_STEPS: usize = 10;

/// Blobs that are looked at for each level, the largest first. A checked cloth has hundreds of small ones.
const MAX_BLOBS: usize = 30;

/// The least and the greatest pixel of a box.
type Region = [Point2<f64>; 2];

/// What may be a pale area.
pub(super) struct Area {
    pub lattice: Lattice,
    /// See [`is_plain`].
    pub is_plain: bool,
    /// Higher for what is likelier to be an area, and this lattice to be the right one.
    pub promise: f64,
}

/// The areas, likeliest first. Rival readings of one blob are all listed.
/// Also gives the bounds of areas that the picture's edge cuts through.
pub(super) fn find(image: &Image, scope: &Scope, stages: &Stages) -> Result<(Vec<Area>, Vec<Region>)> {
    let _stage = tracing::debug_span!("find areas").entered();
    let (size, region) = (image.size(), scope.region);
    let longer_side = ((region[1] - region[0]).max() as usize).min(size[0].max(size[1]));
    let Some(shrunk) = Shrunk::new(image, region, longer_side.div_ceil(WORKING_SIZE).max(1))? else {
        return Ok(Default::default());
    };
    let sharp = Levels::of(&shrunk.image, paleness);
    stages.show("paleness", || Ok(sharp.picture()));
    // Closing paints over grid lines, which would cut the area into cells, but also over a thin border.
    let closed = sharp.closed()?;
    let mut cut_off: Vec<Region> = Vec::new();
    let (mut outlines, mut lattices, mut explained) = (Vec::new(), Vec::new(), Vec::new());
    let cuts = LEVELS.par_iter().flat_map_iter(|&level| [(&closed, level), (&sharp, level + level / 10)]);
    let cuts: Vec<_> = cuts.map(|(levels, level)| (levels, levels.blobs(level, MIN_PIXELS))).collect();
    for (levels, mut blobs) in cuts {
        blobs.sort_by_key(|blob| std::cmp::Reverse(blob.pixels));
        for blob in blobs.into_iter().take(MAX_BLOBS) {
            let [width, height] = blob.size();
            let [low, high] = blob.bounds.map(|corner| shrunk.full_from_shrunk.apply(Point2::from(corner).cast()));
            if 5 * blob.pixels > width * height
                && !scope.is_known(nalgebra::center(&low, &high))
                && !explained.iter().any(|other| {
                    blob.shift_from(other) <= SAME_BLOB && blob.pixels.abs_diff(other.pixels) < blob.pixels / 12
                })
                && let Some(mut outline) = levels.outline(&blob, MAX_WINDING * (width + height))
            {
                outline.iter_mut().for_each(|point| *point = shrunk.full_from_shrunk.apply(*point));
                let bounds = bounds(outline.iter().copied());
                if is_cut_area(image, &outline) {
                    cut_off.retain(|other| !(other[0] < bounds[1] && bounds[0] < other[1]));
                    cut_off.push(bounds);
                } else if stands_out(image, &outline, MIN_CONTRAST) {
                    let rivals = lattice::fit(&outline, size);
                    explained.extend(rivals.first().filter(|best| best.misfit < CLEAN_MISFIT).map(|_| blob));
                    lattices.extend(rivals);
                    outlines.push(outline);
                }
            }
        }
    }
    lattices.retain(|lattice| lattice.shape.size() >= MIN_CELLS);
    lattices.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let mut areas: Vec<Area> = Vec::new();
    for lattice in lattices {
        if !areas.iter().any(|area| area.lattice.is_same(&lattice)) {
            areas.extend(Area::examine(image, lattice));
        }
    }

    areas.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    stages.show("areas", || {
        let mut picture = image.clone();
        draw::lines(&mut picture, &outlines, draw::DOUBT)?;
        areas.iter().try_for_each(|area| draw::lines(&mut picture, &area.lattice.strokes(), draw::GOOD))?;
        Ok(picture)
    });
    Ok((areas, cut_off))
}

/// A quick test that spares most blobs the lattice fit: is it paler just inside the outline than just outside?
fn stands_out(image: &Image, outline: &[Point2<f64>], contrast: f64) -> bool {
    const PROBES: usize = 24;
    let count = outline.len();
    let is_edge = |probe: &usize| {
        let at = probe * count / PROBES;
        let tangent = (outline[(at + 2) % count] - outline[(at + count - 2) % count]) * (count as f64 / 400.0).max(0.7);
        let sample =
            |reach: f64| colour_at(image, outline[at] + Vector2::new(tangent.y, -tangent.x) * reach).map(paleness);
        let outside = [0.4, 0.7, 1.0].into_iter().filter_map(sample).min();
        sample(-1.0)
            .zip(outside)
            .is_some_and(|(inside, outside)| f64::from(outside) < f64::from(inside) * (1.0 - contrast))
    };
    (0..PROBES).filter(is_edge).count() * 4 >= PROBES * 3
}

/// Whether an outline runs along the picture's edge, and elsewhere goes in steps around something evenly white.
fn is_cut_area(image: &Image, outline: &[Point2<f64>]) -> bool {
    /// More sides than a sheet of paper or a table shows.
    const MIN_SIDES: usize = 5;
    /// Pixels that must be in view, each way.
    const MIN_SIDE: f64 = 50.0;
    let margin = Vector2::repeat(image.width().max(image.height()) as f64 / WORKING_SIZE as f64 + 1.0);
    let is_in_view =
        |point: &Point2<f64>| raster::is_inside(image, point - margin) && raster::is_inside(image, point + margin);
    let seen: Vec<Point2<f64>> = outline.iter().copied().filter(is_in_view).collect();
    if seen.len() * 16 > outline.len() * 15
        || seen.len() * 2 < outline.len()
        || !stands_out(image, &seen, 2.0 * MIN_CONTRAST)
    {
        return false;
    }
    let [least, most] = bounds(seen.iter().copied());
    let spot =
        |at: u32| least + (most - least).component_mul(&Vector2::new(at % 8, at / 8).cast().add_scalar(0.5)) / 8.0;
    let inside: Vec<Colour> = (0..64)
        .map(spot)
        .filter(|&spot| raster::encloses(outline, spot))
        .filter_map(|spot| colour_at(image, spot))
        .collect();
    let [dim, usual] = [0.1, 0.6].map(|share| f64::from(quantile(inside.iter().copied().map(paleness), share)));
    let long_sides = |sides: Sides| {
        let lengths = || sides.places.iter().flatten().map(|side| side.1);
        lengths().filter(|length| 14.0 * length > lengths().sum()).count()
    };
    inside.len() >= 28
        && dim > 0.8 * usual
        && (most - least).min() > MIN_SIDE
        && is_white(raster::median_colour(&inside), 2.0 * MIN_WHITENESS)
        && Sides::of(&seen.iter().copied().step_by(seen.len() / 120 + 1).collect::<Vec<_>>()).map_or(0, long_sides)
            >= MIN_SIDES
}

fn is_white(colour: Colour, least_whiteness: f64) -> bool {
    colour.iter().all(|&level| f64::from(paleness(colour)) >= least_whiteness * f64::from(level))
}

impl Area {
    /// Fits the lattice to the edges in the full picture. `None` if it is no pale area on a board.
    fn examine(image: &Image, lattice: Lattice) -> Option<Self> {
        let cells =
            lattice.shape.cells().iter().map(|&cell| colour_at(image, lattice.pixel_from_cell.apply(middle(cell))));
        let colours: Vec<Colour> = cells.collect::<Option<_>>()?;
        let [dimmest, palest] =
            [0.0, 1.0].map(|share| f64::from(quantile(colours.iter().copied().map(paleness), share)));
        let (corners, pale) = (corners(&lattice.shape).len(), raster::median_colour(&colours));
        let is_plain = is_plain(&lattice.shape);

        if !is_white(pale, MIN_WHITENESS)
            || dimmest < MIN_EVENNESS * palest
            || (is_plain && lies_on_the_table(image, &lattice, pale))
        {
            return None;
        }
        // The first round may start too far from some edges to see them.
        let (lattice, _) = snap_to_edges(image, lattice)?;
        let (lattice, contrast) = snap_to_edges(image, lattice).filter(|(_, contrast)| *contrast >= MIN_CONTRAST)?;
        let promise = contrast + 0.04 * corners.min(10) as f64 - 3.0 * lattice.cost(image.size());
        (lattice.misfit <= MAX_MISFIT).then_some(Self { lattice, is_plain, promise })
    }
}

/// Fits a lattice to the edges near its outline. Also gives the contrast of its weakest side.
fn snap_to_edges(image: &Image, lattice: Lattice) -> Option<(Lattice, f64)> {
    let (mut points, mut contrasts) = (Vec::new(), Vec::new());
    for [from, to] in lattice.shape.outline().iter().map(|side| side.map(corner)) {
        let outwards = Vector2::new(to.y - from.y, from.x - to.x);
        let edges = [0.2, 0.4, 0.6, 0.8].map(|along| edge_near(image, &lattice, from + (to - from) * along, outwards));
        points.extend(edges.iter().flatten().filter(|edge| edge.1 >= MIN_CONTRAST / 2.0).map(|edge| edge.0));
        contrasts.push(quantile(edges.map(|edge| edge.map_or(0.0, |edge| edge.1)), 0.4));
    }
    (points.len() >= 3 * contrasts.len())
        .then(|| lattice.fitted_to(&points))?
        .map(|lattice| (lattice, quantile(contrasts, 0.0)))
}

fn corners(shape: &Shape) -> Vec<Cell> {
    let sides = shape.outline();
    sides.iter().filter(|[a, b]| !sides.contains(&[*b, (2 * b.0 - a.0, 2 * b.1 - a.1)])).map(|side| side[1]).collect()
}

/// Whether coarser cells would make the same outline, which could then be a loose tile, a napkin or a check of the cloth.
fn is_plain(shape: &Shape) -> bool {
    let corners = corners(shape);
    let is_coarse =
        |place: fn(&Cell) -> i32| (2..=7).any(|step| corners.iter().all(|corner| place(corner) % step == 0));
    is_coarse(|corner| corner.0) || is_coarse(|corner| corner.1)
}

/// The pixel where paleness falls fastest on a short line across the outline, and the share that it loses.
fn edge_near(image: &Image, lattice: &Lattice, at: Point2<f64>, outwards: Vector2<f64>) -> Option<(Point2<f64>, f64)> {
    let pixel =
        |step: f64| lattice.pixel_from_cell.apply(at + outwards * (step / EDGE_STEPS as f64 - 1.0) * EDGE_REACH);
    let mut profile = [0.0; 2 * EDGE_STEPS + 1];
    let mut last = None;
    for (step, value) in profile.iter_mut().enumerate() {
        last = colour_at(image, pixel(step as f64)).or(last);
        *value = f64::from(paleness(last?));
    }
    let fall = |step: usize| (profile[step - 1] - profile[step + 1]).max(0.0);
    let steepest = (2..2 * EDGE_STEPS - 1).max_by(|&a, &b| fall(a).total_cmp(&fall(b)))?;
    let around = || steepest - 1..=steepest + 1;
    let step = around().map(|step| step as f64 * fall(step)).sum::<f64>() / around().map(fall).sum::<f64>();
    let inside = quantile(profile[..steepest].iter().copied(), 0.6);
    let outside = profile[steepest..].iter().copied().fold(f64::MAX, f64::min);
    step.is_finite().then(|| (pixel(step), 1.0 - outside / inside.max(1.0)))
}

/// Whether the colour around the shape goes on far beyond where a board would end.
fn lies_on_the_table(image: &Image, lattice: &Lattice, pale: Colour) -> bool {
    /// Cells from the shape's bounding box.
    const NEAR: [f64; 2] = [0.3, 0.45];
    const FAR: [f64; 2] = [5.0, 6.5];
    let alike = pale.iter().max().map_or(0, |brightest| 5 + brightest / 12);
    let ring = |margin: f64| {
        lattice::ring(&lattice.shape, margin).filter_map(|at| colour_at(image, lattice.pixel_from_cell.apply(at)))
    };
    let [near, far]: [Vec<Colour>; 2] = [NEAR, FAR].map(|margins| margins.into_iter().flat_map(ring).collect());
    let usual = raster::median_colour(&near);
    far.len() >= 8 && 3 * far.iter().filter(|&&colour| difference(colour, usual) <= alike).count() > far.len()
}
