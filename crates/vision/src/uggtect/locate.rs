//! Finds where a monument may stand: the spots where parts of several paints touch.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Point2, Rotation2, Vector2};
use ndarray::Array2;
use rayon::prelude::*;

use super::evidence::{Raster, blobs};
use super::kit::Kit;
use super::paint::{believe_colours, block_share, part_share, shares};
use super::segmentation::Segmentation;
use crate::{Image, Result, Stages};

/// Pixels in the overview. A far part is still five across.
const OVERVIEW_PIXELS: f64 = 416.0 * 240.0;
/// A close-up's has so many times fewer, and blocks fill more than this share of it.
const CLOSE_UP: (f64, f64) = (8.0, 0.2);
/// No side of it is shorter, however narrow the photo.
const MIN_SIDE: usize = 16;
/// Out of 255: the probability from which a pixel counts as a part's.
const PART: u8 = 110;
/// Overview pixels across a part, below which a blob is a speck.
const MIN_THICKNESS: f64 = 2.5;
/// Share of a typical part that shows.
const SHOWN_SHARE: f64 = 0.85;
/// Squares of a part's thickness at which a paint counts half.
const SOME_PAINT: f64 = 0.25;
/// Parts' thicknesses within which a smaller blob belongs to a larger one, and how much its paints count there.
const BESIDE: (f64, f64) = (2.2, 0.4);
const MAX_BLOBS: usize = 64;

/// The photo, small, as the places that have each paint.
pub struct Overview {
    /// Photo pixels in one overview pixel.
    step: Vector2<f64>,
    pub segmentation: Segmentation,
}

/// A likely monument, or a part on its own.
#[derive(Clone, Debug)]
pub struct Spot {
    /// The least and greatest pixel of the photo that it has.
    pub bounds: [Point2<f64>; 2],
    /// The scale at which its parts would cover as much as they do.
    pub pixels_per_mm: f64,
    /// About the number of paints that meet there.
    pub strength: f64,
    /// The photo's square pixels of each paint.
    pub areas: Vec<f64>,
}

impl Spot {
    pub fn pixel(&self) -> Point2<f64> {
        nalgebra::center(&self.bounds[0], &self.bounds[1])
    }

    /// Pixels from its bounds to other bounds.
    pub fn gap_to(&self, [low, high]: [Point2<f64>; 2]) -> f64 {
        (self.bounds[0] - high).sup(&(low - self.bounds[1])).sup(&Vector2::zeros()).norm()
    }

    /// Several spots as one.
    pub fn around(kit: &Kit, spots: &[Self]) -> Option<Self> {
        let bounds =
            spots.iter().map(|spot| spot.bounds).reduce(|all, one| [all[0].inf(&one[0]), all[1].sup(&one[1])])?;
        let area = |paint: usize| spots.iter().map(|spot| spot.areas[paint]).sum();
        Some(Self::new(kit, bounds, (0..kit.paints.len()).map(area).collect()))
    }

    fn new(kit: &Kit, bounds: [Point2<f64>; 2], areas: Vec<f64>) -> Self {
        let scale_of = |paint: usize| (areas[paint] / (SHOWN_SHARE * kit.painted_area(paint))).sqrt();
        let is_block = |&paint: &usize| kit.kinds.iter().any(|kind| kind.paint == paint && !kind.is_slab());
        let mut scales: Vec<_> = (0..areas.len()).filter(is_block).map(scale_of).collect();
        // A paint may be hidden or unused, or its part larger than was assumed.
        scales.sort_by(|a, b| b.total_cmp(a));
        let seen = scales.iter().filter(|scale| **scale > scales[0] / 2.0).count();
        let pixels_per_mm = scales.get(usize::from(seen > 2)).copied().unwrap_or_default();
        let enough = SOME_PAINT * (pixels_per_mm * kit.thickness).powi(2) + 1.0;
        Self { bounds, pixels_per_mm, strength: areas.iter().map(|area| area / (area + enough)).sum(), areas }
    }
}

fn shrunk_to(photo: &Image, pixels: f64) -> Result<Image> {
    let shrink = ((photo.width() * photo.height()) as f64 / pixels).sqrt().max(1.0);
    let [width, height] = photo.size().map(|side| ((side as f64 / shrink) as usize).max(MIN_SIDE));
    photo.resized(width, height)
}

impl Overview {
    /// The network does not know parts that fill the picture, so a close-up is looked at far smaller.
    pub fn of(photo: &Image) -> Result<Self> {
        let _stage = tracing::debug_span!("overview").entered();
        let usual = shrunk_to(photo, OVERVIEW_PIXELS)?;
        let small = shrunk_to(&usual, OVERVIEW_PIXELS / CLOSE_UP.0)?;
        let (usual, small) = rayon::join(|| Segmentation::of(usual), || Segmentation::of(small));
        let blocks = small.classes.iter().filter(|classes| block_share(classes) > PART).count();
        let segmentation = if blocks as f64 > CLOSE_UP.1 * small.classes.len() as f64 { small } else { usual };
        let step = Vector2::from_fn(|axis, _| photo.size()[axis] as f64 / segmentation.image.size()[axis] as f64);
        Ok(Self { step, segmentation })
    }

    pub fn show(&self, stages: &Stages) {
        stages.show("overview", || Ok(self.segmentation.picture()));
    }

    /// The four quarter turns, the likeliest first, each with the way in the photo that it makes up. The network
    /// leans towards upright, so it is asked about each turn in the same way.
    pub fn ways_up(&self) -> Vec<(usize, Vector2<f64>)> {
        let turned = std::iter::successors(Some(self.segmentation.image.clone()), |image| Some(turned_left(image)));
        let uprightness = |(turn, image): (usize, Image)| match turn {
            0 => (turn, self.segmentation.uprightness),
            _ => (turn, Segmentation::of(image).uprightness),
        };
        let mut turns: Vec<_> =
            turned.take(4).enumerate().collect::<Vec<_>>().into_par_iter().map(uprightness).collect();
        turns.sort_by(|a, b| b.1.total_cmp(&a.1));
        turns.into_iter().map(|(turn, _)| (turn, Rotation2::new(turn as f64 * FRAC_PI_2) * -Vector2::y())).collect()
    }

    /// Each blob of parts on its own, the largest first.
    pub fn blobs(&self, kit: &Kit) -> Vec<Spot> {
        let mut segmentation = self.segmentation.clone();
        if !kit.is_the_box() {
            believe_colours(&kit.paints, &mut segmentation);
        }
        let Segmentation { classes, image, .. } = &segmentation;
        let parts: Array2<bool> = classes.map(|classes| part_share(&kit.paints, classes) > PART);
        let mut found = blobs(&parts.spread(|a, b| a | b));
        found.sort_by_key(|blob| std::cmp::Reverse(blob.len()));
        let spot = |blob: &Vec<[usize; 2]>| {
            let (mut areas, mut bounds) =
                (vec![0.0; kit.paints.len()], [f64::MAX, f64::MIN].map(|at| Point2::new(at, at)));
            for &[y, x] in blob.iter().filter(|cell| parts[**cell]) {
                let pixel = Point2::from(Vector2::new(x as f64 + 0.5, y as f64 + 0.5).component_mul(&self.step));
                bounds = [bounds[0].inf(&pixel), bounds[1].sup(&pixel)];
                let painted = shares(&kit.paints, &classes[[y, x]], image.pixels()[y * image.width() + x]);
                areas
                    .iter_mut()
                    .zip(painted)
                    .for_each(|(area, share)| *area += f64::from(u8::from(share > PART)) * self.step.product());
            }
            Spot::new(kit, bounds, areas)
        };
        let is_large = |spot: &Spot| spot.areas.iter().sum::<f64>() > 2.0 * MIN_THICKNESS.powi(2) * self.step.product();
        found.iter().take(MAX_BLOBS).map(spot).filter(is_large).collect()
    }

    /// The blobs, each with the weaker ones beside it. The likeliest monument comes first.
    pub fn spots(&self, kit: &Kit) -> Vec<Spot> {
        let (mut waiting, mut spots) = (self.blobs(kit), Vec::<Spot>::new());
        waiting.sort_by(|a, b| a.strength.total_cmp(&b.strength));
        while let Some(seed) = waiting.pop() {
            let is_small = |other: &Spot| (other.bounds[1] - other.bounds[0]).max() < kit.radius * seed.pixels_per_mm;
            let reach = BESIDE.0 * kit.thickness * seed.pixels_per_mm;
            let mut group: Vec<_> =
                waiting.extract_if(.., |other| seed.gap_to(other.bounds) < reach && is_small(other)).collect();
            group.push(seed.clone());
            let Some(whole) = Spot::around(kit, &group) else { continue };
            spots.push(Spot { strength: seed.strength + BESIDE.1 * (whole.strength - seed.strength), ..whole });
        }
        spots.retain(|spot| spot.pixels_per_mm * kit.thickness > MIN_THICKNESS * self.step.x);
        spots.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        spots
    }
}

fn turned_left(image: &Image) -> Image {
    let ([width, height], mut turned) = (image.size(), Image::new(image.height(), image.width()));
    for (at, pixel) in turned.pixels_mut().iter_mut().enumerate() {
        *pixel = image.pixels()[at % height * width + width - 1 - at / height];
    }
    turned
}
