//! The lens and the table from the calibration sheet: markers find it, and the squares' edges measure it.

use std::ops::RangeInclusive;

use nalgebra::Vector3;
use opencv::core::Mat;

use super::edges::{self, MARKS_PER_SIDE};
use super::fit::{Fit, View};
use super::markers::{self, Match};
use super::pattern::SQUARE_MM;
use super::{Advice, Calibration, Obstacle, Outcome, Views, grey};
use crate::{Camera, Image, Result, Stages, draw};

/// Each round looks for the edges where the last one's camera expects them.
const EDGE_ROUNDS: usize = 3;
/// A third of the pattern's 720.
const MIN_MARKS: usize = 240;
/// Degrees between the camera's axis and the vertical, under which the view counts as straight down.
const MIN_SLANT: f64 = 15.0;
/// Degrees above the table from which monuments are seen well, with some room around the advised 30 to 55.
const GOOD_ANGLES: RangeInclusive<f64> = 25.0..=62.0;

/// The lens and the table from one picture of the sheet, printed at its true size.
pub fn from_sheet(photo: &Image, stages: &Stages) -> Result<Outcome<Calibration>> {
    let mut views = SheetViews::new(SQUARE_MM);
    match views.add(photo, stages)? {
        Ok(()) => views.calibrate(),
        Err(obstacle) => Ok(Err(obstacle)),
    }
}

/// Photos of the sheet. All of them give the lens, and the first gives the table.
#[derive(Clone, Debug)]
pub struct SheetViews {
    square_mm: f64,
    fit: Option<Fit>,
}

impl SheetViews {
    /// For a print whose squares measure `square_mm`.
    pub fn new(square_mm: f64) -> Self {
        Self { square_mm, fit: None }
    }

    fn solve(&self) -> Outcome<Calibration> {
        let mut fit = self.fit.clone().ok_or(Obstacle::NoSheet)?;
        let focal_doubt = fit.refine(MARKS_PER_SIDE).ok_or(Obstacle::PoorFit)?;
        let slant = |view: &View| (view.camera_from_sheet * Vector3::z()).z.abs().acos();
        if fit.views.iter().all(|view| slant(view).to_degrees() < MIN_SLANT) {
            return Err(Obstacle::FromAbove);
        }
        let mut camera_from_table = fit.views[0].camera_from_sheet;
        camera_from_table.translation.vector *= self.square_mm / SQUARE_MM;
        let camera = Camera { lens: fit.lens(), camera_from_table: Some(camera_from_table) };
        let mut calibration = Calibration::checked(camera, fit.scatter(), focal_doubt)?;
        calibration.advice.extend(match calibration.height_and_angle() {
            Some((_, angle)) if angle < *GOOD_ANGLES.start() => Some(Advice::RaiseCamera),
            Some((_, angle)) if angle > *GOOD_ANGLES.end() => Some(Advice::LowerCamera),
            _ => None,
        });
        Ok(calibration)
    }
}

impl Views for SheetViews {
    fn add(&mut self, photo: &Image, stages: &Stages) -> Result<Outcome<()>> {
        if self.fit.as_ref().is_some_and(|fit| fit.lens().size != photo.size()) {
            return Ok(Err(Obstacle::OtherSize));
        }
        let grey = match grey(photo)? {
            Ok(grey) => grey,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let corners = match markers::find(&grey)? {
            Ok(corners) => corners,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let fit = fit_alone(&grey, photo.size(), &corners)?;
        stages.show("sheet", || picture(photo, &corners, fit.as_ref()));
        Ok(fit.ok_or(Obstacle::PoorFit).map(|fit| match &mut self.fit {
            Some(all) => all.views.extend(fit.views),
            None => self.fit = Some(fit),
        }))
    }

    fn calibrate(&self) -> Result<Outcome<Calibration>> {
        Ok(self.solve())
    }
}

fn fit_alone(grey: &Mat, size: [usize; 2], corners: &[Match]) -> Result<Option<Fit>> {
    let Some(mut fit) = Fit::from_corners(size, corners) else { return Ok(None) };
    for round in 0..EDGE_ROUNDS {
        if fit.refine(if round == 0 { 1 } else { MARKS_PER_SIDE }).is_none() {
            return Ok(None);
        }
        fit.views[0].marks = edges::measure(grey, &fit.lens(), &fit.views[0].camera_from_sheet)?;
    }
    Ok((fit.views[0].marks.len() >= MIN_MARKS).then_some(fit))
}

fn picture(photo: &Image, corners: &[Match], fit: Option<&Fit>) -> Result<Image> {
    let mut picture = photo.clone();
    let dots = corners.iter().map(|&(_, pixel)| vec![pixel, pixel]);
    draw::lines(&mut picture, &dots.collect::<Vec<_>>(), draw::DOUBT)?;
    let marks = fit.iter().flat_map(|fit| &fit.views[0].marks);
    draw::lines(&mut picture, &marks.map(|mark| vec![mark.pixel, mark.pixel]).collect::<Vec<_>>(), draw::GOOD)?;
    Ok(picture)
}
