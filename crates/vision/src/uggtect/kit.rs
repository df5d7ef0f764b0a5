//! A set of parts, prepared for fitting.

use std::f64::consts::TAU;

use nalgebra::{UnitQuaternion, Vector3};
use tableref_referee::uggtect::{Face, Part, PartShape, Solid};

use super::paint::{Light, Paint};

/// Yaws tried for each way of resting. Half a step moves a part's end by a few pixels.
const YAW_STEPS: usize = 24;
/// Radians. The slopes at which a slab is looked for as a ramp; refinement finds those between.
const RAMP_SLOPES: [f64; 2] = [0.25, 0.6];

/// Squares of its thickness that a column three times as long as thick shows, on average.
const COLUMN_AREA: f64 = 3.2;

/// Parts that can stand in for each other.
pub struct Kind {
    pub part: Part,
    /// Indices into the set.
    pub members: Vec<usize>,
    pub solid: Solid,
    /// Index into the evidence's layers.
    pub paint: usize,
    /// The rotations at which it is looked for.
    pub attitudes: Vec<UnitQuaternion<f64>>,
}

pub struct Kit {
    pub kinds: Vec<Kind>,
    /// For each paint, a kind that has it.
    paints: Vec<usize>,
    /// Millimetres across a column that shows as much as the set's typical part. The picture is scaled to it, so
    /// that a part scores alike in any set.
    pub thickness: f64,
    /// Millimetres from a monument's middle within which all of it lies.
    pub radius: f64,
}

impl Kit {
    pub fn new(parts: &[Part]) -> Self {
        let (mut kinds, mut paints) = (Vec::<Kind>::new(), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            if let Some(kind) = kinds.iter_mut().find(|kind| kind.part.stands_in_for(part)) {
                kind.members.push(index);
                continue;
            }
            let paint = kinds.iter().find(|kind| kind.part.colour == part.colour).map(|kind| kind.paint);
            let paint = paint.unwrap_or_else(|| {
                paints.push(kinds.len());
                paints.len() - 1
            });
            kinds.push(Kind {
                part: part.clone(),
                members: vec![index],
                solid: part.solid(),
                paint,
                attitudes: attitudes(part),
            });
        }
        let blocks = || parts.iter().filter(|part| part.shape != PartShape::Slab);
        let mut widths: Vec<_> = blocks().map(|part| (mean_area(&part.solid()) / COLUMN_AREA).sqrt()).collect();
        widths.sort_by(f64::total_cmp);
        let longest = parts.iter().map(|part| part.size.max()).fold(1.0, f64::max);
        let thickness = widths.get(widths.len() / 2).copied().unwrap_or_default().max(longest / 10.0);
        let tower: f64 = blocks().map(|part| part.size.max()).sum();
        Self { kinds, paints, thickness, radius: (0.55 * tower).max(1.4 * longest).min(14.0 * thickness) }
    }

    /// A kit of one kind, at another size, for the same evidence. It is not looked for at any attitude.
    pub fn only(&self, kind: usize, size: Vector3<f64>) -> Self {
        let mut part = self.kinds[kind].part.clone();
        part.size = size;
        let kind =
            Kind { solid: part.solid(), part, members: vec![0], paint: self.kinds[kind].paint, attitudes: Vec::new() };
        Self { kinds: vec![kind], paints: Vec::new(), ..*self }
    }

    /// The same kit, fitted with `factor` times as many pixels across each part.
    pub fn finer(self, factor: f64) -> Self {
        Self { thickness: self.thickness / factor, ..self }
    }

    /// The same kit, looked for in each way that a part may lie on its own.
    pub fn lying_freely(mut self) -> Self {
        for kind in &mut self.kinds {
            let is_slab = kind.is_slab();
            kind.attitudes = attitudes(&kind.part);
            kind.attitudes.retain(|attitude| !is_slab || (attitude * Vector3::z()).z > 0.999);
        }
        self
    }

    /// Each paint, as it may look in this light.
    pub fn expected_paints(&self, light: &Light) -> Vec<Paint> {
        self.paints.iter().map(|&kind| Paint::expected(&self.kinds[kind].part, light)).collect()
    }

    /// Square millimetres that all parts of one paint show, on average.
    pub fn painted_area(&self, paint: usize) -> f64 {
        self.kinds
            .iter()
            .filter(|kind| kind.paint == paint)
            .map(|kind| mean_area(&kind.solid) * kind.members.len() as f64)
            .sum()
    }

    /// Whether a kind stands out by its hue, or the set has none that does.
    pub fn is_easy(&self, kind: usize) -> bool {
        let is_neutral = |kind: &Kind| Paint::expected(&kind.part, &Light::default()).is_neutral();
        !is_neutral(&self.kinds[kind]) || self.kinds.iter().all(is_neutral)
    }

    /// The kind of the part at an index of the set.
    pub fn kind_of(&self, part: usize) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.members.contains(&part))
    }
}

impl Kind {
    pub fn is_slab(&self) -> bool {
        self.part.shape == PartShape::Slab
    }

    /// Radians between two rotations that the outline can tell apart. It does not show a slab's side.
    pub fn outline_turn(&self, one: &UnitQuaternion<f64>, other: &UnitQuaternion<f64>) -> f64 {
        outline_turn(&self.part, one, other)
    }
}

/// Over all views, a convex solid shows a quarter of its surface.
fn mean_area(solid: &Solid) -> f64 {
    let area = |face: &Face| {
        let corner = |index: usize| solid.vertices[face.corners[index % face.corners.len()]].coords;
        (0..face.corners.len()).map(|index| corner(index).cross(&corner(index + 1))).sum::<Vector3<f64>>().norm() / 2.0
    };
    solid.faces.iter().map(area).sum::<f64>() / 4.0
}

fn outline_turn(part: &Part, one: &UnitQuaternion<f64>, other: &UnitQuaternion<f64>) -> f64 {
    let direct = part.turn_between(one, other);
    if part.shape != PartShape::Slab {
        return direct;
    }
    direct.min(part.turn_between(&(one * UnitQuaternion::from_euler_angles(TAU / 2.0, 0.0, 0.0)), other))
}

fn attitudes(part: &Part) -> Vec<UnitQuaternion<f64>> {
    let mut rests = part.rests();
    if part.shape == PartShape::Slab {
        let (long, short) = if part.size.x >= part.size.y {
            (Vector3::x_axis(), Vector3::y_axis())
        } else {
            (Vector3::y_axis(), Vector3::x_axis())
        };
        rests.extend(RAMP_SLOPES.map(|slope| UnitQuaternion::from_axis_angle(&short, slope)));
        rests.push(UnitQuaternion::from_axis_angle(&long, RAMP_SLOPES[0]));
    }
    let step = TAU / YAW_STEPS as f64;
    let mut attitudes = Vec::new();
    for rest in rests {
        let turned = (0..YAW_STEPS).map(|yaw| UnitQuaternion::from_euler_angles(0.0, 0.0, step * yaw as f64) * rest);
        let distinct =
            turned.enumerate().take_while(|(yaw, turned)| *yaw == 0 || outline_turn(part, turned, &rest) > step / 2.0);
        attitudes.extend(distinct.map(|(_, turned)| turned));
    }
    attitudes
}
