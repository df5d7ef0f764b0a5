//! How a monument starts: what the slab is in it.

use nalgebra::{UnitQuaternion, Vector2, Vector3};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::site::{Block, LEVEL_ENOUGH, Site};
use super::stance::Stance;
use crate::uggtect::PartShape;

/// The height of a ramp's prop, as shares of the slab's length: from plainly sloping to where the foot may slip.
const RAMP_RISE: std::ops::Range<f64> = 0.11..0.45;
/// Millimetres by which a ramp passes its prop's edge. More would hide the prop.
const RAMP_OVERHANG: f64 = 5.0;
/// Millimetres of a wall that a long prop lies against.
const WALL_GRIP: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Base,
    Roof,
    Ramp,
    Wall,
    /// No slab: the parts stand on the table.
    Ground,
}

impl Footing {
    /// Half of a deck has the slab as its base, as most of the box's cards do.
    pub fn for_slot(slot: usize, has_slab: bool) -> Self {
        const MIX: [Footing; 8] = {
            use Footing::{Base, Ramp, Roof, Wall};
            [Roof, Base, Ramp, Base, Wall, Base, Roof, Base]
        };
        if has_slab { MIX[slot % MIX.len()] } else { Self::Ground }
    }

    pub fn any(random: &mut ChaCha8Rng) -> Self {
        [Self::Base, Self::Roof, Self::Ramp, Self::Wall, Self::Ground][random.random_range(0..5)]
    }

    /// From how many of eight sides every part must show. Any monument hides something from somewhere, and a roof
    /// hides its far post from either end.
    pub fn clear_sides(self) -> usize {
        if self == Self::Roof { 4 } else { 6 }
    }

    /// Lays the first parts on an empty site.
    pub fn lay(self, site: &mut Site, random: &mut ChaCha8Rng) -> Option<()> {
        let parts = site.parts;
        let slab = site.pick(random, |it| parts[it.part].shape == PartShape::Slab && it.extent.x >= it.extent.y);
        match self {
            Self::Base => site.add(Block::on(slab?, Vector2::zeros(), 0.0)),
            Self::Roof => roof(site, slab?, random),
            Self::Ramp => ramp(site, slab?, random),
            Self::Wall => wall(site, slab?, random),
            Self::Ground => {
                let first = site.pick(random, |it| it.carries)?;
                site.add(Block::on(first, Vector2::zeros(), 0.0))
            }
        }
    }
}

fn roof(site: &mut Site, slab: Stance, random: &mut ChaCha8Rng) -> Option<()> {
    let mut posts: Vec<Block> = Vec::new();
    // Low posts are seen only if they do.
    let sticks_out = random.random_bool(0.5);
    for side in [-1.0, 1.0] {
        let fits = |it: &Stance| posts.iter().all(|post| (post.top() - it.extent.z).abs() <= LEVEL_ENOUGH);
        let post =
            site.pick(random, |it| it.carries && it.part != slab.part && it.extent.y >= it.extent.x && fits(it))?;
        let inset = if sticks_out { 0.0 } else { post.extent.x / 2.0 };
        posts.push(Block::on(post, Vector2::x() * side * (slab.extent.x / 2.0 - inset), 0.0));
        site.add(*posts.last()?)?;
    }
    site.add_beam(slab, [posts[0], posts[1]])
}

fn ramp(site: &mut Site, slab: Stance, random: &mut ChaCha8Rng) -> Option<()> {
    let [length, width, thickness] = slab.extent.into();
    let parts = site.parts;
    let prop = site.pick(random, |it| {
        let has_an_edge = parts[it.part].shape == PartShape::Column;
        has_an_edge && it.extent.y >= it.extent.x && RAMP_RISE.contains(&(it.extent.z / length))
    })?;
    site.add(Block::on(prop, Vector2::x() * prop.extent.x / 2.0, 0.0))?;
    // The slab's underside runs from the table through the prop's edge at x = 0.
    let bearing = length - RAMP_OVERHANG.min(length / 10.0);
    let slope = (prop.extent.z / bearing).asin();
    let tilt = UnitQuaternion::from_euler_angles(0.0, -slope, 0.0);
    let centre = Vector3::z() * prop.extent.z + tilt * Vector3::new(length / 2.0 - bearing, 0.0, thickness / 2.0);
    let (sin, cos) = slope.sin_cos();
    let extent = Vector3::new(length * cos + thickness * sin, width, length * sin + thickness * cos);
    let stance = Stance { rotation: tilt * slab.rotation, extent, carries: false, ..slab };
    site.blocks.push(Block { stance, centre });
    Some(())
}

fn wall(site: &mut Site, slab: Stance, random: &mut ChaCha8Rng) -> Option<()> {
    let [length, height, thickness] = slab.extent.into();
    let rotation = UnitQuaternion::from_euler_angles(90f64.to_radians(), 0.0, 0.0) * slab.rotation;
    let wall = Stance { rotation, extent: Vector3::new(length, thickness, height), carries: false, ..slab };
    site.add(Block::on(wall, Vector2::zeros(), 0.0))?;
    // A prop on each side holds it. They stick out past its ends, so that it hides neither.
    for side in [-1.0, 1.0] {
        let prop = site.pick(random, |it| it.carries)?;
        let end = [-1.0, 1.0].choose(random)? * (length / 2.0 + (prop.extent.x / 2.0 - WALL_GRIP).max(0.0));
        site.add(Block::on(prop, Vector2::new(end, side * (thickness + prop.extent.y) / 2.0), 0.0))?;
    }
    Some(())
}
