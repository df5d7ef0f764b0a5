//! A close look at the tiles that are pictured on a board.

use std::sync::OnceLock;

use nalgebra::{Point2, Vector2};
use rayon::prelude::*;
use tableref_referee::ubongo::{Cell, Shape};

use super::marks::Blob;
use super::picture::Picture;
use super::rows::{self, RowReading};
use super::trace::trace;
use crate::boxes::{Bounds, bounds, holds};
use crate::ubongo::cells::corner;
use crate::ubongo::once;
use crate::ubongo::segmentation::{Class, Map, PICTURE_SCALE, Patch, SMALL_PICTURE_SCALE, blobs};
use crate::ubongo::view::View;
use crate::ubongo::window::Window;
use crate::{Image, Result, Stages};

/// Cells by which the edge of a board may be misjudged.
const MARGIN: f64 = 0.15;
/// Pixels of the smallest picture.
const MIN_PIXELS: usize = 20;
/// Cells of the area that the largest would fill.
const MAX_PICTURE_CELLS: i32 = 3;
/// More than a Junior board has, so they are the small ones of six rows.
const MANY_PICTURES: usize = 10;
/// Blobs that are read, at most. Two original boards side by side have 48.
const MAX_BLOBS: usize = 80;
/// Cells between the middles of two looks at one picture, at most, and at a small one.
const SAME_PLACE: f64 = 0.7;
const SAME_SMALL_PLACE: f64 = 0.3;

/// Rows and columns.
type Pixels = Vec<(usize, usize)>;

pub(in crate::ubongo) struct Pictures<'a> {
    image: &'a Image,
    stages: &'a Stages,
    view: View,
    pub(super) patch: Patch,
    /// The pixels of each, as the network saw them.
    found: Vec<Pixels>,
    /// Readings, each made only when it is needed: of those, traced by colour, and by the network at a larger scale.
    seen: OnceLock<Vec<Picture>>,
    traced: OnceLock<Vec<Picture>>,
    enlarged: OnceLock<Vec<Picture>>,
}

impl<'a> Pictures<'a> {
    /// Those within `field` that are on this board. `None` if there are none.
    pub(super) fn of(
        image: &'a Image,
        view: View,
        field: Bounds,
        is_own: impl Fn(Point2<f64>) -> bool,
        stages: &'a Stages,
    ) -> Result<Option<Self>> {
        let patch = Patch::of(image, &view.pixel_from_cell, Window::over(widened(field, MARGIN), PICTURE_SCALE))?;
        stages.show("pictures", || Ok(patch.segments.picture()));
        let found = picture_blobs(patch.window, &patch.segments[Class::Picture], |at| {
            holds(&field, at, MARGIN) && view.shows(at) && is_own(at)
        })?;
        let (seen, traced, enlarged) = Default::default();
        Ok((!found.is_empty()).then_some(Self { image, stages, view, patch, found, seen, traced, enlarged }))
    }

    /// Whether there are enough for this to be a board.
    pub fn are_several(&self) -> bool {
        self.seen().iter().filter(|picture| picture.is_crisp()).count() > 1
    }

    /// Counts cells from `origin`, for an area whose corner is there.
    pub fn move_origin(&mut self, origin: Cell) {
        self.patch.window.move_origin(origin);
        self.view.move_origin(origin);
        let looks = [self.seen.get_mut(), self.traced.get_mut(), self.enlarged.get_mut()];
        looks.into_iter().flatten().flatten().for_each(|picture| picture.move_origin(corner(origin).coords));
    }

    /// The best reading in which each row covers `area`.
    pub(super) fn read(&self, area: &Shape) -> Result<Option<Vec<RowReading>>> {
        let is_clear =
            |rows: &Option<Vec<RowReading>>| rows.as_ref().is_some_and(|rows| rows.iter().all(|row| row.is_clear));
        if !self.are_small() {
            let seen = rows::read(self.seen(), area);
            if self.found.len() < 2 || is_clear(&seen) {
                return Ok(seen);
            }
            let mended = rows::read(&mended(self.seen(), self.traced()?), area);
            if is_clear(&mended) {
                return Ok(mended);
            }
            // A bolder look also turns drawings into pictures, so those that only it finds give a guess.
            let bolder = joined(self.seen(), &self.faint()?, SAME_PLACE);
            let completed = rows::read(&bolder[..self.found.len()], area);
            if is_clear(&completed) {
                return Ok(completed);
            }
            let guess = |row| RowReading { is_clear: false, ..row };
            return Ok(rows::read(&bolder, area).map(|rows| rows.into_iter().map(guess).collect()).or(seen));
        }
        let six_rows = |pictures: &[Picture]| rows::read(pictures, area).filter(|rows| rows.len() > 1);
        let traced = six_rows(self.traced()?);
        if is_clear(&traced) {
            return Ok(traced);
        }
        // Tracing loses dark pictures, and the network may take part of a red one for one of the board's stripes.
        Ok(match (traced, six_rows(&joined(self.enlarged()?, self.traced()?, SAME_SMALL_PLACE))) {
            (Some(traced), Some(both)) => {
                Some(traced.into_iter().zip(both).map(|(row, other)| row.or(other)).collect())
            }
            (traced, both) => traced.or(both),
        })
    }

    fn are_small(&self) -> bool {
        self.found.len() >= MANY_PICTURES
    }

    /// The box around the pictures' middles, and a window that holds them whole.
    fn field(&self) -> (Bounds, Window) {
        /// Cells from the middle of a picture to beyond its end, for small ones and for others.
        const REACH: [f64; 2] = [0.7, 1.6];
        let middles = bounds(self.found.iter().map(|pixels| middle_of(self.patch.window, pixels)));
        let (reach, scale) = if self.are_small() { (REACH[0], SMALL_PICTURE_SCALE) } else { (REACH[1], PICTURE_SCALE) };
        (widened(middles, reach / 2.0), Window::over(widened(middles, reach), scale))
    }

    fn seen(&self) -> &[Picture] {
        self.seen.get_or_init(|| read_blobs(self.patch.window, &self.patch.segments[Class::Picture], &self.found))
    }

    /// With the parts that the network was in doubt about.
    fn faint(&self) -> Result<Vec<Picture>> {
        /// The factor on the odds of a picture.
        const BOLDNESS: f32 = 5.0;
        let bolder = |share: f32| BOLDNESS * share / (BOLDNESS * share + 1.0 - share);
        let (field, _) = self.field();
        marked(&self.patch, &self.patch.segments[Class::Picture].mapv(bolder), |at| holds(&field, at, 0.0))
    }

    fn traced(&self) -> Result<&Vec<Picture>> {
        once(&self.traced, || {
            let (field, window) = self.field();
            let is_wanted = |pixels: &[(usize, usize)]| is_picture(window, pixels, |at| holds(&field, at, 0.0));
            let picture = window.picture(self.image, &self.view.pixel_from_cell)?;
            let blobs = trace(&picture, window, &self.patch, is_wanted)?;
            Ok(blobs.par_iter().take(MAX_BLOBS).map(Picture::new).collect())
        })
    }

    fn enlarged(&self) -> Result<&Vec<Picture>> {
        once(&self.enlarged, || {
            let (field, window) = self.field();
            let patch = Patch::of(self.image, &self.view.pixel_from_cell, window)?;
            self.stages.show("pictures", || Ok(patch.segments.picture()));
            marked(&patch, &patch.segments[Class::Picture], |at| holds(&field, at, 0.0))
        })
    }
}

fn widened([low, high]: Bounds, cells: f64) -> Bounds {
    [low - Vector2::repeat(cells), high + Vector2::repeat(cells)]
}

fn middle_of(window: Window, pixels: &[(usize, usize)]) -> Point2<f64> {
    let [low, high] = bounds(pixels.iter().map(|pixel| window.point(*pixel)));
    nalgebra::center(&low, &high)
}

/// Whether a blob has the size of a picture, and its middle is where one `may_lie`.
fn is_picture(window: Window, pixels: &[(usize, usize)], may_lie: impl Fn(Point2<f64>) -> bool) -> bool {
    (MIN_PIXELS..(MAX_PICTURE_CELLS * window.per_cell.pow(2)) as usize).contains(&pixels.len())
        && may_lie(middle_of(window, pixels))
}

fn picture_blobs(window: Window, map: &Map, may_lie: impl Fn(Point2<f64>) -> bool) -> Result<Vec<Pixels>> {
    Ok(blobs(map, 0.5)?.into_iter().filter(|pixels| is_picture(window, pixels, &may_lie)).take(MAX_BLOBS).collect())
}

fn read_blobs(window: Window, map: &Map, found: &[Pixels]) -> Vec<Picture> {
    found.par_iter().map(|pixels| Picture::new(&Blob::new(window, pixels, |at| map.get(at).copied()))).collect()
}

/// The pictures on a map of a patch.
fn marked(patch: &Patch, map: &Map, may_lie: impl Fn(Point2<f64>) -> bool) -> Result<Vec<Picture>> {
    Ok(read_blobs(patch.window, map, &picture_blobs(patch.window, map, may_lie)?))
}

/// The pictures that the network saw plainly, and in place of the others what was `traced` there.
fn mended(seen: &[Picture], traced: &[Picture]) -> Vec<Picture> {
    let crisp = || seen.iter().filter(|picture| picture.is_crisp());
    let is_other = |picture: &&Picture| crisp().all(|other| (other.centre - picture.centre).norm() > SAME_PLACE);
    crisp().chain(traced.iter().filter(is_other)).cloned().collect()
}

/// The pictures of two looks, those of the first in front. Those that are `near` each other become one, with the readings of both.
fn joined(one: &[Picture], another: &[Picture], near: f64) -> Vec<Picture> {
    let mut all = one.to_vec();
    for picture in another {
        match all.iter_mut().find(|other| (other.centre - picture.centre).norm() < near) {
            Some(other) => *other = other.joined(picture),
            None => all.push(picture.clone()),
        }
    }
    all
}
