//! A set of parts, prepared for fitting.

use std::f64::consts::TAU;

use nalgebra::{UnitQuaternion, Vector3};
use tableref_referee::uggtect::{Face, Part, PartShape, Solid};

use super::paint::Paint;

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
    pub paints: Vec<Paint>,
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
                paints.push(Paint::of(part));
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

    /// The same kit, seen with this many times the pixels across a part.
    pub fn finer(self, fineness: f64) -> Self {
        Self { thickness: self.thickness / fineness, ..self }
    }

    /// A kit of one kind, at another size, for the same evidence.
    pub fn only(&self, kind: usize, size: Vector3<f64>) -> Self {
        let kind = self.kinds[kind].resized(size);
        Self { kinds: vec![Kind { attitudes: attitudes(&kind.part), ..kind }], paints: Vec::new(), ..*self }
    }

    /// The same kinds in other sizes, for the same evidence. They are not looked for at any attitude.
    pub fn resized(&self, sizes: &[Vector3<f64>]) -> Self {
        let kinds = self.kinds.iter().zip(sizes).map(|(kind, size)| kind.resized(*size)).collect();
        Self { kinds, paints: self.paints.clone(), ..*self }
    }

    /// The same, to be looked for anew.
    pub fn to_find(&self, sizes: &[Vector3<f64>]) -> Self {
        let mut kit = self.resized(sizes);
        kit.kinds.iter_mut().for_each(|kind| kind.attitudes = attitudes(&kind.part));
        kit
    }

    /// Each kind's size.
    pub fn sizes(&self) -> Vec<Vector3<f64>> {
        self.kinds.iter().map(|kind| kind.part.size).collect()
    }

    /// The set that this kit was made of, with a size for each kind.
    pub fn with_sizes(&self, parts: &[Part], sizes: &[Vector3<f64>]) -> Vec<Part> {
        let sized = |(index, part): (usize, &Part)| Part {
            size: self.kind_of(index).map_or(part.size, |kind| sizes[kind]),
            ..part.clone()
        };
        parts.iter().enumerate().map(sized).collect()
    }

    /// The same kit, with no slab looked for as a ramp or a wall.
    pub fn lying_freely(mut self) -> Self {
        for kind in self.kinds.iter_mut().filter(|kind| kind.is_slab()) {
            kind.attitudes.retain(|attitude| (attitude * Vector3::z()).z > 0.999);
        }
        self
    }

    /// Square millimetres that all parts of one paint show, on average.
    pub fn painted_area(&self, paint: usize) -> f64 {
        self.kinds
            .iter()
            .filter(|kind| kind.paint == paint)
            .map(|kind| mean_area(&kind.solid) * kind.members.len() as f64)
            .sum()
    }

    /// Whether it has the shapes and colours that the network knows best, in any sizes.
    pub fn is_the_box(&self) -> bool {
        let known = Part::default_set();
        let is_known =
            |kind: &Kind| known.iter().any(|part| part.shape == kind.part.shape && part.colour == kind.part.colour);
        self.kinds.iter().all(|kind| is_known(kind) && kind.members.len() == 1)
    }

    /// Whether a kind stands out by its hue, or the set has none that does.
    pub fn is_easy(&self, kind: usize) -> bool {
        let is_neutral = |kind: &Kind| self.paints[kind.paint].is_neutral();
        !is_neutral(&self.kinds[kind]) || self.kinds.iter().all(is_neutral)
    }

    /// The kind of the part at an index of the set.
    pub fn kind_of(&self, part: usize) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.members.contains(&part))
    }
}

impl Kind {
    fn resized(&self, size: Vector3<f64>) -> Self {
        let part = Part { size, ..self.part.clone() };
        Self { solid: part.solid(), part, members: self.members.clone(), paint: self.paint, attitudes: Vec::new() }
    }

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
