//! Finds the camera from the parts themselves. Their painted area gives the scale, and the view from
//! which their pictures fit best gives the tilt. The fit then refines the camera with the scene.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use rayon::prelude::*;

use super::fit::{Fit, FreeCamera, Pinhole, Scene, glance};
use super::kit::Kit;
use super::outlook::Outlook;
use super::scope::Scope;
use super::study::Study;
use super::window::PART_PIXELS;
use crate::{Image, Lens, Result, Stages};

/// Focal length of phones and webcams, as a share of the picture's longer side.
const USUAL_FOCAL: f64 = 0.85;
/// Degrees above the table from which the parts are tried. Refinement bridges the steps.
const ELEVATIONS: [f64; 5] = [8.0, 24.0, 38.0, 52.0, 68.0];
/// Factors by which the scale from the painted area may be off, since parts hide each other.
const SCALES: [f64; 3] = [0.82, 1.0, 1.25];
/// Views that score this share of the best one, and differ from it by this many degrees, are followed up.
const RIVAL_VIEW: (f32, f64) = (0.85, 7.0);
const MAX_VIEWS: usize = 2;
/// A spot's view must score this to be followed up.
const MIN_SCORE: f32 = 30.0;

/// Share of its score that a view from nearly straight above keeps.
const OVERHEAD_LIKELIHOOD: f32 = 0.6;

/// A camera under which some parts fit, and the point among them that it looks at.
struct View {
    outlook: Outlook,
    middle: Point3<f64>,
    score: f32,
}

/// The lens if it is known, and otherwise the usual one.
pub fn guessed_lens(photo: &Image, known: Option<Lens>) -> (Lens, FreeCamera) {
    let usual_focal = known.map_or(USUAL_FOCAL * photo.width().max(photo.height()) as f64, |lens| lens.focal.x);
    let lens = known.unwrap_or_else(|| Lens::ideal(photo.size(), usual_focal));
    (lens, FreeCamera { usual_focal, focal_is_known: known.is_some() })
}

pub fn study(
    photo: &Image,
    kit: &Arc<Kit>,
    scope: &Arc<Scope>,
    free: FreeCamera,
    stages: &Stages,
) -> Result<Option<Study>> {
    let mut best: Option<Study> = None;
    for start in starts(kit, scope, free) {
        if best.as_ref().is_none_or(Study::is_shaky) {
            let study = start.finish(photo, stages)?;
            best = best.filter(|best| best.merit() >= study.merit()).or(Some(study));
        }
    }
    Ok(best)
}

/// A first scene under each of the likeliest cameras, best first.
pub fn starts(kit: &Arc<Kit>, scope: &Arc<Scope>, free: FreeCamera) -> Vec<Study> {
    let begin = |view: View| Study::begin(scope, kit, &view.outlook, view.middle);
    let mut starts: Vec<_> = views(kit, scope, free).into_par_iter().map(begin).collect();
    starts.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    starts
}

/// A wall of cubes seen from the side looks like a floor of them seen from above, which is the rarer photo.
pub fn likelihood(scene: &Scene) -> f32 {
    if scene.is_seen_from_above() { OVERHEAD_LIKELIHOOD } else { 1.0 }
}

/// A camera that looks down at the scope's middle by `degrees`, where parts look `scale` times as large as was
/// thought. Also gives that middle. The table's height is not known yet, so it is put well out of the way.
pub fn camera_at(kit: &Kit, scope: &Scope, degrees: f64, scale: f64) -> (Pinhole, Point3<f64>) {
    let (focal, centre) = (scope.window.focal(), scope.window.centre());
    let sight = ((scope.middle() - centre) / focal).push(1.0);
    let pitch = degrees.to_radians() - sight.y.atan();
    let rotation = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), pitch + std::f64::consts::FRAC_PI_2);
    let camera_from_table =
        Isometry3::from_parts((sight * focal * kit.thickness / PART_PIXELS / scale).into(), rotation);
    (Pinhole { focal, centre, camera_from_table }.with_table_at(-kit.radius), Point3::new(0.0, 0.0, kit.radius))
}

/// The best views of the parts in a scope, best first.
fn views(kit: &Kit, scope: &Scope, free: FreeCamera) -> Vec<View> {
    let _stage = tracing::debug_span!("viewpoint").entered();
    let window = &scope.window;
    let fit = Fit::new(kit, &scope.evidence, Some(free.scaled(window.scale)));
    let cameras: Vec<_> =
        ELEVATIONS.iter().flat_map(|&degrees| SCALES.map(|scale| camera_at(kit, scope, degrees, scale))).collect();
    let leftovers = scope.grids.untouched(fit);
    let mut glances: Vec<_> =
        cameras.into_par_iter().filter_map(|(camera, through)| glance(fit, &leftovers, camera, through)).collect();
    for scene in &mut glances {
        scene.score *= likelihood(scene);
    }
    glances.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut views: Vec<View> = Vec::new();
    for scene in glances {
        let Some(middle) = scene.middle() else { continue };
        let outlook = Outlook::of(window, &scene.camera, Some(free));
        let up = |outlook: &Outlook| outlook.camera_from_table * Vector3::z();
        let is_rival = |view: &View| {
            scene.score > RIVAL_VIEW.0 * view.score
                && up(&view.outlook).angle(&up(&outlook)).to_degrees() > RIVAL_VIEW.1
        };
        if views.len() < MAX_VIEWS && scene.score > MIN_SCORE && views.iter().all(is_rival) {
            views.push(View { outlook, middle, score: scene.score });
        }
    }
    views
}
