//! Measures the size and paint of parts that lie apart on the table.

use nalgebra::{Point2, Vector3};
use tableref_referee::uggtect::{Part, PartShape};

use super::evidence::Evidence;
use super::fit::{Fit, Layout, Piece, Pinhole, Resized, resize};
use super::kit::Kit;
use super::loose::find_loose;
use super::outlook::Outlook;
use super::window::{PART_PIXELS, Window};
use super::{Setup, stage_pictures};
use crate::numbers::quantile;
use crate::{Camera, Error, Image, Result, Stages};

/// Pixels are this much finer than for judging, since a millimetre matters.
const FINENESS: f64 = 1.3;
/// The level that the white part is brought to, so that paints do not keep the lamp's tint.
const WHITE_LEVEL: f32 = 235.0;
/// Most pixels on a side of what is searched. Beyond that, the parts would be too small to measure.
const MOST_SIDE: f64 = 2000.0;

/// Millimetres. A slab this thin is only its face.
const FACE_MM: f64 = 0.1;

/// A set of parts as measured.
#[derive(Clone, Debug)]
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
        let median = |value: &dyn Fn(&Reading) -> f32| quantile(readings.iter().map(value), 0.5);
        part.size =
            Vector3::from_fn(|axis, _| f64::from((median(&|reading| reading.size[axis] as f32) * 2.0).round()) / 2.0);
        part.paint = Some([0, 1, 2].map(|channel| median(&|reading| reading.paint[channel]) as u8));
        if part.shape == PartShape::Cylinder {
            part.size.y = part.size.x;
        }
    }
    Ok(Measured { parts, unseen: (0..like.len()).filter(|&part| readings[part].is_empty()).collect() })
}

fn read(photo: &Image, outlook: &Outlook, like: &[Part], stages: &Stages) -> Result<Vec<Option<Reading>>> {
    let (kit, mut readings) = (Kit::new(like), vec![None; like.len()]);
    let middle = Point2::from(photo.size().map(|side| side as f64 / 2.0));
    let Some(through) = outlook.point_at(middle, 0.0) else { return Ok(readings) };
    let scale = FINENESS * PART_PIXELS / kit.thickness / outlook.pixels_per_mm(&through);
    let window = Window::around(outlook.lens, middle, MOST_SIDE / 2.0 / scale, scale);
    let camera =
        Pinhole { focal: window.focal(), centre: window.centre(), camera_from_table: outlook.camera_from_table };
    let mut evidence = Evidence::gather(window.cut_from(photo)?, &kit);
    stage_pictures::evidence(stages, &evidence, "loose");
    let find = |evidence: &Evidence| find_loose(Fit { kit: &kit, evidence, free_camera: None }, camera, through);
    let (mut found, expected) = (find(&evidence), evidence.paints.clone());
    if let Some(slab) = kit.kinds.iter().find(|kind| kind.is_slab()) {
        // A slab on a pale table may show only as one shade of grey.
        for shade in expected[slab.paint].shades(&evidence.palette.light()) {
            if found.iter().any(|loose| slab.members.contains(&loose.part)) {
                break;
            }
            let mut paints = expected.clone();
            paints[slab.paint] = shade;
            evidence.repaint(&paints);
            found = find(&evidence);
        }
    }

    // With each paint known, shadow and grain no longer pass for a part's edge.
    let mut paints = expected.clone();
    for loose in &found {
        let (paint, palette) = (kit.kinds[loose.piece.kind].paint, &evidence.palette);
        let tones: Vec<_> = loose.pixels.iter().map(|&at| palette.tones[palette.indices[at] as usize]).collect();
        paints[paint] = expected[paint].fitted_to(&tones);
    }
    evidence.repaint(&paints);
    for loose in found {
        // A slab's thin sides are dark like its shadow, so it is measured by its top face alone.
        let is_slab = like[loose.part].shape == PartShape::Slab;
        let kit = kit.only(loose.piece.kind, if is_slab { loose.size.xy().push(FACE_MM) } else { loose.size });
        let piece =
            Piece { kind: 0, ..loose.piece }.shifted(Vector3::z() * if is_slab { loose.size.z / 2.0 } else { 0.0 });
        let fit = Fit { kit: &kit, evidence: &evidence, free_camera: None };
        let Resized { mut size, sprite, .. } = resize(fit, &camera, &piece, &[]);
        stage_pictures::outline(stages, &evidence, &format!("part-{}", loose.part), || {
            Layout::of(fit, &camera, &[sprite.piece])
        });
        if is_slab {
            size.z = loose.size.z;
        }
        let lit =
            |channel: usize| quantile(loose.pixels.iter().map(|&at| f32::from(evidence.pixels[at][channel])), 0.6);
        readings[loose.part] = Some(Reading { size: on_axes_of(&like[loose.part], size), paint: [2, 1, 0].map(lit) });
    }
    Ok(readings)
}

/// A box fits as well with its axes exchanged. Cards rely on the long side keeping its axis.
fn on_axes_of(like: &Part, mut size: Vector3<f64>) -> Vector3<f64> {
    let is_box = matches!(like.shape, PartShape::Slab | PartShape::Column);
    if is_box && (like.size.x - like.size.y).abs() > 0.1 {
        let mut lengths: [f64; 3] = size.into();
        lengths.sort_by(f64::total_cmp);
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| like.size[a].total_cmp(&like.size[b]));
        axes.into_iter().zip(lengths).for_each(|(axis, length)| size[axis] = length);
    }
    size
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
