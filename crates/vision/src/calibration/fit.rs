//! Fits the focal length, k1 and each photo's pose to marks on the sheet. One photo cannot give more,
//! so the principal point stays in the middle and the pixels square.
//!
//! OpenCV's `calibrateCamera` takes only points. It cannot take a mark that is known only across its edge, nor fit the
//! shift that blur gives an edge. With the same parameters fixed, on six rendered sheets at 720p, the focal length's mean
//! and worst errors were 0.05% and 0.10% here, 0.18% and 0.44% for OpenCV on the ChArUco corners, and 0.27% and 0.88%
//! for OpenCV on these marks. The errors in the camera's height and tilt differ alike.

use nalgebra::{DMatrix, DVector, Isometry3, Matrix3, Point2, Point3, Rotation3, SVector, UnitQuaternion, Vector2};

use super::markers::Match;
use crate::Lens;
use crate::homography::Homography;

/// The unknowns that all photos share: the logarithm of the focal length over the picture's longer side,
/// k1, and the pixels by which blur and exposure shift inner and outer edges.
const SHARED: usize = 4;
/// A turn and a shift for each photo.
const PER_VIEW: usize = 6;
/// The spread of each shared unknown among cameras, about zero. It decides only what the photos leave open.
const PRIOR_SPREADS: [f64; SHARED] = [1.0, 0.1, 1.0, 1.0];
/// Pixels. Less scatter than this says nothing about a printer's or a lens's own faults.
const MIN_SCATTER: f64 = 0.05;
/// A mark this many times the usual scatter away has half its weight.
const OUTLIER_SCALE: f64 = 2.5;
const MAX_STEPS: usize = 40;
/// The most that one step may change the focal length, as a logarithm.
const LONGEST_FOCAL_STEP: f64 = 0.25;
const DIFFERENCE: f64 = 1e-6;

/// A point of the sheet, which must appear on the line through `pixel` that `normal` stands on.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub printed: Point2<f64>,
    pub pixel: Point2<f64>,
    pub normal: Vector2<f64>,
    pub border: Option<Border>,
}

/// Inner edges have a marker close by, whose blur shifts them by another amount.
#[derive(Clone, Copy, Debug)]
pub enum Border {
    Inner,
    Outer,
}

#[derive(Clone, Debug)]
pub struct View {
    pub camera_from_sheet: Isometry3<f64>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
pub struct Fit {
    size: [usize; 2],
    shared: SVector<f64, SHARED>,
    pub views: Vec<View>,
}

impl Fit {
    /// A start from the markers' corners in one photo, with an ordinary lens.
    pub fn from_corners(size: [usize; 2], corners: &[Match]) -> Option<Self> {
        let mut fit = Self { size, shared: SVector::zeros(), views: Vec::new() };
        let lens = fit.lens();
        let rays: Vec<_> = corners.iter().map(|(printed, pixel)| (*printed, lens.ray(pixel).xy().into())).collect();
        let plane = *Homography::fit(&rays)?.matrix();
        let plane = plane / (plane.column(0).norm() * plane.column(1).norm()).sqrt() * plane.m33.signum();
        let (x, y) = (plane.column(0).normalize(), plane.column(1).normalize());
        let z = x.cross(&y).try_normalize(1e-9)?;
        let rotation = Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, z.cross(&x), z]));
        let camera_from_sheet =
            Isometry3::from_parts(plane.column(2).into_owned().into(), UnitQuaternion::from(rotation));
        let marks = corners.iter().flat_map(|&(printed, pixel)| {
            [Vector2::x(), Vector2::y()].map(|normal| Mark { printed, pixel, normal, border: None })
        });
        fit.views.push(View { camera_from_sheet, marks: marks.collect() });
        Some(fit)
    }

    pub fn lens(&self) -> Lens {
        let focal = self.size[0].max(self.size[1]) as f64 * self.shared[0].exp();
        Lens { distortion: [self.shared[1], 0.0, 0.0, 0.0, 0.0], ..Lens::ideal(self.size, focal) }
    }

    /// Gauss-Newton steps. Gives the focal length's standard deviation as a share, taking `alike` marks
    /// in a row to err together.
    pub fn refine(&mut self, alike: usize) -> Option<f64> {
        let mut focal_doubt = None;
        for _ in 0..MAX_STEPS {
            let (normal, gradient) = self.normal_equations(alike);
            let factors = normal.cholesky()?;
            focal_doubt = Some(factors.inverse()[(0, 0)].sqrt());
            let step = -factors.solve(&gradient);
            let step = &step * (LONGEST_FOCAL_STEP / step[0].abs()).min(1.0);
            self.shared += step.fixed_rows::<SHARED>(0);
            for (index, view) in self.views.iter_mut().enumerate() {
                let motion = step.fixed_rows::<PER_VIEW>(SHARED + PER_VIEW * index).into_owned();
                view.camera_from_sheet = moved(&view.camera_from_sheet, &motion);
            }
            if step.amax() < 1e-4 {
                break;
            }
        }
        focal_doubt
    }

    /// The marks' scatter in pixels, taken from the median so that a finger on the sheet does not count.
    pub fn scatter(&self) -> f64 {
        const DEVIATIONS_PER_MEDIAN: f64 = 1.4826;
        let misses = self.views.iter().flat_map(|view| self.misses(&view.marks, &view.camera_from_sheet));
        let mut sizes: Vec<f64> = misses.map(f64::abs).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).map_or(f64::INFINITY, |median| median * DEVIATIONS_PER_MEDIAN)
    }

    fn misses(&self, marks: &[Mark], camera_from_sheet: &Isometry3<f64>) -> Vec<f64> {
        let lens = self.lens();
        let miss = |mark: &Mark| {
            let pixel = lens.project(&(camera_from_sheet * Point3::new(mark.printed.x, mark.printed.y, 0.0)));
            (pixel - mark.pixel).dot(&mark.normal) + mark.border.map_or(0.0, |border| self.shared[2 + border as usize])
        };
        marks.iter().map(miss).collect()
    }

    fn normal_equations(&self, alike: usize) -> (DMatrix<f64>, DVector<f64>) {
        let unknowns = SHARED + PER_VIEW * self.views.len();
        let (mut normal, mut gradient) = (DMatrix::zeros(unknowns, unknowns), DVector::zeros(unknowns));
        for (index, spread) in PRIOR_SPREADS.into_iter().enumerate() {
            normal[(index, index)] = spread.powi(-2);
            gradient[index] = self.shared[index] / spread.powi(2);
        }
        let scatter = self.scatter().max(MIN_SCATTER);
        for (index, view) in self.views.iter().enumerate() {
            let misses = DVector::from(self.misses(&view.marks, &view.camera_from_sheet));
            let weights = misses.map(|miss| 1.0 / ((scatter.powi(2) + (miss / OUTLIER_SCALE).powi(2)) * alike as f64));
            let slopes: Vec<_> = self.nudged_misses(view).map(|nudged| (nudged - &misses) / DIFFERENCE).collect();
            let place = |unknown: usize| if unknown < SHARED { unknown } else { unknown + PER_VIEW * index };
            for (row, slope) in slopes.iter().enumerate() {
                let weighted = slope.component_mul(&weights);
                gradient[place(row)] += weighted.dot(&misses);
                for (column, other) in slopes.iter().enumerate() {
                    normal[(place(row), place(column))] += weighted.dot(other);
                }
            }
        }
        (normal, gradient)
    }

    /// One view's misses with each unknown in turn changed a little.
    fn nudged_misses(&self, view: &View) -> impl Iterator<Item = DVector<f64>> {
        (0..SHARED + PER_VIEW).map(move |unknown| {
            let nudge = SVector::<f64, { SHARED + PER_VIEW }>::ith(unknown, DIFFERENCE);
            let fit = Self { size: self.size, shared: self.shared + nudge.fixed_rows::<SHARED>(0), views: Vec::new() };
            let pose = moved(&view.camera_from_sheet, &nudge.fixed_rows::<PER_VIEW>(SHARED).into_owned());
            fit.misses(&view.marks, &pose).into()
        })
    }
}

/// Turns the sheet about its middle, and shifts it.
fn moved(camera_from_sheet: &Isometry3<f64>, motion: &SVector<f64, PER_VIEW>) -> Isometry3<f64> {
    camera_from_sheet * Isometry3::new(motion.fixed_rows::<3>(3).into(), motion.fixed_rows::<3>(0).into())
}
