//! Measures the size and paint of parts that lie apart on the table.

use nalgebra::{Point2, Vector3};
use rayon::prelude::*;
use tableref_referee::uggtect::{Part, PartShape};

use super::evidence::{Evidence, quantile};
use super::fit::{Fit, Grids, Layout, PART_COST, Pinhole, Sprite, Stage, resize};
use super::kit::Kit;
use super::outlook::Outlook;
use super::sight::Sight;
use super::window::{PART_PIXELS, Window};
use super::{Setup, stage_pictures};
use crate::{Camera, Error, Image, Result, Stages};

/// Factors on a part's assumed thickness, and on its length, at which it is looked for. Fitting bridges the steps.
const THICKNESSES: [f64; 4] = [0.62, 0.85, 1.15, 1.55];
const LENGTHS: [f64; 5] = [0.42, 0.6, 0.82, 1.1, 1.45];
/// Pixels are this much finer than for judging, since a millimetre matters.
const FINENESS: f64 = 1.3;
/// Rough pieces fitted for each size.
const PROPOSALS: usize = 3;
/// Share of a part's outline that must lie on edges for its size to be believed.
const LEAST_OUTLINE: f32 = 0.6;
/// The level that the white part is brought to, so that paints do not keep the lamp's tint.
const WHITE_LEVEL: f32 = 235.0;
/// Most pixels on a side of what is searched. Beyond that, the parts would be too small to measure.
const MOST_SIDE: f64 = 2000.0;

/// A set of parts as measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    /// The given parts, with their sizes and paints.
    pub parts: Vec<Part>,
    /// Indices of the parts that no photo showed clearly. They keep the size that they had.
    pub unseen: Vec<usize>,
}

#[derive(Clone)]
struct Reading {
    size: Vector3<f64>,
    /// Red, green and blue.
    paint: [f32; 3],
}

/// Finds each part of `like` by its shape and colour, whatever its size. The camera must know the table.
pub fn measure_parts(photos: &[Image], camera: &Camera, like: &[Part], stages: &Stages) -> Result<Measured> {
    let mut readings = vec![Vec::new(); like.len()];
    for photo in photos {
        let no_table =
            || Error::Processing("measuring needs to know the table. Calibrate with the printed sheet".into());
        let camera = Setup { camera: Some(*camera), ..Setup::default() }.camera_for(photo)?;
        let outlook = camera.and_then(Outlook::given).ok_or_else(no_table)?;
        for (all, reading) in readings.iter_mut().zip(balanced(like, read(photo, &outlook, like, stages)?)) {
            all.extend(reading);
        }
    }
    let mut parts = like.to_vec();
    for (part, readings) in parts.iter_mut().zip(&readings).filter(|(_, readings)| !readings.is_empty()) {
        let median = |value: &dyn Fn(&Reading) -> f32| {
            quantile(&mut readings.iter().map(value).collect::<Vec<_>>(), 0.5).unwrap_or_default()
        };
        part.size =
            Vector3::from_fn(|axis, _| f64::from((median(&|reading| reading.size[axis] as f32) * 2.0).round()) / 2.0);
        part.paint = Some([0, 1, 2].map(|channel| median(&|reading| reading.paint[channel]) as u8));
        if part.shape == PartShape::Cylinder {
            part.size.y = part.size.x;
        }
    }
    Ok(Measured { parts, unseen: (0..like.len()).filter(|&part| readings[part].is_empty()).collect() })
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

fn read(photo: &Image, outlook: &Outlook, like: &[Part], stages: &Stages) -> Result<Vec<Option<Reading>>> {
    let kit = Kit::new(like);
    let middle = Point2::from(photo.size().map(|side| side as f64 / 2.0));
    let Some(through) = outlook.point_at(middle, 0.0) else { return Ok(vec![None; like.len()]) };
    let scale = FINENESS * PART_PIXELS / kit.thickness / outlook.pixels_per_mm(&through);
    let window = Window::around(outlook.lens, middle, MOST_SIDE / 2.0 / scale, scale);
    let camera =
        Pinhole { focal: window.focal(), centre: window.centre(), camera_from_table: outlook.camera_from_table };
    let evidence = Evidence::gather(window.cut_from(photo)?, &kit);
    stage_pictures::evidence(stages, &evidence, "loose");
    let fit = Fit { kit: &kit, evidence: &evidence, free_camera: None };
    let (grids, stage) = (Grids::of(fit), Stage { camera, through, is_flat: true, near: None });

    // The slab and the white parts have the same tint. The slab is easier, and then it is out of the way.
    let mut order: Vec<_> = (0..kit.kinds.len()).collect();
    order.sort_by_key(|&kind| !kit.kinds[kind].is_slab());
    let (mut readings, mut taken) = (vec![None; like.len()], Vec::<Sprite>::new());
    for (kind, part) in order.into_iter().flat_map(|kind| kit.kinds[kind].members.iter().map(move |&part| (kind, part)))
    {
        let leftover = grids.leftover(fit, kind, &taken.iter().collect::<Vec<_>>());
        let candidates = sizes_to_try(&like[part]).into_par_iter().flat_map_iter(|size| {
            let sized = kit.only(kind, size).lying_freely();
            let fit = Fit { kit: &sized, ..fit };
            stage
                .propose(fit, &leftover, 0, PROPOSALS)
                .iter()
                .map(|piece| resize(fit, &camera, piece, &[]))
                .collect::<Vec<_>>()
        });
        let mut candidates: Vec<_> = candidates.filter(|candidate| candidate.score > PART_COST).collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        for mut candidate in candidates {
            let sized = kit.only(kind, candidate.size);
            let (fit, pixel) = (Fit { kit: &sized, ..fit }, camera.project(&candidate.sprite.piece.centre()));
            let layout = Layout::of(fit, &camera, &[candidate.sprite.piece]);
            let (sight, is_taken) = (
                Sight::of(fit, &layout, 0),
                taken.iter().any(|other| other.silhouette.holds(pixel.coords.cast(), 4.0)),
            );
            if sight.outline >= LEAST_OUTLINE && sight.visible > 0.98 && !is_taken {
                stage_pictures::outline(stages, &evidence, &layout, &format!("part-{part}"));
                let pixels = layout.inner_pixels(fit, 0);
                let lit = |channel: usize| {
                    quantile(
                        &mut pixels.iter().map(|&at| f32::from(evidence.pixels[at][channel])).collect::<Vec<_>>(),
                        0.6,
                    )
                };
                readings[part] = Some(Reading {
                    size: candidate.size,
                    paint: [2, 1, 0].map(|channel| lit(channel).unwrap_or_default()),
                });
                candidate.sprite.piece.kind = kind;
                taken.push(candidate.sprite);
                break;
            }
        }
    }
    Ok(readings)
}

/// The paints as they would look under a white lamp, if there is a white part to tell.
fn balanced(like: &[Part], mut readings: Vec<Option<Reading>>) -> Vec<Option<Reading>> {
    let white =
        like.iter().zip(&readings).find_map(|(part, reading)| reading.as_ref().filter(|_| part.colour == "white"));
    if let Some(white) = white.map(|reading| reading.paint) {
        for reading in readings.iter_mut().flatten() {
            reading.paint = [0, 1, 2].map(|channel| reading.paint[channel] * WHITE_LEVEL / white[channel].max(1.0));
        }
    }
    readings
}
