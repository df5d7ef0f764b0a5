//! Measures the size and paint of parts that lie apart on the table.

use nalgebra::{Point2, Vector2, Vector3};
use tableref_referee::uggtect::{Part, PartShape};

use super::candidates::{Candidate, candidates};
use super::{assumed_scale, scaled};
use crate::numbers::quantile;
use crate::uggtect::evidence::Evidence;
use crate::uggtect::fit::{Fit, Footing, Grids, Layout, Piece, Pinhole, Scene, Stage, refine_sizes};
use crate::uggtect::kit::{Kind, Kit};
use crate::uggtect::locate::{Overview, Spot};
use crate::uggtect::outlook::Outlook;
use crate::uggtect::scope::{Framing, Scope};
use crate::uggtect::sight::Sight;
use crate::uggtect::viewpoint::{camera_at, guessed_lens};
use crate::uggtect::window::{PART_PIXELS, Window};
use crate::uggtect::{Setup, stage_pictures};
use crate::{Camera, Image, Result, Stages};

/// Pixels are this much finer than for judging, since a millimetre matters.
const FINENESS: f64 = 1.15;
/// Parts' thicknesses around the parts that are looked at too.
const MARGIN: f64 = 5.0;
/// The level that the white part is brought to, so that paints do not keep the lamp's tint.
const WHITE_LEVEL: f32 = 235.0;
/// Degrees above the table from which the parts are tried with no camera file.
const ELEVATIONS: [f64; 4] = [28.0, 40.0, 52.0, 66.0];
/// Share of a part's outline that must lie on edges for its size to be believed.
const MIN_OUTLINE: f32 = 0.6;
/// How much smaller a block looks for its rounded edges, and a slab for its dark ones.
const BEVELS_MM: f64 = 0.4;
const SLAB_EDGES_MM: f64 = 0.7;
/// Rounds of fitting sizes and camera. From a rough camera, one does not get there.
const REFINEMENTS: usize = 3;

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

/// Finds each part of `like` by its shape and colour, whatever its size. With no camera that knows the table, the
/// proportions are true, and the typical block is as thick as in `like`.
pub fn measure_parts(photos: &[Image], camera: Option<&Camera>, like: &[Part], stages: &Stages) -> Result<Measured> {
    let mut readings = vec![Vec::new(); like.len()];
    for photo in photos {
        let camera = Setup { camera: camera.copied(), ..Setup::default() }.camera_for(photo)?;
        for (all, reading) in readings.iter_mut().zip(balanced(like, read(photo, camera, like, stages)?)) {
            all.extend(reading);
        }
    }
    let mut parts = like.to_vec();
    for (part, readings) in parts.iter_mut().zip(&readings).filter(|(_, readings)| !readings.is_empty()) {
        let median = |value: &dyn Fn(&Reading) -> f32| quantile(readings.iter().map(value), 0.5);
        part.size =
            Vector3::from_fn(|axis, _| f64::from((median(&|reading| reading.size[axis] as f32) * 10.0).round()) / 10.0);
        part.paint = Some([0, 1, 2].map(|channel| median(&|reading| reading.paint[channel]) as u8));
        if part.shape == PartShape::Cylinder {
            part.size.y = part.size.x;
        }
    }
    Ok(Measured { parts, unseen: (0..like.len()).filter(|&part| readings[part].is_empty()).collect() })
}

/// The parts as they lie, each of a kind of its own.
struct Spread {
    kit: Kit,
    scene: Scene,
    /// What the pieces score, each on its own.
    score: f32,
}

fn read(photo: &Image, camera: Option<Camera>, like: &[Part], stages: &Stages) -> Result<Vec<Option<Reading>>> {
    let (kit, mut readings) = (Kit::new(like), vec![None; like.len()]);
    let (given, (lens, free)) =
        (camera.and_then(Outlook::given), guessed_lens(photo, camera.map(|camera| camera.lens)));
    let overview = Overview::of(photo)?;
    overview.show(stages);
    let Some(all) = Spot::around(&kit, &overview.blobs(&kit)) else { return Ok(readings) };
    let through = given.and_then(|outlook| outlook.point_at(all.pixel(), 0.0));
    let pixels_per_mm = given.zip(through).map_or(all.pixels_per_mm, |(outlook, point)| outlook.pixels_per_mm(&point));
    let margin = Vector2::repeat(MARGIN * kit.thickness * pixels_per_mm);
    let bounds: [Point2<f64>; 2] = [all.bounds[0] - margin, all.bounds[1] + margin];
    let window = Window::between(lens, bounds, FINENESS * PART_PIXELS / kit.thickness / pixels_per_mm, -Vector2::y());
    let evidence = Evidence::gather(window.cut_from(photo)?, &kit, None)?;
    stage_pictures::evidence(stages, &evidence);
    let framing = Framing::new(lens, all.bounds, pixels_per_mm, -Vector2::y());
    let scope = Scope { framing, window, grids: Grids::of(&evidence), evidence };
    let spread = match given.zip(through) {
        Some((outlook, _)) => lay_out(Fit::new(&kit, &scope.evidence, None), &scope.grids, outlook.through(&window)),
        None => {
            let fit = Fit::new(&kit, &scope.evidence, Some(free.scaled(window.scale)));
            let from = |degrees: f64| {
                let (camera, middle) = camera_at(&kit, &scope, degrees, FINENESS);
                lay_out(fit, &scope.grids, camera.with_table_at(middle.z - kit.thickness / 2.0))
            };
            let better = |one: Spread, other: Spread| if other.score > one.score { other } else { one };
            let rough = ELEVATIONS[1..].iter().map(|&degrees| from(degrees)).fold(from(ELEVATIONS[0]), better);
            let again = lay_out(fit, &scope.grids, rough.scene.camera);
            better(rough, again)
        }
    };
    let fit = Fit::new(&spread.kit, &scope.evidence, None);
    stage_pictures::scene(stages, fit, &spread.scene, "parts");
    let layout = spread.scene.layout(fit);
    let sizes = match given {
        Some(_) => with_bevels(&spread.kit),
        None => {
            let is_seen = |kind: usize| spread.scene.pieces.iter().any(|piece| piece.kind == kind);
            let sizes = with_bevels(&spread.kit);
            scaled(&kit, &sizes, assumed_scale(&kit, &sizes, is_seen))
        }
    };
    let image = &scope.evidence.segmentation.image;
    for (index, piece) in spread.scene.pieces.iter().enumerate() {
        let (sight, pixels) = (Sight::of(fit, &layout, index), layout.inner_pixels(fit, index));
        let lit = |channel: usize| {
            quantile(pixels.iter().map(|&[y, x]| f32::from(image.pixels()[y * image.width() + x][channel])), 0.6)
        };
        // Parts that are alike are measured as one.
        for &part in
            kit.kinds[piece.kind].members.iter().filter(|_| sight.outline >= MIN_OUTLINE && sight.visible > 0.9)
        {
            readings[part] =
                Some(Reading { size: on_axes_of(&like[part], sizes[piece.kind]), paint: [2, 1, 0].map(lit) });
        }
    }
    Ok(readings)
}

fn with_bevels(kit: &Kit) -> Vec<Vector3<f64>> {
    let whole = |kind: &Kind| match kind.part.shape {
        PartShape::Slab => kind.part.size + Vector3::new(1.0, 1.0, 0.0) * SLAB_EDGES_MM,
        // Only its ends have edges.
        PartShape::Cylinder => kind.part.size + Vector3::z() * BEVELS_MM,
        PartShape::Column | PartShape::Triangle => kind.part.size.add_scalar(BEVELS_MM),
    };
    kit.kinds.iter().map(whole).collect()
}

/// The best piece of each kind on the table under a camera, which is then fitted too if it is free.
fn lay_out(fit: Fit, grids: &Grids, camera: Pinhole) -> Spread {
    let ray = camera.ray(Point2::new(fit.evidence.parts.ncols() as f64, fit.evidence.parts.nrows() as f64) / 2.0);
    let stage =
        Stage { is_flat: true, ..Stage::upright(camera, camera.eye() - ray * camera.eye().z / ray.z.min(-0.05)) };
    let (mut sizes, mut found) = (fit.kit.sizes(), Vec::<Candidate>::new());
    for (index, kind) in fit.kit.kinds.iter().enumerate() {
        let placed: Vec<_> = found.iter().map(|one| &one.sprite).collect();
        if let Some(best) = candidates(fit, grids, &stage, index, &kind.part, &placed).into_iter().next() {
            sizes[index] = best.size;
            found.push(best);
        }
    }
    let pieces: Vec<Piece> = found.iter().map(|one| one.sprite.piece).collect();
    let (mut kit, mut scene) = (fit.kit.resized(&sizes), Scene { camera, pieces, score: 0.0 });
    for _ in 0..REFINEMENTS {
        let mut sizing = refine_sizes(&[(Fit { kit: &kit, ..fit }, &scene)], Footing::Standing);
        (kit, scene) = (kit.resized(&sizing.sizes), sizing.scenes.swap_remove(0));
    }
    let score = Layout::of(Fit { kit: &kit, ..fit }, &scene.camera, &scene.pieces)
        .sprites
        .iter()
        .map(|sprite| sprite.alone)
        .sum();
    Spread { kit, scene, score }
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
