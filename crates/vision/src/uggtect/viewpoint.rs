//! Finds the camera from the parts themselves. Their painted area gives the scale, and the view from
//! which their pictures fit best gives the tilt. The fit then refines the camera with the scene.

use nalgebra::{Isometry3, Point2, Point3, UnitQuaternion, Vector3};
use rayon::prelude::*;

use super::evidence::Evidence;
use super::fit::{Fit, FreeCamera, Grids, Pinhole, Scene, glance};
use super::kit::Kit;
use super::locate::Overview;
use super::outlook::Outlook;
use super::study::Study;
use super::window::{PART_PIXELS, Window};
use crate::{Image, Lens, Result, Stages};

/// Focal length of phones and webcams, as a share of the picture's longer side.
const USUAL_FOCAL: f64 = 0.85;
/// Degrees above the table from which the parts are tried. Refinement bridges the steps.
const ELEVATIONS: [f64; 5] = [8.0, 24.0, 38.0, 52.0, 68.0];
/// Factors by which the scale from the painted area may be off, since parts hide each other.
const SCALES: [f64; 3] = [0.82, 1.0, 1.25];
/// Views that score this share of the best one, and differ from it by this many degrees, are followed up.
const RIVAL_VIEW: (f32, f64) = (0.85, 7.0);
const MOST_VIEWS: usize = 2;
/// A spot's view must score this to be followed up.
const LEAST_SCORE: f32 = 30.0;

/// Share of its score that a view from nearly straight above keeps.
const OVERHEAD_LIKELIHOOD: f32 = 0.6;

/// A camera under which some parts fit, and the point among them that it looks at.
struct View {
    outlook: Outlook,
    middle: Point3<f64>,
    score: f32,
}

pub fn study<'a>(
    photo: &Image,
    kit: &'a Kit,
    lens: Option<Lens>,
    near: Option<Point2<f64>>,
    stages: &Stages,
) -> Result<Option<Study<'a>>> {
    let longer_side = photo.width().max(photo.height()) as f64;
    let free = FreeCamera {
        usual_focal: lens.map_or(USUAL_FOCAL * longer_side, |lens| lens.focal.x),
        focal_is_known: lens.is_some(),
    };
    let lens = lens.unwrap_or_else(|| Lens::ideal(photo.size(), free.usual_focal));
    let mut best: Option<Study> = None;
    for (pixel, pixels_per_mm) in Overview::of(photo, kit)?.spots_of_unknown_scale(kit, near) {
        let mut starts = Vec::new();
        for view in views(photo, kit, lens, free, pixel, pixels_per_mm)? {
            starts.push(Study::begin(photo, kit, &view.outlook, view.middle)?);
        }
        let Some(start) = starts.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
            continue;
        };
        let study = start.finish(photo, stages)?;
        let is_enough = study.is_convincing();
        best = best.filter(|best| best.monument_score() >= study.monument_score()).or(Some(study));
        if is_enough {
            break;
        }
    }
    Ok(best)
}

/// A wall of cubes seen from the side looks like a floor of them seen from above, which is the rarer photo.
fn likelihood(scene: &Scene) -> f32 {
    if scene.is_seen_from_above() { OVERHEAD_LIKELIHOOD } else { 1.0 }
}

fn merit(study: &Study) -> f32 {
    study.monument_score() * likelihood(study.best())
}

/// The best views of the parts around a pixel, best first.
fn views(
    photo: &Image,
    kit: &Kit,
    lens: Lens,
    free: FreeCamera,
    pixel: Point2<f64>,
    pixels_per_mm: f64,
) -> Result<Vec<View>> {
    let window = Window::around(lens, pixel, kit.radius * pixels_per_mm, PART_PIXELS / kit.thickness / pixels_per_mm);
    let evidence = Evidence::gather(window.cut_from(photo)?, kit);
    let fit = Fit { kit, evidence: &evidence, free_camera: Some(free.scaled(window.scale)) };
    let (grids, sight) = (Grids::of(fit), lens.ray(&pixel));
    let cameras: Vec<_> = (ELEVATIONS.iter())
        .flat_map(|elevation| SCALES.map(|scale| (elevation.to_radians(), lens.focal.x / (pixels_per_mm * scale))))
        .map(|(elevation, depth)| {
            let pitch = elevation - sight.y.atan();
            let rotation = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), pitch + std::f64::consts::FRAC_PI_2);
            let camera_from_table = Isometry3::from_parts((sight * depth).into(), rotation);
            // The table's height is not known yet, so it is put well out of the way.
            Pinhole { focal: window.focal(), centre: window.centre(), camera_from_table }.with_table_at(-kit.radius)
        })
        .collect();
    let through = Point3::new(0.0, 0.0, kit.radius);
    let leftovers = grids.untouched(fit);
    let mut glances: Vec<_> =
        cameras.into_par_iter().filter_map(|camera| glance(fit, &leftovers, camera, through)).collect();
    for scene in &mut glances {
        scene.score *= likelihood(scene);
    }
    glances.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut views: Vec<View> = Vec::new();
    for scene in glances {
        let Some(middle) = scene.middle() else { continue };
        let outlook = Outlook::of(&window, &scene.camera, Some(free));
        let up = |outlook: &Outlook| outlook.camera_from_table * Vector3::z();
        let is_rival = |view: &View| {
            scene.score > RIVAL_VIEW.0 * view.score
                && up(&view.outlook).angle(&up(&outlook)).to_degrees() > RIVAL_VIEW.1
        };
        if views.len() < MOST_VIEWS && scene.score > LEAST_SCORE && views.iter().all(is_rival) {
            views.push(View { outlook, middle, score: scene.score });
        }
    }
    Ok(views)
}
