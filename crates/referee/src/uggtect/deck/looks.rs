//! What a design is like: how handsome, how hard, and what to call it.

use super::footing::Footing;
use super::site::{Block, LEVEL_ENOUGH, Site};
use crate::uggtect::PartShape;

/// Outlines are compared to this many millimetres.
const GRAIN: f64 = 10.0;
/// A monument taller than this many slab lengths looks spindly, and may not fit in the camera's view.
const SPINDLY: f64 = 1.55;

fn bearers<'a>(site: &'a Site, block: &'a Block) -> impl Iterator<Item = &'a Block> {
    let is_under =
        |other: &&Block| (block.bottom() - other.top()).abs() <= LEVEL_ENOUGH && block.gaps(other).xy().max() < 0.0;
    site.blocks.iter().filter(move |other| other.centre.z < block.centre.z).filter(is_under)
}

/// How many parts high the block is, counting itself.
fn storey(site: &Site, block: &Block) -> usize {
    1 + bearers(site, block).map(|bearer| storey(site, bearer)).max().unwrap_or(0)
}

fn storeys(site: &Site) -> usize {
    site.blocks.iter().map(|block| storey(site, block)).max().unwrap_or(0)
}

fn bridges(site: &Site) -> usize {
    site.blocks.iter().filter(|block| bearers(site, block).count() > 1).count()
}

/// The share of parts that have a match across the better of the two middle lines.
fn symmetry(site: &Site) -> f64 {
    let middle =
        |axis: usize| site.blocks.iter().map(|block| block.centre[axis]).sum::<f64>() / site.blocks.len() as f64;
    let matched = |axis: usize| {
        let has_match = |block: &&Block| {
            let mut image = block.centre;
            image[axis] = 2.0 * middle(axis) - image[axis];
            site.blocks.iter().any(|other| (other.centre - image).amax() <= LEVEL_ENOUGH)
        };
        site.blocks.iter().filter(has_match).count() as f64 / site.blocks.len() as f64
    };
    // Left to right is what one sees from the front.
    matched(0).max(0.6 * matched(1))
}

/// People like symmetry, arches, a roof on tall posts and a gable on top, and parts that are built on each other more than laid out.
pub fn appeal(site: &Site) -> f64 {
    let is_gable = |block: &&Block| site.parts[block.stance.part].shape == PartShape::Triangle && !block.stance.carries;
    let gables = site.blocks.iter().filter(is_gable).filter(|block| block.bottom() > block.stance.extent.z / 2.0);
    let strays = site.blocks.iter().filter(|block| is_off_footing(site, block)).count();
    let on_a_triangle =
        |block: &&Block| bearers(site, block).any(|it| site.parts[it.stance.part].shape == PartShape::Triangle);
    let height = site.blocks.iter().map(Block::top).fold(0.0, f64::max);
    let longest = site.parts.iter().map(|part| part.size.max()).fold(0.0, f64::max);
    let is_lofty =
        site.footing == Footing::Roof && site.blocks[0].stance.extent.z >= site.blocks[0].stance.extent.max();
    0.9 * symmetry(site)
        + if is_lofty { 0.5 } else { 0.0 }
        + 0.3 * bridges(site).min(1) as f64
        + 0.3 * gables.count().min(1) as f64
        - 0.3 * (strays + site.blocks.iter().filter(on_a_triangle).count()) as f64
        - 0.3 * storeys(site).abs_diff(4).saturating_sub(1) as f64
        - if site.footing != Footing::Ground && height > SPINDLY * longest { 0.5 } else { 0.0 }
}

/// It stands on the table beside a base or a roof, or on such a part.
fn is_off_footing(site: &Site, block: &Block) -> bool {
    let slab = site.blocks.iter().find(|block| site.parts[block.stance.part].shape == PartShape::Slab);
    slab.is_some_and(|slab| slab.stance.carries && slab.gaps(block).xy().max() > -LEVEL_ENOUGH)
}

/// Roughly the number of orders that it takes.
pub fn difficulty(site: &Site) -> f64 {
    let laid_down = site.blocks.iter().filter(|block| block.stance.extent.z < block.stance.extent.max()).count();
    let footing = match site.footing {
        Footing::Base | Footing::Ground => 0.0,
        Footing::Roof => 0.5,
        Footing::Ramp | Footing::Wall => 1.5,
    };
    2.0 * site.blocks.len() as f64 + 0.5 * (storeys(site) + laid_down + bridges(site)) as f64 + footing - symmetry(site)
}

/// Equal for designs that differ only in their colours, or in where on a storey the parts stand.
pub fn outline(site: &Site) -> Vec<[i64; 4]> {
    let describe = |block: &Block| {
        let (extent, bearers) = (block.stance.extent, bearers(site, block).count() as f64);
        [block.bottom(), extent.z, extent.xy().max(), bearers * GRAIN].map(|length| (length / GRAIN).round() as i64)
    };
    let mut outline: Vec<[i64; 4]> = site.blocks.iter().map(describe).collect();
    outline.sort_unstable();
    outline
}

/// The second word of its name.
pub fn kind(site: &Site) -> &'static str {
    match site.footing {
        Footing::Roof => "Shelter",
        Footing::Ramp => "Ramp",
        Footing::Wall => "Wall",
        _ if bridges(site) > 0 => "Gate",
        _ if storeys(site) >= 4 => "Tower",
        _ => "Shrine",
    }
}
