//! Sketches one monument by the moves that a builder makes: stack, pair, bridge and set beside.

use nalgebra::Vector2;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::footing::Footing;
use super::site::{Block, LEVEL_ENOUGH, Site};
use super::stance::Stance;
use crate::uggtect::{Part, PartShape};

/// Moves tried before a sketch is given up.
const MOVES: usize = 40;
/// Millimetres. Two spots that are closer are the same to the referee, and look like a mistake.
const DISTINCT: f64 = 17.0;
/// Millimetres left between a part and the slab's edge, so that the edge can be seen.
const SLAB_BORDER: f64 = 5.0;
/// Millimetres between neighbours on the table: close enough to be plainly one monument.
const NEIGHBOURLY: f64 = 8.0;
/// A cylinder that lies higher than this many millimetres rolls off at the three taps.
const HIGHEST_ROLLER: f64 = 10.0;

type Move = fn(&mut Site, bool, &mut ChaCha8Rng) -> Option<()>;

/// A monument of `count` parts, unless the moves led nowhere. A `free` one also uses spots that line up with nothing.
pub fn sketch<'a>(
    parts: &'a [Part],
    footing: Footing,
    count: usize,
    free: bool,
    random: &mut ChaCha8Rng,
) -> Option<Site<'a>> {
    let mut site = Site::new(parts, footing);
    footing.lay(&mut site, random)?;
    let on_the_table = if matches!(footing, Footing::Base | Footing::Roof) { 0.3 } else { 2.0 };
    let moves: [(Move, f64); 4] = [(stack, 4.0), (pair, 2.0), (bridge, 6.0), (set_beside, on_the_table)];
    for _ in 0..MOVES {
        if site.blocks.len() >= count {
            break;
        }
        let mut next = site.clone();
        let (make, _) = moves.choose_weighted(random, |(_, weight)| *weight).ok()?;
        if make(&mut next, free, random).is_some() && next.blocks.len() <= count {
            site = next;
        }
    }
    (site.blocks.len() == count).then_some(site)
}

fn bearer(site: &Site, random: &mut ChaCha8Rng) -> Option<Block> {
    let bearers: Vec<Block> = site.blocks.iter().filter(|block| block.stance.carries).copied().collect();
    bearers.choose_weighted(random, |block| block.stance.extent.xy().norm()).ok().copied()
}

/// How far from the middle of `bearer` the part can stand, along each axis.
fn room(site: &Site, bearer: &Block, stance: &Stance) -> Vector2<f64> {
    let border = match site.parts[bearer.stance.part].shape {
        PartShape::Slab => SLAB_BORDER,
        PartShape::Column => 0.0,
        PartShape::Cylinder | PartShape::Triangle => return Vector2::zeros(),
    };
    (bearer.stance.extent - stance.extent).xy().map(|spare| (spare / 2.0 - border).max(0.0))
}

/// The middle or an end of `room`.
fn spot_within(room: f64, free: bool, random: &mut ChaCha8Rng) -> f64 {
    match free {
        true => (room * random.random_range(-1.0..=1.0)).round(),
        false if room < DISTINCT => 0.0,
        false => room * [-1.0, 0.0, 0.0, 1.0][random.random_range(0..4)],
    }
}

fn stack(site: &mut Site, free: bool, random: &mut ChaCha8Rng) -> Option<()> {
    let bearer = bearer(site, random)?;
    let stance = site.pick(random, |it| !it.rolls || bearer.top() <= HIGHEST_ROLLER)?;
    let offset = room(site, &bearer, &stance).map(|room| spot_within(room, free, random));
    site.add(Block::on(stance, bearer.centre.xy() + offset, bearer.top()))
}

/// Two parts of one height, to the left and right of a bearer's middle.
fn pair(site: &mut Site, free: bool, random: &mut ChaCha8Rng) -> Option<()> {
    let bearer = bearer(site, random)?;
    let left = site.pick(random, |it| !it.rolls || bearer.top() <= HIGHEST_ROLLER)?;
    let right = site.pick(random, |it| it.part != left.part && (it.extent - left.extent).amax() <= LEVEL_ENOUGH)?;
    let room = room(site, &bearer, &left);
    // Either at the ends, or as far apart as a beam can reach.
    let beam = site.pick(random, |it| is_beam(it, 0)).filter(|_| random.random_bool(0.6));
    let x = beam.map_or(room.x, |beam| room.x.min((beam.extent.x - left.extent.x) / 2.0));
    let y = spot_within(room.y, free, random);
    site.add(Block::on(left, bearer.centre.xy() + Vector2::new(-x, y), bearer.top()))?;
    site.add(Block::on(right, bearer.centre.xy() + Vector2::new(x, y), bearer.top()))
}

fn is_beam(stance: &Stance, axis: usize) -> bool {
    !stance.rolls && stance.extent[axis] > 1.5 * stance.extent[1 - axis]
}

/// A beam or a gable over two posts that are in line.
fn bridge(site: &mut Site, _free: bool, random: &mut ChaCha8Rng) -> Option<()> {
    let posts = site.blocks.iter().filter(|block| block.stance.carries);
    let pairs = posts.clone().enumerate().flat_map(|(rank, &one)| posts.clone().take(rank).map(move |&two| [one, two]));
    let pairs: Vec<[Block; 2]> = pairs.filter(|[one, two]| (one.top() - two.top()).abs() <= LEVEL_ENOUGH).collect();
    let [one, two] = *pairs.choose(random)?;
    let apart = (one.centre - two.centre).xy().abs();
    let axis = apart.imax();
    let reaches = |it: &Stance| is_beam(it, axis) && it.extent[axis] >= apart[axis] && apart[1 - axis] < LEVEL_ENOUGH;
    let beam = site.pick(random, reaches)?;
    site.add_beam(beam, [one, two])
}

/// A part on the table, in line with another that stands there.
fn set_beside(site: &mut Site, free: bool, random: &mut ChaCha8Rng) -> Option<()> {
    let grounded: Vec<Block> = site.blocks.iter().filter(|block| block.bottom() < LEVEL_ENOUGH).copied().collect();
    let neighbour = grounded.choose(random)?;
    let stance = site.pick(random, |_| true)?;
    let axis = usize::from(random.random_bool(0.3));
    let gap = [0.0, NEIGHBOURLY, DISTINCT].choose(random)?;
    let mut offset = (neighbour.stance.extent + stance.extent).xy() / 2.0;
    offset[axis] = (offset[axis] + gap) * [-1.0, 1.0].choose(random)?;
    offset[1 - axis] = if free { spot_within(offset[1 - axis], true, random) } else { 0.0 };
    site.add(Block::on(stance, neighbour.centre.xy() + offset, 0.0))
}
