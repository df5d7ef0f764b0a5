//! A board as it looked when empty. It is the best model of "uncovered", even under a white tile.

use nalgebra::Point2;
use ndarray::{Array2, Zip};

use super::align::{Pose, Print};
use super::flat::{Colour, Flat, Map, median_colour, soft_log};
use super::relocate::after_from_before;
use super::scene::{Scene, window_around};
use crate::boxes::{corners, holds};
use crate::numbers::{quantile, ramp};
use crate::ubongo::Board;
use crate::ubongo::cells::is_near;
use crate::{Homography, Image, Result};

/// A channel above this may be clipped, and says nothing about the light.
const CLIPPED: f32 = 0.96;
/// Below this, noise and the camera's black level outweigh the light.
const DARK: f32 = 0.08;
/// Differences on the soft log scale at which a pixel is surely, and surely not, what it was. The pale area is
/// plain, so it is held to less than the print. Shadows darken, but hardly change a hue.
const PALE_HUE: [f32; 2] = [0.05, 0.11];
const PRINT_HUE: [f32; 2] = [0.1, 0.22];
const DARKER: [f32; 2] = [-0.2, -0.6];
const LIGHTER: [f32; 2] = [0.15, 0.3];
/// The share of the print's own steepness that blur and misplacement can turn into a difference.
const EDGE_SLACK: f32 = 0.35;
/// The factor by which they can make it steeper.
const SHARPER: f32 = 1.5;

pub struct Remembered {
    pub print: Print,
    empty: Flat,
    /// The colour of the pale area in `empty`.
    pale: Colour,
    /// `empty` relative to `pale`, smoothed, on the soft log scale.
    expected: Flat,
    slack: Map,
    in_area: Array2<bool>,
    /// Pixels of the print beside the area, which show how the light has changed.
    witnesses: Vec<(usize, usize)>,
}

impl Remembered {
    pub fn of(image: &Image, board: &Board) -> Result<Self> {
        let (print, area) = (Print::of(image, board)?, &board.puzzle.area);
        let window = window_around(area);
        let empty = Flat::of(image, &board.pixel_from_cell, window)?;
        let in_area = Array2::from_shape_fn(window.dim(), |index| area.contains(window.cell_at(index)));
        let inside: Vec<Colour> =
            empty.colours.iter().zip(&in_area).filter(|pair| *pair.1).map(|pair| *pair.0).collect();
        let pale = median_colour(&inside).add_scalar(f32::EPSILON);
        let expected = empty.map(|colour| soft_log(colour.component_div(&pale))).smoothed();
        let slack = expected.steepness() * EDGE_SLACK;
        let is_witness = |at: Point2<f64>| holds(&print.bounds, at, 0.0) && !is_near(area, at, 0.4);
        let pixels = ndarray::indices(window.dim()).into_iter().step_by(7);
        let witnesses = pixels.filter(|index| is_witness(window.point(*index))).collect();
        Ok(Self { print, empty, pale, expected, slack, in_area, witnesses })
    }

    /// The corners of the board in a picture.
    pub fn outline(&self, pixel_from_cell: &Homography) -> Vec<Point2<f64>> {
        corners(self.print.bounds).map(|at| pixel_from_cell.apply(at)).into()
    }

    /// Looks where the board was, then nearby.
    pub fn find_near(&self, image: &Image, last: &Homography) -> Result<Pose> {
        let near = self.print.follow(image, last)?;
        Ok(if near.is_sure() { near } else { near.or_better(self.print.search(image, last)?) })
    }

    /// Looks everywhere, given the photo in which the board lay empty at `last`.
    pub fn find_anywhere(&self, image: &Image, before: &Image, last: &Homography) -> Result<Option<Pose>> {
        let moved = after_from_before(before, &self.outline(last), image)?;
        moved.map(|moved| self.print.follow(image, &(moved * *last))).transpose()
    }

    /// The area and its surroundings as they are now, compared with how they were.
    pub fn scene(&self, image: &Image, pixel_from_cell: &Homography) -> Result<Scene> {
        let now = Flat::of(image, pixel_from_cell, self.empty.window)?;
        let gain = self.gain(&now);
        let pale = self.pale.component_mul(&gain);
        let colours = now.map(|colour| soft_log(colour.component_div(&pale)));
        let smooth = colours.smoothed();
        let mut differences = &smooth.colours - &self.expected.colours;
        // A clipped channel was, or is, brighter than it shows.
        Zip::from(&mut differences).and(&self.empty.colours).and(&now.colours).for_each(|difference, was, is| {
            for (channel, value) in difference.iter_mut().enumerate() {
                let clipped = if *value > 0.0 { was[channel] } else { is[channel] };
                *value *= f32::from(clipped < CLIPPED);
            }
        });
        let vacant =
            Zip::from(&differences).and(&self.slack).and(&self.in_area).map_collect(|difference, slack, in_area| {
                likeness(difference, *slack, if *in_area { PALE_HUE } else { PRINT_HUE })
            });
        let new_edges = Zip::from(&smooth.steepness())
            .and(&self.slack)
            .map_collect(|now, slack| (now - slack / EDGE_SLACK * SHARPER).max(0.0));
        Ok(Scene::new(colours, smooth, vacant, &new_edges))
    }

    /// How much more light each channel gets now. Only print that looks unchanged has a say.
    fn gain(&self, now: &Flat) -> Colour {
        let pairs = || self.witnesses.iter().map(|index| (self.empty.colours[*index], now.colours[*index]));
        let changes: Vec<Colour> = pairs().map(|(was, is)| soft_log(is) - soft_log(was)).collect();
        let typical = median_colour(&changes);
        let limit = quantile(changes.iter().map(|change| (change - typical).norm()), 0.6);
        let steady =
            || pairs().zip(&changes).filter(|(_, change)| (*change - typical).norm() <= limit).map(|pair| pair.0);
        Colour::from_fn(|channel, _| {
            let values = steady().map(|(was, is)| (was[channel], is[channel]));
            let usable = values.filter(|(was, is)| was.max(*is) < CLIPPED && was.min(*is) > DARK);
            let (was, is) = usable.fold((1.0, typical[channel].exp()), |sums, (was, is)| (sums.0 + was, sums.1 + is));
            is / was
        })
    }
}

/// From 1, the same thing in another light, to 0, another thing.
pub fn likeness(difference: &Colour, slack: f32, hue_limits: [f32; 2]) -> f32 {
    let brightness = difference.mean();
    let hue = difference.add_scalar(-brightness).norm();
    let within = |value: f32, [fine, other]: [f32; 2]| ramp(value, other, fine);
    within(hue - slack, hue_limits).min(within(brightness + slack, DARKER)).min(within(brightness - slack, LIGHTER))
}
