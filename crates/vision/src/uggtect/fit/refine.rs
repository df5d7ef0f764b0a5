//! Moves pieces, and an unknown camera, onto their edges by damped Gauss-Newton steps.

use nalgebra::{Matrix5, Point3, SMatrix, UnitQuaternion, Vector3, Vector5};

use super::flush;
use super::matching::{MOST_REACH, Match, matches, visible_matches};
use super::piece::Piece;
use super::pinhole::CameraStep;
use super::ramp::seat_on_ramps;
use super::scene::{Layout, Scene, middle};
use super::{Fit, FreeCamera, Pinhole};

/// Pixels looked to each side at each step, from a rough start.
const ROUGH_REACH: [usize; 6] = [7, 5, 4, 3, 2, 2];
/// The same from a close start.
const CLOSE_REACH: [usize; 3] = [3, 2, 2];
/// Damping of a shift, for each pixel squared, and of a turn, for each radian squared.
const DAMPING: [f64; 2] = [0.1, 40.0];
/// Damping of a freedom that is not free.
pub const FIXED: f64 = 1e9;
/// Damping of the camera's turn, for each radian squared, and of its zoom, for each e-fold squared.
pub const CAMERA_DAMPING: [f64; 2] = [60.0, 4.0];
/// Weight of the belief that the focal length is the usual one, for each e-fold squared.
pub const FOCAL_BELIEF: f64 = 3.0;
/// Pixels. A match this far from where the others put it counts half.
const OUTLIER_PIXELS: f64 = 1.0;
/// Being out of flush by a part's thickness counts as this many pixels, with the weight of this many matches.
const FLUSH_PIXELS: f64 = 1.0;
const FLUSH_WEIGHT: f64 = 150.0;
/// Solutions for each set of matches, each weighing them by how well they fitted the one before.
const REWEIGHTINGS: usize = 2;

/// A piece's step: a shift along x, y and z, a yaw, and a ramp's change of slope.
type Step = Vector5<f64>;

/// What may change besides each piece's place on its level, its yaw and a ramp's slope.
#[derive(Clone, Copy)]
struct Freedom {
    /// The pieces stay, and only the camera moves.
    is_rigid: bool,
    height: bool,
    camera: Option<FreeCamera>,
}

/// Fits one piece on its own, at whatever depth its size suggests. Also gives the middle of its matches.
pub fn refine_floating(fit: Fit, camera: &Pinhole, piece: Piece) -> (Piece, Point3<f64>) {
    let (mut camera, mut pieces, mut found) = (*camera, [piece], [Vec::new()]);
    for reach in ROUGH_REACH {
        found = [matches(fit, &camera, &pieces[0], &[], reach)];
        step(fit, &mut camera, &mut pieces, &found, Freedom { is_rigid: false, height: true, camera: None }, reach);
    }
    let [found] = found;
    let weight: f64 = found.iter().map(|one| one.weight).sum();
    let middle = found.iter().map(|one| one.seen.coords * one.weight).sum::<Vector3<f64>>() / weight;
    let grip =
        if weight > 0.0 { camera.camera_from_table.inverse_transform_point(&middle.into()) } else { piece.centre() };
    (pieces[0], grip)
}

/// Fits pieces that are all free in depth, together with the camera's tilt and roll.
pub fn refine_view(fit: Fit, camera: &mut Pinhole, pieces: &mut [Piece]) {
    for reach in ROUGH_REACH {
        let found: Vec<_> = pieces.iter().map(|piece| matches(fit, camera, piece, &[], reach)).collect();
        // Loose pieces say too little about perspective.
        let fixed_focal = FreeCamera { usual_focal: camera.focal, focal_is_known: true };
        step(fit, camera, pieces, &found, Freedom { is_rigid: false, height: true, camera: Some(fixed_focal) }, reach);
    }
}

/// Fits the pieces of a scene on the levels that they have, and gives the better of before and after.
pub fn refine_scene(fit: Fit, camera: Pinhole, pieces: Vec<Piece>) -> Scene {
    let mut layout = Layout::of(fit, &camera, &pieces);
    let before = Scene { score: layout.score(fit), camera, pieces };
    let (mut camera, mut pieces) = (before.camera, before.pieces.clone());
    let reaches = if fit.free_camera.is_some() { &ROUGH_REACH[1..] } else { &CLOSE_REACH[..] };
    for &reach in reaches {
        let found = visible_matches(fit, &camera, &layout, reach);
        step(
            fit,
            &mut camera,
            &mut pieces,
            &found,
            Freedom { is_rigid: false, height: false, camera: fit.free_camera },
            reach,
        );
        layout = Layout::of(fit, &camera, &pieces);
    }
    let score = layout.score(fit);
    if score > before.score { Scene { camera, pieces, score } } else { before }
}

/// Fits only the camera, to pieces that stay as they are.
pub fn refine_camera(fit: Fit, mut camera: Pinhole, mut pieces: Vec<Piece>) -> Scene {
    for reach in [MOST_REACH; 2].into_iter().chain(ROUGH_REACH) {
        let layout = Layout::of(fit, &camera, &pieces);
        let found = visible_matches(fit, &camera, &layout, reach);
        step(
            fit,
            &mut camera,
            &mut pieces,
            &found,
            Freedom { is_rigid: true, height: false, camera: fit.free_camera },
            reach,
        );
    }
    Scene::new(fit, camera, pieces)
}

/// How a match's offset changes with its piece's step and with the camera's.
struct Row {
    piece: Step,
    camera: CameraStep,
    offset: f64,
    weight: f64,
}

fn step(fit: Fit, camera: &mut Pinhole, pieces: &mut [Piece], found: &[Vec<Match>], freedom: Freedom, reach: usize) {
    let Some(pivot) = middle(pieces).map(|middle| camera.camera_from_table * middle) else { return };
    let mut rows: Vec<_> = pieces
        .iter()
        .zip(found)
        .map(|(piece, found)| rows(fit, camera, piece, found, freedom.camera.map(|_| pivot)))
        .collect();
    for tie in if freedom.height { Vec::new() } else { flush::ties(fit, camera, pieces) } {
        // Each of the two goes half way, in the guise of one more match.
        let (pull, step) =
            (tie.direction * FLUSH_PIXELS / fit.kit.thickness, tie.step / 2.0 * FLUSH_PIXELS / fit.kit.thickness);
        rows[tie.piece].push(Row {
            piece: Step::new(pull.x, pull.y, 0.0, 0.0, 0.0),
            camera: CameraStep::zeros(),
            offset: step,
            weight: FLUSH_WEIGHT * tie.belief.powi(2),
        });
    }
    let shift_damping = DAMPING[0] * (camera.focal / pivot.z).powi(2);
    // Size is a weak cue to depth, so depth is held back until the matches are near.
    let depth_damping = shift_damping * (reach * reach) as f64 / 400.0;
    let dampings: Vec<_> = (pieces.iter())
        .map(|piece| {
            let slope = if piece.hinge(fit.kit).is_some() { DAMPING[1] } else { FIXED };
            let (level, height) =
                if freedom.height { (depth_damping, depth_damping) } else { (shift_damping / 10.0, FIXED) };
            Matrix5::from_diagonal(&if freedom.is_rigid {
                Step::repeat(FIXED)
            } else {
                Step::new(level, level, height, DAMPING[1], slope)
            })
        })
        .collect();

    let (mut steps, mut camera_step) = (vec![Step::zeros(); pieces.len()], CameraStep::zeros());
    for round in 0..REWEIGHTINGS {
        let outlier = if round == 0 { reach as f64 } else { OUTLIER_PIXELS.max(reach as f64 / 3.0) };
        let mut system = CameraSystem::new(camera, freedom, depth_damping);
        let solved: Vec<_> = (rows.iter().zip(&dampings).zip(&steps))
            .map(|((rows, damping), step)| {
                let weight = |row: &Row| {
                    let left = row.offset - row.piece.dot(step) - row.camera.dot(&camera_step);
                    row.weight / (1.0 + (left / outlier).powi(2)).powi(2)
                };
                system.eliminate(rows, damping, weight)
            })
            .collect();
        camera_step = system.solve();
        steps = solved.iter().map(|(alone, coupling)| alone - coupling * camera_step).collect();
    }

    for (piece, step) in pieces.iter_mut().zip(steps) {
        let bottom = piece.bottom(fit.kit);
        let slope = piece.hinge(fit.kit).map(|hinge| UnitQuaternion::from_axis_angle(&hinge, step[4]));
        piece.pose.rotation =
            UnitQuaternion::new(Vector3::z() * step[3]) * slope.unwrap_or_default() * piece.pose.rotation;
        if slope.is_some() && piece.hinge(fit.kit).is_none() {
            piece.level();
        }
        piece.pose.translation.vector += step.xyz();
        piece.pose.translation.z += bottom + step.z - piece.bottom(fit.kit);
    }
    if !freedom.height {
        seat_on_ramps(fit.kit, pieces);
    }
    if freedom.camera.is_some() {
        *camera = camera.stepped(&camera_step, &pivot);
    }
}

fn rows(fit: Fit, camera: &Pinhole, piece: &Piece, found: &[Match], pivot: Option<Point3<f64>>) -> Vec<Row> {
    let table_from_camera = camera.camera_from_table.inverse();
    let (turn_back, centre) =
        (table_from_camera.rotation.to_rotation_matrix(), camera.camera_from_table * piece.centre());
    // A ramp slopes about its low edge, so its centre rises as it does.
    let hinge = piece.hinge(fit.kit).map(|hinge| {
        let tipped =
            Piece { pose: piece.pose * UnitQuaternion::new(piece.pose.rotation.inverse() * *hinge * 1e-3), ..*piece };
        (*hinge, (piece.bottom(fit.kit) - tipped.bottom(fit.kit)) / 1e-3)
    });
    let row = |one: &Match| {
        let shift = turn_back * camera.sensitivity(&one.seen, one.normal);
        let turn = (turn_back * (one.seen - centre)).cross(&shift);
        let slope = hinge.map_or(0.0, |(hinge, rise)| turn.dot(&hinge) + rise * shift.z);
        Row {
            piece: Step::new(shift.x, shift.y, shift.z, turn.z, slope),
            camera: pivot.map(|pivot| camera.step_sensitivity(&one.seen, one.normal, &pivot)).unwrap_or_default(),
            offset: one.offset,
            weight: one.weight,
        }
    };
    found.iter().map(row).collect()
}

/// The camera's normal equations, from which each piece's own unknowns are eliminated in turn.
struct CameraSystem(Option<(SMatrix<f64, 7, 7>, CameraStep)>);

impl CameraSystem {
    fn new(camera: &Pinhole, freedom: Freedom, shift: f64) -> Self {
        Self(freedom.camera.map(|free| {
            let belief = if free.focal_is_known { FIXED } else { FOCAL_BELIEF };
            let [turn, zoom] = CAMERA_DAMPING;
            let damping = CameraStep::from([turn, turn, turn, shift, shift, shift / 10.0, zoom + belief]);
            let mut pull = CameraStep::zeros();
            pull[6] = belief * (free.usual_focal / camera.focal).ln();
            (SMatrix::from_diagonal(&damping), pull)
        }))
    }

    /// The piece's step if the camera stays, and how much less it is for each term of the camera's step.
    fn eliminate(
        &mut self,
        rows: &[Row],
        damping: &Matrix5<f64>,
        weight: impl Fn(&Row) -> f64,
    ) -> (Step, SMatrix<f64, 5, 7>) {
        let (mut normal, mut pull, mut shared) = (*damping, Step::zeros(), SMatrix::<f64, 5, 7>::zeros());
        for row in rows {
            let weight = weight(row);
            normal += row.piece * weight * row.piece.transpose();
            pull += row.piece * (weight * row.offset);
            if let Some((camera_normal, camera_pull)) = &mut self.0 {
                shared += row.piece * weight * row.camera.transpose();
                *camera_normal += row.camera * weight * row.camera.transpose();
                *camera_pull += row.camera * (weight * row.offset);
            }
        }
        let Some(factor) = normal.cholesky() else { return (Step::zeros(), SMatrix::zeros()) };
        let Some((camera_normal, camera_pull)) = &mut self.0 else { return (factor.solve(&pull), SMatrix::zeros()) };
        let (alone, coupling) = (factor.solve(&pull), factor.solve(&shared));
        *camera_normal -= shared.transpose() * coupling;
        *camera_pull -= shared.transpose() * alone;
        (alone, coupling)
    }

    fn solve(&self) -> CameraStep {
        self.0.and_then(|(normal, pull)| Some(normal.cholesky()?.solve(&pull))).unwrap_or_default()
    }
}
