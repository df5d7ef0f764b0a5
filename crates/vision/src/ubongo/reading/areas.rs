//! Finds what may be pale areas: blobs of any paleness whose outlines lie on a lattice.

use nalgebra::{Point2, Vector2};

use super::lattice::{self, Lattice, corner, extent, middle};
use super::raster::{self, Colour, Levels, Shrunk, colour_at, difference, paleness, quantile};
use crate::{Image, Result, Stages, draw};

/// Pixels along the longer side of the picture in which outlines are traced, at most.
const WORKING_SIZE: usize = 1000;
/// Each is about a fifth above the last, so one falls between any area and its border, in any light.
const LEVELS: [u8; 12] = [24, 31, 40, 50, 62, 76, 93, 113, 136, 162, 190, 220];
/// Pixels around the smallest area that is worth a look.
const LEAST_OUTLINE: usize = 56;
/// An outline's length squared over the area within. A thin, branching area reaches 60.
const MOST_RAGGEDNESS: f64 = 75.0;
/// Two tiles of three cells.
const LEAST_CELLS: usize = 6;
/// Cells by which the edges may miss the lattice. A flat board's miss by 0.01.
const MOST_MISFIT: f64 = 0.04;
/// An area's weakest channel over its strongest, at least. White under a warm lamp has 0.5.
const LEAST_WHITENESS: f64 = 0.3;
/// Share of its paleness that an area must lose across nearly all of its outline.
const LEAST_CONTRAST: f64 = 0.16;
/// Each cell's paleness over the palest cell's, at least. It allows for a shadow.
const LEAST_EVENNESS: f64 = 0.4;
/// Cells to each side of the outline within which the edge is looked for.
const EDGE_REACH: f64 = 0.2;
/// Samples to each side.
const EDGE_STEPS: usize = 10;
/// An outline with no more corners than this could as well be a loose tile, a napkin or a check of the cloth.
const PLAIN_CORNERS: usize = 8;
/// Blobs that are looked at closely, at most.
const MOST_BLOBS: usize = 400;

/// What may be a pale area.
pub(super) struct Area {
    pub lattice: Lattice,
    /// Share of its paleness that it loses across the weakest part of its outline.
    pub contrast: f64,
    pub pale: Colour,
    /// Corners of the outline.
    pub corners: usize,
}

/// The areas within `region`, likeliest first. Rival readings of one blob are all listed.
pub(super) fn find(image: &Image, region: [Point2<f64>; 2], stages: &Stages) -> Result<Vec<Area>> {
    let size = [image.width(), image.height()];
    let longer_side = ((region[1] - region[0]).max() as usize).min(size[0].max(size[1]));
    let Some(shrunk) = Shrunk::new(image, region, longer_side.div_ceil(WORKING_SIZE).max(1))? else {
        return Ok(Vec::new());
    };
    // Closing paints over the grid lines, which would cut the area into cells.
    let levels = Levels::of(&shrunk.image, paleness).closed()?;
    stages.show("paleness", || Ok(levels.picture()));
    let mut outlines = Vec::new();
    for level in LEVELS {
        let is_compact =
            |outline: &Vec<_>| (outline.len().pow(2) as f64) < MOST_RAGGEDNESS * raster::enclosed_area(outline);
        outlines.extend(levels.outlines(level, LEAST_OUTLINE)?.into_iter().filter(is_compact));
    }
    outlines.iter_mut().flatten().for_each(|point| *point = shrunk.full_from_shrunk.apply(*point));
    outlines.retain(|outline| stands_out(image, outline));
    outlines.sort_by_key(|outline| std::cmp::Reverse(outline.len()));
    let mut lattices: Vec<Lattice> =
        outlines.iter().take(MOST_BLOBS).flat_map(|outline| lattice::fit(outline, size)).collect();
    lattices.retain(|lattice| lattice.shape.size() >= LEAST_CELLS);
    lattices.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let mut areas: Vec<Area> = Vec::new();
    for lattice in lattices {
        if !areas.iter().any(|area| area.lattice.is_same(&lattice)) {
            areas.extend(Area::examine(image, lattice));
        }
    }
    let promise = |area: &Area| area.contrast + 0.04 * area.corners.min(10) as f64 - 3.0 * area.lattice.cost(size);
    areas.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    stages.show("areas", || {
        let mut picture = image.clone();
        draw::lines(&mut picture, &outlines, draw::DOUBT)?;
        areas.iter().try_for_each(|area| draw::lines(&mut picture, &area.lattice.strokes(), draw::GOOD))?;
        Ok(picture)
    });
    Ok(areas)
}

/// A quick test that spares most blobs the lattice fit: is it paler just inside the outline than just outside?
fn stands_out(image: &Image, outline: &[Point2<f64>]) -> bool {
    const PROBES: usize = 24;
    let count = outline.len();
    let is_edge = |probe: &usize| {
        let at = probe * count / PROBES;
        let tangent = (outline[(at + 2) % count] - outline[(at + count - 2) % count]) * (count as f64 / 400.0).max(0.6);
        let sample =
            |reach: f64| colour_at(image, outline[at] + Vector2::new(tangent.y, -tangent.x) * reach).map(paleness);
        let outside = [0.4, 0.7, 1.0].into_iter().filter_map(sample).min();
        sample(-1.0)
            .zip(outside)
            .is_some_and(|(inside, outside)| f64::from(outside) < f64::from(inside) * (1.0 - LEAST_CONTRAST))
    };
    (0..PROBES).filter(is_edge).count() * 4 >= PROBES * 3
}

impl Area {
    /// Fits the lattice to the edges in the full picture. `None` if it is no pale area on a board.
    fn examine(image: &Image, lattice: Lattice) -> Option<Self> {
        let cells =
            lattice.shape.cells().iter().map(|&cell| colour_at(image, lattice.pixel_from_cell.apply(middle(cell))));
        let colours: Vec<Colour> = cells.collect::<Option<_>>()?;
        let [dimmest, palest] =
            [0.0, 1.0].map(|share| f64::from(quantile(colours.iter().copied().map(paleness), share)));
        let (corners, pale) = (count_corners(&lattice), raster::median_colour(&colours));
        let is_white = pale.iter().all(|&level| f64::from(paleness(pale)) >= LEAST_WHITENESS * f64::from(level));
        if !is_white
            || dimmest < LEAST_EVENNESS * palest
            || (corners <= PLAIN_CORNERS && lies_on_the_table(image, &lattice))
        {
            return None;
        }
        let (mut points, mut contrasts) = (Vec::new(), Vec::new());
        for [from, to] in lattice.shape.outline().iter().map(|side| side.map(corner)) {
            let outwards = Vector2::new(to.y - from.y, from.x - to.x);
            let edges =
                [0.2, 0.4, 0.6, 0.8].map(|along| edge_near(image, &lattice, from + (to - from) * along, outwards));
            points.extend(edges.iter().flatten().map(|edge| edge.0));
            contrasts.push(quantile(edges.map(|edge| edge.map_or(0.0, |edge| edge.1)), 0.4));
        }
        let contrast = quantile(contrasts, 0.0);
        let lattice = (contrast >= LEAST_CONTRAST).then(|| lattice.fitted_to(&points))??;
        (lattice.misfit <= MOST_MISFIT).then_some(Self { lattice, contrast, pale, corners })
    }
}

fn count_corners(lattice: &Lattice) -> usize {
    let sides = lattice.shape.outline();
    sides.iter().filter(|[a, b]| !sides.contains(&[*b, (2 * b.0 - a.0, 2 * b.1 - a.1)])).count()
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

/// Whether the colours next to the shape go on far beyond where a board would end.
fn lies_on_the_table(image: &Image, lattice: &Lattice) -> bool {
    /// Cells from the shape's bounding box.
    const NEAR: f64 = 0.45;
    const FAR: f64 = 5.5;
    /// Levels within which two samples are the same cloth or wood.
    const ALIKE: u8 = 20;
    let ring = |margin: f64| -> Vec<Colour> {
        let [least, most] = extent(&lattice.shape);
        let ends = raster::corners([least - Vector2::repeat(margin), most + Vector2::repeat(margin)]);
        let point = |at: usize| ends[at / 12].lerp(&ends[(at / 12 + 1) % 4], (at % 12) as f64 / 12.0);
        (0..48).filter_map(|at| colour_at(image, lattice.pixel_from_cell.apply(point(at)))).collect()
    };
    let (near, far) = (ring(NEAR), ring(FAR));
    let shared = |these: &[Colour], those: &[Colour]| {
        these.iter().filter(|&&this| those.iter().any(|&that| difference(this, that) <= ALIKE)).count() as f64
            / these.len() as f64
    };
    far.len() >= 8 && shared(&near, &far) > 0.8 && shared(&far, &near) > 0.4
}
