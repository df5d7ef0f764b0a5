//! The lens alone, from photos of a chessboard.

use nalgebra::{Point2, Rotation3, Vector2, Vector3};
use opencv::calib3d::{self, CALIB_CB_ADAPTIVE_THRESH, CALIB_CB_FAST_CHECK, CALIB_CB_NORMALIZE_IMAGE};
use opencv::core::{Mat, Point2f, Point3f, Size, TermCriteria, TermCriteria_Type, Vector, no_array};
use opencv::imgproc;
use opencv::prelude::*;

use super::{Advice, Calibration, Obstacle, Outcome, Views, grey};
use crate::{Camera, Image, Lens, Result, Stages, draw};

const MIN_PHOTOS: usize = 3;
/// A photo with this many times the median error was shaken, or its corners were misread.
const OUTLIER_RATIO: f64 = 3.5;
/// The window in which a corner is refined, as a share of the distance to the next one.
const WINDOW_SHARE: f32 = 0.3;
/// Share of the way from the picture's middle to each corner that some photo should reach.
const GOOD_COVERAGE: f32 = 0.5;
/// Degrees by which the boards' tilts must differ. Parallel boards are as good as one.
const MIN_TILT_SPREAD: f64 = 8.0;

type Corners = Vector<Point2f>;

/// Photos of one chessboard, held at different tilts.
#[derive(Clone, Debug)]
pub struct ChessboardViews {
    pattern: Size,
    size: Option<[usize; 2]>,
    views: Vec<Corners>,
}

struct LensFit {
    lens: Lens,
    error: f64,
    focal_doubt: f64,
    error_by_view: Vec<f64>,
    tilt_spread: f64,
}

impl ChessboardViews {
    /// For a board with so many inner corners along each side: at least 3.
    pub fn new([columns, rows]: [u8; 2]) -> Self {
        Self { pattern: Size::new(columns.into(), rows.into()), size: None, views: Vec::new() }
    }

    fn find_corners(&self, grey: &Mat) -> Result<Option<Corners>> {
        let mut corners = Corners::new();
        let flags = CALIB_CB_ADAPTIVE_THRESH | CALIB_CB_NORMALIZE_IMAGE | CALIB_CB_FAST_CHECK;
        // The second finder is slower, and copes better with blur and with a thin margin.
        if !calib3d::find_chessboard_corners(grey, self.pattern, &mut corners, flags)?
            && !calib3d::find_chessboard_corners_sb_def(grey, self.pattern, &mut corners)?
        {
            return Ok(None);
        }
        let (points, columns) = (corners.as_slice(), self.pattern.width as usize);
        let neighbours = points.iter().zip(&points[1..]).chain(points.iter().zip(&points[columns..]));
        let spacing = neighbours.map(|(one, other)| (*one - *other).norm() as f32).fold(f32::INFINITY, f32::min);
        let reach = ((spacing * WINDOW_SHARE) as i32).clamp(2, 11);
        imgproc::corner_sub_pix(grey, &mut corners, Size::new(reach, reach), Size::new(-1, -1), criteria(1e-3))?;
        Ok(Some(corners))
    }

    fn fit(&self, size: [usize; 2], views: &[Corners], flags: i32) -> Result<LensFit> {
        let Size { width, height } = self.pattern;
        let board = (0..width * height).map(|index| Point3f::new((index % width) as f32, (index / width) as f32, 0.0));
        let boards: Vector<Vector<Point3f>> = views.iter().map(|_| board.clone().collect()).collect();
        let [mut matrix, mut distortion, mut deviations, mut errors] = std::array::from_fn(|_| Mat::default());
        let mut turns = Vector::<Mat>::new();
        let error = calib3d::calibrate_camera_extended(
            &boards,
            &views.iter().cloned().collect::<Vector<Corners>>(),
            Size::new(size[0] as i32, size[1] as i32),
            &mut matrix,
            &mut distortion,
            &mut turns,
            &mut no_array(),
            &mut deviations,
            &mut no_array(),
            &mut errors,
            flags,
            criteria(f64::EPSILON),
        )?;
        let (matrix, distortion) = (matrix.data_typed::<f64>()?, distortion.data_typed::<f64>()?);
        let lens = Lens {
            size,
            focal: Vector2::new(matrix[0], matrix[4]),
            centre: Point2::new(matrix[2], matrix[5]),
            distortion: std::array::from_fn(|term| distortion[term]),
        };
        let focal_doubt = deviations.data_typed::<f64>()?[0] / lens.focal.x.abs();
        Ok(LensFit {
            lens,
            error,
            focal_doubt,
            error_by_view: errors.data_typed()?.to_vec(),
            tilt_spread: tilt_spread(&turns)?,
        })
    }

    fn covers_corners(&self, [width, height]: [usize; 2]) -> bool {
        let from_middle = |point: Point2f| [2.0 * point.x / width as f32 - 1.0, 2.0 * point.y / height as f32 - 1.0];
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].iter().all(|[right, down]| {
            self.views.iter().flatten().map(from_middle).any(|[x, y]| (x * right).min(y * down) > GOOD_COVERAGE)
        })
    }
}

impl Views for ChessboardViews {
    fn add(&mut self, photo: &Image, stages: &Stages) -> Result<Outcome<()>> {
        if self.size.is_some_and(|size| size != photo.size()) {
            return Ok(Err(Obstacle::OtherSize));
        }
        let grey = match grey(photo)? {
            Ok(grey) => grey,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let Some(corners) = self.find_corners(&grey)? else { return Ok(Err(Obstacle::NoChessboard)) };
        stages.show("chessboard", || {
            let mut picture = photo.clone();
            let path = corners.iter().map(|corner| Point2::new(corner.x, corner.y).cast()).collect();
            draw::lines(&mut picture, &[path], draw::GOOD).map(|()| picture)
        });
        self.size = Some(photo.size());
        self.views.push(corners);
        Ok(Ok(()))
    }

    fn calibrate(&self) -> Result<Outcome<Calibration>> {
        let Some(size) = self.size else { return Ok(Err(Obstacle::NoChessboard)) };
        if self.views.len() < MIN_PHOTOS {
            return Ok(Err(Obstacle::TooFewPhotos));
        }
        // k3 matters only for a fisheye, and otherwise swings wildly where no photo reached.
        let mut fit = self.fit(size, &self.views, calib3d::CALIB_FIX_K3)?;
        let views = without_outliers(&self.views, &fit.error_by_view);
        if views.len() < self.views.len() {
            fit = self.fit(size, &views, calib3d::CALIB_FIX_K3)?;
        }
        if !reaches_every_pixel(&fit.lens) {
            fit = self.fit(size, &views, calib3d::CALIB_FIX_K3 | calib3d::CALIB_FIX_K2)?;
        }
        let centre_is_inside = (0..2).all(|axis| (0.0..size[axis] as f64).contains(&fit.lens.centre[axis]));
        if fit.tilt_spread < MIN_TILT_SPREAD || !centre_is_inside {
            return Ok(Err(Obstacle::TooLittlePerspective));
        }
        let camera = Camera { lens: fit.lens, camera_from_table: None };
        Ok(Calibration::checked(camera, fit.error, fit.focal_doubt).map(|mut calibration| {
            calibration.advice.extend((!self.covers_corners(size)).then_some(Advice::CoverCorners));
            calibration
        }))
    }
}

fn criteria(epsilon: f64) -> TermCriteria {
    TermCriteria { typ: TermCriteria_Type::COUNT as i32 | TermCriteria_Type::EPS as i32, max_count: 40, epsilon }
}

fn without_outliers(views: &[Corners], errors: &[f64]) -> Vec<Corners> {
    let mut sorted = errors.to_vec();
    sorted.sort_by(f64::total_cmp);
    let most = (sorted[sorted.len() / 2] * OUTLIER_RATIO).max(sorted[MIN_PHOTOS - 1]);
    views.iter().zip(errors).filter(|(_, error)| error.total_cmp(&most).is_le()).map(|(view, _)| view.clone()).collect()
}

/// The largest angle in degrees between any two boards, from their Rodrigues vectors.
fn tilt_spread(turns: &Vector<Mat>) -> Result<f64> {
    let mut normals = Vec::new();
    for turn in turns {
        normals.push(Rotation3::new(Vector3::from_column_slice(turn.data_typed::<f64>()?)) * Vector3::z());
    }
    let cosines = normals.iter().flat_map(|one| normals.iter().map(|other| one.dot(other).abs()));
    Ok(cosines.fold(1.0, f64::min).acos().to_degrees())
}

/// A distortion fitted to the middle alone can fold back before the picture's corners.
fn reaches_every_pixel(lens: &Lens) -> bool {
    let [width, height] = lens.size.map(|side| side as f64);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]].map(Point2::from);
    corners.iter().all(|corner| (lens.project(&lens.ray(corner).into()) - corner).norm() < 1.0)
}
