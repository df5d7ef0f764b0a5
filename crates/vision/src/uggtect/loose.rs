//! Finds parts of unknown size that lie apart on the table.

use nalgebra::{Point3, Vector3};
use rayon::prelude::*;
use tableref_referee::uggtect::{Part, PartShape};

use super::fit::{Fit, Grids, Layout, PART_COST, Piece, Pinhole, Resized, Sprite, Stage, resize};
use super::sight::Sight;

/// Factors on a part's assumed thickness, and on its length, at which it is looked for. Fitting bridges the steps.
const THICKNESSES: [f64; 4] = [0.62, 0.85, 1.15, 1.55];
const LENGTHS: [f64; 5] = [0.42, 0.6, 0.82, 1.1, 1.45];
/// Rough pieces fitted for each size.
const PROPOSALS: usize = 3;
/// Share of a part's outline that must lie on edges for its size to be believed.
const LEAST_OUTLINE: f32 = 0.52;

pub struct Loose {
    /// Index into the set.
    pub part: usize,
    pub size: Vector3<f64>,
    pub piece: Piece,
    /// Those well inside it.
    pub pixels: Vec<[usize; 2]>,
}

/// The parts that show clearly. `through` is a point of the table in the middle of the picture.
pub fn find_loose(fit: Fit, camera: Pinhole, through: Point3<f64>) -> Vec<Loose> {
    let (kit, grids) = (fit.kit, Grids::of(fit));
    let stage = Stage { is_flat: true, ..Stage::upright(camera, through) };
    // The slab and the white parts have the same tint. The slab is easier, and then it is out of the way.
    let mut order: Vec<_> = (0..kit.kinds.len()).collect();
    order.sort_by_key(|&kind| !kit.kinds[kind].is_slab());
    let (mut found, mut taken) = (Vec::new(), Vec::<Sprite>::new());
    for (kind, part) in order.into_iter().flat_map(|kind| kit.kinds[kind].members.iter().map(move |&part| (kind, part)))
    {
        for Resized { size, mut sprite, .. } in candidates(fit, &grids, &stage, kind, &taken) {
            let sized = kit.only(kind, size);
            let (fit, pixel) = (Fit { kit: &sized, ..fit }, camera.project(&sprite.piece.centre()));
            let layout = Layout::of(fit, &camera, &[sprite.piece]);
            let sight = Sight::of(fit, &layout, 0);
            let is_taken = taken.iter().any(|other| other.silhouette.holds(pixel.coords.cast(), 4.0));
            if sight.outline >= LEAST_OUTLINE && sight.visible > 0.98 && !is_taken {
                sprite.piece.kind = kind;
                found.push(Loose { part, size, piece: sprite.piece, pixels: layout.inner_pixels(fit, 0) });
                taken.push(sprite);
                break;
            }
        }
    }
    found
}

/// Pieces of one kind at any size, best first.
fn candidates(fit: Fit, grids: &Grids, stage: &Stage, kind: usize, taken: &[Sprite]) -> Vec<Resized> {
    let leftover = grids.leftover(fit, kind, &taken.iter().collect::<Vec<_>>(), stage.colour_share);
    let at_size = |size: Vector3<f64>| {
        let sized = fit.kit.only(kind, size).lying_freely();
        let fit = Fit { kit: &sized, ..fit };
        let rough = stage.propose(fit, &leftover, 0, PROPOSALS);
        rough.iter().map(|piece| resize(fit, &stage.camera, piece, &[])).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = sizes_to_try(&fit.kit.kinds[kind].part).into_par_iter().flat_map_iter(at_size).collect();
    all.retain(|candidate| candidate.score > PART_COST);
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    all
}

fn sizes_to_try(part: &Part) -> Vec<Vector3<f64>> {
    let scaled = |factors: [f64; 3]| part.size.component_mul(&Vector3::from(factors));
    let grid = |lengths: &'static [f64]| {
        THICKNESSES.iter().flat_map(move |&thick| lengths.iter().map(move |&long| (thick, long)))
    };
    match part.shape {
        PartShape::Slab => grid(&LENGTHS[2..]).map(|(thick, long)| scaled([long, thick, 1.0])).collect(),
        PartShape::Triangle => grid(&LENGTHS[1..])
            .flat_map(|(thick, long)| [0.8, 1.25].map(|high| scaled([long, thick, long * high])))
            .collect(),
        _ => grid(&LENGTHS)
            .map(|(thick, long)| scaled([0, 1, 2].map(|axis| if axis == 2 { long } else { thick })))
            .collect(),
    }
}
