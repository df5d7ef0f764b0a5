//! A monument being designed.

use nalgebra::{Vector2, Vector3};
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::footing::Footing;
use super::stance::Stance;
use crate::uggtect::statics::settle;
use crate::uggtect::{Part, Placement, Pose};

/// Posts whose heights differ by no more millimetres can carry one beam.
pub const LEVEL_ENOUGH: f64 = 2.5;

/// A part in its place.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub stance: Stance,
    pub centre: Vector3<f64>,
}

impl Block {
    /// The part standing at `spot` on a surface that is `floor` high.
    pub fn on(stance: Stance, spot: Vector2<f64>, floor: f64) -> Self {
        Self { stance, centre: spot.push(floor + stance.extent.z / 2.0) }
    }

    pub fn top(&self) -> f64 {
        self.centre.z + self.stance.extent.z / 2.0
    }

    pub fn bottom(&self) -> f64 {
        self.centre.z - self.stance.extent.z / 2.0
    }

    /// The gap between two bounding boxes along each axis.
    pub fn gaps(&self, other: &Self) -> Vector3<f64> {
        (self.centre - other.centre).abs() - (self.stance.extent + other.stance.extent) / 2.0
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(self.centre.into(), self.stance.rotation)
    }
}

#[derive(Clone)]
pub struct Site<'a> {
    pub parts: &'a [Part],
    pub footing: Footing,
    /// In building order.
    pub blocks: Vec<Block>,
    /// A beam rests on posts that are not quite equal, and must still come down on both.
    pub is_uneven: bool,
}

impl<'a> Site<'a> {
    pub fn new(parts: &'a [Part], footing: Footing) -> Self {
        Self { parts, footing, blocks: Vec::new(), is_uneven: false }
    }

    /// An unused part in a stance that `suits`.
    pub fn pick(&self, random: &mut ChaCha8Rng, suits: impl Fn(&Stance) -> bool) -> Option<Stance> {
        let unused = (0..self.parts.len()).filter(|&part| self.blocks.iter().all(|block| block.stance.part != part));
        let stances: Vec<Stance> = unused.flat_map(|part| Stance::all(self.parts, part)).filter(suits).collect();
        stances.choose_weighted(random, |stance| stance.weight).ok().copied()
    }

    /// Adds the block if there is room for it.
    pub fn add(&mut self, block: Block) -> Option<()> {
        let is_apart = |other: &Block| {
            let gaps = block.gaps(other);
            // A rounded end may touch a neighbour, but nothing may pass a hair's breadth over another part.
            gaps.xy().max() > -1e-6
                || block.bottom() > other.top() - 1e-6
                || other.bottom() > block.top() + LEVEL_ENOUGH
        };
        self.blocks.iter().all(is_apart).then(|| self.blocks.push(block))
    }

    /// Lays `beam` over two posts.
    pub fn add_beam(&mut self, beam: Stance, posts: [Block; 2]) -> Option<()> {
        let [one, other] = posts;
        self.add(Block::on(beam, (one.centre + other.centre).xy() / 2.0, one.top().max(other.top())))?;
        self.is_uneven |= (one.top() - other.top()).abs() > 1e-6;
        Some(())
    }

    pub fn placements(&self) -> Vec<Placement> {
        let placed = self.blocks.iter().map(|block| Placement { part: block.stance.part, pose: block.pose() });
        let placed: Vec<Placement> = placed.collect();
        if self.is_uneven { settle(self.parts, self.parts, &placed) } else { placed }
    }
}
