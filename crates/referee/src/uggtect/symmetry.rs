//! The turns that leave a part looking the same, and the ways in which it can rest.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::{UnitQuaternion, Vector3};

use super::{Part, PartShape};

/// Share by which two lengths may differ and look the same. It covers the error of measuring a set.
const SAME_LENGTH: f64 = 0.1;

type Turn = UnitQuaternion<f64>;

fn alike(one: f64, other: f64) -> bool {
    (one - other).abs() <= SAME_LENGTH * one.max(other)
}

impl Part {
    /// Whether either part may take the other's place on a card.
    pub fn stands_in_for(&self, other: &Part) -> bool {
        self.colour == other.colour
            && self.shape == other.shape
            && self.size.iter().zip(&other.size).all(|(&one, &other)| alike(one, other))
    }

    /// Radians between two rotations of this part, not counting turns that leave it looking the same.
    /// A slab's two sides differ.
    pub fn turn_between(&self, one: &Turn, other: &Turn) -> f64 {
        self.least_turn(one, other).angle()
    }

    /// The smallest turn, about the table's axes, that makes rotation `from` look like `to`.
    pub fn least_turn(&self, from: &Turn, to: &Turn) -> Turn {
        if self.shape == PartShape::Cylinder {
            let (from, to) = (from * Vector3::z(), to * Vector3::z());
            return Turn::rotation_between(&from, &(to * 1f64.copysign(from.dot(&to)))).unwrap_or_default();
        }
        let relative = to.inverse() * from;
        let mut nearest = Turn::identity();
        self.for_each_symmetry(|symmetry| {
            if symmetry.dot(&relative).abs() > nearest.dot(&relative).abs() {
                nearest = symmetry;
            }
        });
        to * nearest * from.inverse()
    }

    /// One rotation for each way of lying on a level surface that differs in shape. Any yaw may follow
    /// it. A slab's are those with the light side up or sideways.
    pub fn rests(&self) -> Vec<Turn> {
        let about_x = Turn::from_axis_angle(&Vector3::x_axis(), FRAC_PI_2);
        let about_y = |angle: f64| Turn::from_axis_angle(&Vector3::y_axis(), angle);
        let [x, y, z]: [f64; 3] = self.size.into();
        let (on_y, third) = match self.shape {
            PartShape::Cylinder => (true, None),
            PartShape::Triangle => (true, (!self.is_equilateral()).then(|| about_y(PI - z.atan2(x / 2.0)))),
            PartShape::Column | PartShape::Slab => {
                (!alike(y, z), (!alike(x, y) && !alike(x, z)).then(|| about_y(FRAC_PI_2)))
            }
        };
        [Some(Turn::identity()), on_y.then_some(about_x), third].into_iter().flatten().collect()
    }

    fn is_equilateral(&self) -> bool {
        alike(self.size.x, self.size.z.hypot(self.size.x / 2.0))
    }

    fn for_each_symmetry(&self, mut visit: impl FnMut(Turn)) {
        let half_turn = Turn::from_axis_angle(&Vector3::z_axis(), PI);
        match self.shape {
            PartShape::Column => {
                for (turn, axes) in BOX_TURNS.iter() {
                    if (0..3).all(|axis| alike(self.size[axis], self.size[axes[axis]])) {
                        visit(*turn);
                    }
                }
            }
            PartShape::Triangle if self.is_equilateral() => {
                for third in 0..3 {
                    let turn = Turn::from_axis_angle(&Vector3::y_axis(), TAU * f64::from(third) / 3.0);
                    visit(turn);
                    visit(turn * half_turn);
                }
            }
            PartShape::Slab if alike(self.size.x, self.size.y) => {
                (1..4).for_each(|quarter| visit(half_turn.powf(f64::from(quarter) / 2.0)));
            }
            _ => visit(half_turn),
        }
    }
}

/// The 24 turns of a cube, each with the axis to which it takes x, y and z.
static BOX_TURNS: std::sync::LazyLock<Vec<(Turn, [usize; 3])>> = std::sync::LazyLock::new(|| {
    let quarter = |count: i32| FRAC_PI_2 * f64::from(count);
    [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (0, 3)]
        .into_iter()
        .flat_map(|(x, y)| (0..4).map(move |z| Turn::from_euler_angles(quarter(x), quarter(y), quarter(z))))
        .map(|turn| (turn, [0, 1, 2].map(|axis| (turn * Vector3::ith(axis, 1.0)).iamax())))
        .collect()
});
