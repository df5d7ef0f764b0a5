//! Follows the known cards that come into view. It searches only where the picture has changed and come to rest.

use std::borrow::Cow;
use std::collections::HashSet;

use nalgebra::{Point2, Vector2, Vector3};
use opencv::core::{Point, Scalar, Vector};
use opencv::imgproc;

use super::face::{Face, Recognised, recognise};
use super::outlines::outlines;
use super::{Corners, diagonal, middle, scaled};
use crate::boxes::{Bounds, bounds, holds};
use crate::numbers::quantile;
use crate::uggtect::motion::{Motion, Region};
use crate::{Image, Result};

/// Seconds without change after which a place is searched. It is less than a monument takes, so that a card is covered
/// before its drawing could be taken for one.
const SETTLING: f64 = 0.3;
/// Share of the picture's longer side: within it changes belong together, and so far around them is searched.
const REACH: f64 = 0.07;
/// Changed cells that are worth a search. A far card's drawing has as many.
const MIN_CELLS: usize = 8;
/// Seconds for which a card may be hidden, as by a passing hand, and still count as the same showing.
const MAX_HIDDEN: f64 = 3.0;
/// How much larger than a card its cover is, and the ring around it whose colour that gets.
const COVER: f64 = 1.2;
const RING: f64 = 1.35;
/// A card's diagonals to each side within which its monument stands.
const SURROUNDINGS: f64 = 2.5;
/// Share of a square of its diagonal that may change there, as noise and shadows do.
const MAX_STIRRING: f64 = 0.03;
/// Seconds for which hands must have been away.
const HANDS_AWAY: f64 = 0.5;

/// A known card that lies in view.
#[derive(Clone, Debug)]
pub struct ShownCard {
    /// Index into the watcher's faces.
    pub face: usize,
    /// When it was first in view.
    pub since: f64,
    /// The camera shows its mirror image.
    pub is_mirrored: bool,
    corners: Corners,
    last_seen: f64,
}

impl ShownCard {
    /// The pixel in its middle.
    pub fn pixel(&self) -> Point2<f64> {
        middle(&self.corners)
    }

    fn holds(&self, pixel: Point2<f64>) -> bool {
        holds(&bounds(self.corners), pixel, 0.0)
    }
}

/// Watches for the cards of one deck.
pub struct CardWatcher {
    faces: Vec<Face>,
    motion: Motion,
    shown: Vec<ShownCard>,
    now: f64,
}

impl CardWatcher {
    /// With no faces, it costs nothing.
    pub fn new(faces: Vec<Face>) -> Self {
        Self { faces, motion: Motion::default(), shown: Vec::new(), now: 0.0 }
    }

    /// Takes in the next frame, and gives the cards that are new in it.
    pub fn step(&mut self, time: f64, picture: &Image) -> Result<Vec<ShownCard>> {
        if self.faces.is_empty() {
            return Ok(Vec::new());
        }
        let _stage = tracing::debug_span!("watch cards").entered();
        self.now = time;
        self.motion.step(time, picture);
        self.shown.retain(|card| time <= card.last_seen + MAX_HIDDEN);
        for card in &mut self.shown {
            if self.faces[card.face].is_at(picture, &card.corners)? {
                card.last_seen = time;
            }
        }
        let known = self.shown.len();
        let whole = Region { low: Point2::origin(), high: Point2::from(picture.size().map(|side| side as f64)) };
        let mut news = self.motion.news(&whole);
        news.retain(|(_, changed)| *changed <= time - SETTLING);
        let reach = REACH * whole.high.coords.max();
        let mut searched = HashSet::new();
        for cells in clusters(news, reach).into_iter().filter(|cells| cells.len() >= MIN_CELLS) {
            let [low, high] = bounds(cells.iter().map(|(pixel, _)| *pixel));
            self.search(picture, [low - Vector2::repeat(reach), high + Vector2::repeat(reach)], &cells)?;
            searched.extend(cells.iter().map(|(pixel, _)| pixel.map(|at| at as u32)));
        }
        if !searched.is_empty() {
            self.motion.mark_studied(|pixel| searched.contains(&pixel.map(|at| at as u32)));
        }
        Ok(self.shown[known..].to_vec())
    }

    fn search(&mut self, picture: &Image, region: Bounds, news: &[(Point2<f64>, f64)]) -> Result<()> {
        for outline in outlines(picture, region)? {
            let is_new = news.iter().any(|(pixel, _)| holds(&bounds(outline), *pixel, 0.0));
            let is_taken = self.in_view().any(|card| card.holds(middle(&outline)));
            if is_taken || !is_new {
                continue;
            }
            let Some(Recognised { face, corners }) = recognise(picture, &outline, &self.faces)? else { continue };
            let is_mirrored = (corners[2] - corners[0]).perp(&(corners[3] - corners[1])) < 0.0;
            // With the cells that have yet to settle, since the others may tell of an arm that passed earlier.
            let [low, high] = bounds(corners);
            let changes = self.motion.news(&Region { low, high });
            let since = if changes.is_empty() { self.now } else { quantile(changes.iter().map(|it| it.1), 0.5) };
            let found = ShownCard { face, since, is_mirrored, corners, last_seen: self.now };
            match self.shown.iter_mut().find(|card| card.face == face && card.is_mirrored == is_mirrored) {
                Some(moved) => *moved = ShownCard { since: moved.since, ..found },
                None => self.shown.push(found),
            }
        }
        Ok(())
    }

    /// The cards in the latest frame.
    pub fn in_view(&self) -> impl Iterator<Item = &ShownCard> {
        self.shown.iter().filter(|card| card.last_seen == self.now)
    }

    /// Whether nothing has moved for a moment beside a card, where its monument stands.
    pub fn is_still_around(&self, card: &ShownCard) -> bool {
        let side = diagonal(&card.corners);
        let reach = Vector2::repeat(SURROUNDINGS * side);
        let region = Region { low: card.pixel() - reach, high: card.pixel() + reach };
        self.motion.area_changed(&region, self.now - HANDS_AWAY) <= MAX_STIRRING * side * side
    }

    /// The latest frame with each card painted over in the table's colour, so that no drawing passes for parts.
    pub fn covered<'a>(&self, picture: &'a Image) -> Result<Cow<'a, Image>> {
        let mut covered = Cow::Borrowed(picture);
        for card in self.in_view() {
            let ring = scaled(&card.corners, RING);
            let beside =
                (0..4).flat_map(|side| [0.0, 0.25, 0.5, 0.75].map(|at| ring[side].lerp(&ring[(side + 1) % 4], at)));
            let colours: Vec<_> = beside.map(|pixel| colour_at(picture, pixel)).collect();
            let [blue, green, red] = [0, 1, 2].map(|channel| quantile(colours.iter().map(|it| it[channel]), 0.5));
            let cover: Vector<Point> =
                scaled(&card.corners, COVER).iter().map(|at| Point::new(at.x as i32, at.y as i32)).collect();
            imgproc::fill_convex_poly_def(
                &mut covered.to_mut().mat_mut()?,
                &cover,
                Scalar::new(blue, green, red, 0.0),
            )?;
        }
        Ok(covered)
    }
}

fn colour_at(picture: &Image, pixel: Point2<f64>) -> Vector3<f64> {
    let [x, y] = [0, 1].map(|axis| (pixel[axis] as usize).min(picture.size()[axis] - 1));
    picture.pixels()[y * picture.width() + x].map(f64::from).into()
}

/// Groups cells, so that each is within `reach` of the box around the others of its group.
fn clusters(cells: Vec<(Point2<f64>, f64)>, reach: f64) -> Vec<Vec<(Point2<f64>, f64)>> {
    let mut groups: Vec<(Bounds, Vec<_>)> = Vec::new();
    for cell in cells {
        let mut near = groups.extract_if(.., |(extent, _)| holds(extent, cell.0, reach));
        let (mut extent, mut members) = near.next().unwrap_or(([cell.0; 2], Vec::new()));
        for (other, more) in near {
            extent = bounds(extent.into_iter().chain(other));
            members.extend(more);
        }
        members.push(cell);
        groups.push((bounds(extent.into_iter().chain([cell.0])), members));
    }
    groups.into_iter().map(|(_, members)| members).collect()
}
