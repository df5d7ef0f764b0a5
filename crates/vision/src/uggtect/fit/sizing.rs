//! Fits the parts' sizes, together with their places and the cameras, to one picture or several.

use nalgebra::{DMatrix, DVector, UnitQuaternion, Vector3};
use tableref_referee::uggtect::PartShape;

use super::matching::matches;
use super::piece::Piece;
use super::pinhole::CameraStep;
use super::ramp::seat_on_ramps;
use super::refine::{CAMERA_DAMPING, FIXED, FOCAL_BELIEF};
use super::scene::{Layout, Scene, middle};
use super::{Fit, Pinhole};
use crate::uggtect::kit::Kit;

/// Pixels looked to each side at each step.
const REACH: [usize; 9] = [8, 7, 6, 5, 4, 3, 2, 2, 2];
/// Damping of a length, for each millimetre squared, and of a turn, for each radian squared.
const DAMPING: [f64; 2] = [0.05, 40.0];
/// Weight, for each millimetre squared, that holds a slab's thickness, which is only a pixel or two.
const THICKNESS_BELIEF: f64 = 100.0;
/// Weight that keeps equal the two sides of a round or square part, and the heights of two posts under a beam.
const EQUAL: f64 = 300.0;
/// Share of the kit's thickness within which a part is taken to rest on another.
const RESTING: f64 = 0.25;
/// No size is taken further than this factor from where it started.
const MAX_CHANGE: f64 = 1.7;
/// A piece's unknowns: a shift along x, y and z, a yaw, and a ramp's change of slope.
const PIECE_TERMS: usize = 5;
const CAMERA_TERMS: usize = 7;

/// What gives the pieces their depth. Without it, a larger part would only be a nearer one.
#[derive(Clone, Copy, PartialEq)]
pub enum Footing {
    /// They stay on the table and on each other.
    Standing,
    /// They keep the depths that they have.
    Floating,
}

/// Sizes for the kit's kinds, and each picture's scene with them.
pub struct Sizing {
    pub sizes: Vec<Vector3<f64>>,
    pub scenes: Vec<Scene>,
}

/// One picture's part of the problem.
struct View<'a> {
    fit: Fit<'a>,
    camera: Pinhole,
    /// From the lowest up.
    pieces: Vec<Piece>,
    /// For each piece: those that it rests on, and the level that it has if there are none.
    supports: Vec<(Vec<usize>, f64)>,
    /// The index of its first unknown.
    first: usize,
}

struct Equations {
    normal: DMatrix<f64>,
    pull: DVector<f64>,
}

impl Equations {
    /// Asks that the unknowns of a `row`, times its factors, add up to `offset`.
    fn add(&mut self, row: &[(usize, f64)], offset: f64, weight: f64) {
        for &(term, factor) in row {
            self.pull[term] += factor * offset * weight;
            row.iter().for_each(|&(other, other_factor)| self.normal[(term, other)] += factor * other_factor * weight);
        }
    }
}

/// The fits must all have one kit, and there must be at least one.
pub fn refine_sizes(pictures: &[(Fit, &Scene)], footing: Footing) -> Sizing {
    let start = pictures[0].0.kit;
    let (mut sizes, mut views, mut terms) = (start.sizes(), Vec::new(), 3 * start.kinds.len());
    for (fit, scene) in pictures {
        views.push(View::new(*fit, scene, terms));
        terms += CAMERA_TERMS + PIECE_TERMS * scene.pieces.len();
    }
    let mut kit = start.resized(&sizes);
    for reach in REACH {
        let mut equations = Equations { normal: DMatrix::zeros(terms, terms), pull: DVector::zeros(terms) };
        for (index, (kind, size)) in start.kinds.iter().zip(&sizes).enumerate() {
            let [x, y, z] = [0, 1, 2].map(|axis| 3 * index + axis);
            [x, y, z].into_iter().for_each(|term| equations.add(&[(term, 1.0)], 0.0, DAMPING[0]));
            match kind.part.shape {
                PartShape::Slab => equations.add(&[(z, 1.0)], kind.part.size.z - size.z, THICKNESS_BELIEF),
                PartShape::Cylinder | PartShape::Column if (kind.part.size.x - kind.part.size.y).abs() < 0.1 => {
                    equations.add(&[(x, 1.0), (y, -1.0)], size.y - size.x, EQUAL)
                }
                _ => {}
            }
        }
        views.iter().for_each(|view| view.ask(&kit, footing, reach, &mut equations));
        let Some(step) = equations.normal.cholesky().map(|factor| factor.solve(&equations.pull)) else { break };
        for (index, (size, kind)) in sizes.iter_mut().zip(&start.kinds).enumerate() {
            *size = (*size + step.fixed_rows::<3>(3 * index))
                .sup(&(kind.part.size / MAX_CHANGE))
                .inf(&(kind.part.size * MAX_CHANGE));
            if kind.part.size.x == kind.part.size.y && kind.part.shape != PartShape::Triangle && !kind.is_slab() {
                size.y = size.x;
            }
        }
        kit = start.resized(&sizes);
        views.iter_mut().for_each(|view| view.take(&kit, footing, &step));
    }
    let scenes = views.into_iter().map(|view| Scene::new(Fit { kit: &kit, ..view.fit }, view.camera, view.pieces));
    Sizing { scenes: scenes.collect(), sizes }
}

impl<'a> View<'a> {
    fn new(fit: Fit<'a>, scene: &Scene, first: usize) -> Self {
        let (kit, mut pieces) = (fit.kit, scene.pieces.clone());
        pieces.sort_by(|a, b| a.bottom(kit).total_cmp(&b.bottom(kit)));
        let supports = |(index, piece): (usize, &Piece)| {
            let (bottom, slack) = (piece.bottom(kit), RESTING * kit.thickness);
            let bears = |&other: &usize| {
                let other = &pieces[other];
                bottom > 0.5 && (other.top(kit) - bottom).abs() < slack && other.separation(kit, piece).gap < slack
            };
            ((0..index).filter(bears).collect(), bottom)
        };
        Self { fit, camera: scene.camera, supports: pieces.iter().enumerate().map(supports).collect(), pieces, first }
    }

    fn piece_terms(&self, index: usize) -> usize {
        self.first + CAMERA_TERMS + PIECE_TERMS * index
    }

    /// How a piece's reach along a direction grows with each of its three sizes.
    fn growth(kit: &Kit, piece: &Piece, direction: Vector3<f64>) -> [(usize, f64); 3] {
        const STEP: f64 = 0.01;
        let mut grown = kit.kinds[piece.kind].part.clone();
        [0, 1, 2].map(|axis| {
            grown.size[axis] += STEP;
            let change = grown.reach(&piece.pose, &direction) - piece.reach(kit, direction);
            grown.size[axis] -= STEP;
            (3 * piece.kind + axis, change / STEP)
        })
    }

    /// Adds what the picture, and what rests on what, ask of the unknowns.
    fn ask(&self, kit: &Kit, footing: Footing, reach: usize, equations: &mut Equations) {
        let (fit, camera) = (Fit { kit, ..self.fit }, &self.camera);
        let pivot = camera.camera_from_table * middle(&self.pieces).unwrap_or_default();
        let table_from_camera = camera.camera_from_table.inverse();
        let layout =
            (footing == Footing::Standing && self.pieces.len() > 1).then(|| Layout::of(fit, camera, &self.pieces));
        let dampings = [[CAMERA_DAMPING[0]; 3], [DAMPING[0]; 3]];
        for (term, damping) in (self.first..).zip(dampings.as_flattened().iter().chain([&CAMERA_DAMPING[1]])) {
            equations.add(&[(term, 1.0)], 0.0, if fit.free_camera.is_some() { *damping } else { FIXED });
        }
        if let Some(free) = fit.free_camera {
            // Loose pieces say too little about perspective.
            let is_fixed = free.focal_is_known || footing == Footing::Floating;
            let (wanted, belief) = if is_fixed { (camera.focal, FIXED) } else { (free.usual_focal, FOCAL_BELIEF) };
            equations.add(&[(self.first + CAMERA_TERMS - 1, 1.0)], (wanted / camera.focal).ln(), belief);
        }
        // For each piece, how the height of its top grows with the sizes.
        let mut tops: Vec<Vec<(usize, f64)>> = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let (first, supports, hinge) = (self.piece_terms(index), &self.supports[index].0, piece.hinge(kit));
            let mut rise = Vec::new();
            if footing == Footing::Standing {
                rise.extend(supports.first().into_iter().flat_map(|&support| &tops[support]));
                rise.extend(Self::growth(kit, piece, -Vector3::z()));
                equations.add(&[(first + 2, 1.0)], 0.0, FIXED);
                if let [one, other, ..] = supports[..] {
                    let row: Vec<_> = tops[one]
                        .iter()
                        .copied()
                        .chain(tops[other].iter().map(|&(term, factor)| (term, -factor)))
                        .collect();
                    equations.add(&row, self.pieces[other].top(kit) - self.pieces[one].top(kit), EQUAL);
                }
            } else {
                let ray = (piece.centre() - camera.eye()).normalize();
                equations.add(&[0, 1, 2].map(|axis| (first + axis, ray[axis])), 0.0, EQUAL);
            }
            tops.push(rise.iter().copied().chain(Self::growth(kit, piece, Vector3::z())).collect());
            for (term, damping) in (first..).zip([DAMPING[0], DAMPING[0], DAMPING[0], DAMPING[1], DAMPING[1]]) {
                equations.add(&[(term, 1.0)], 0.0, damping);
            }
            let in_front = layout.as_ref().map(|layout| layout.in_front_of(index)).unwrap_or_default();
            for one in matches(fit, camera, piece, &in_front, reach) {
                let (shift, point) =
                    (table_from_camera * camera.sensitivity(&one.seen, one.normal), table_from_camera * one.seen);
                let own =
                    piece.pose.inverse_transform_point(&point).coords.component_div(&kit.kinds[piece.kind].part.size);
                let growth = piece.pose.inverse_transform_vector(&shift).component_mul(&own);
                let turn = (point - piece.centre()).cross(&shift);
                let slope = hinge.map_or(0.0, |hinge| turn.dot(&hinge));
                let mut row: Vec<_> = (first..).zip([shift.x, shift.y, shift.z, turn.z, slope]).collect();
                row.extend((3 * piece.kind..).zip(growth.iter().copied()));
                row.extend(
                    rise.iter().filter(|(_, rise)| rise.abs() > 1e-6).map(|&(term, rise)| (term, rise * shift.z)),
                );
                if fit.free_camera.is_some() {
                    row.extend(
                        (self.first..).zip(camera.step_sensitivity(&one.seen, one.normal, &pivot).iter().copied()),
                    );
                }
                equations.add(&row, one.offset, one.weight / (1.0 + (2.0 * one.offset / reach as f64).powi(2)));
            }
        }
    }

    fn take(&mut self, kit: &Kit, footing: Footing, step: &DVector<f64>) {
        if self.fit.free_camera.is_some() {
            let pivot = self.camera.camera_from_table * middle(&self.pieces).unwrap_or_default();
            self.camera = self.camera.stepped(&CameraStep::from(step.fixed_rows::<CAMERA_TERMS>(self.first)), &pivot);
        }
        for index in 0..self.pieces.len() {
            let (mut piece, step) = (self.pieces[index], step.fixed_rows::<PIECE_TERMS>(self.piece_terms(index)));
            let slope = piece.hinge(kit).map(|hinge| UnitQuaternion::from_axis_angle(&hinge, step[4]));
            piece.pose.rotation =
                UnitQuaternion::new(Vector3::z() * step[3]) * slope.unwrap_or_default() * piece.pose.rotation;
            if slope.is_some() && piece.hinge(kit).is_none() {
                piece.level();
            }
            let (supports, own_level) = &self.supports[index];
            let level =
                supports.iter().map(|&support| self.pieces[support].top(kit)).reduce(f64::max).unwrap_or(*own_level);
            let rise = if footing == Footing::Standing { level - piece.bottom(kit) } else { step[2] };
            self.pieces[index] = piece.shifted(Vector3::new(step[0], step[1], rise));
        }
        if footing == Footing::Standing {
            seat_on_ramps(kit, &mut self.pieces);
        }
    }
}
