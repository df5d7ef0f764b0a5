//! A monument on a family's table, among whatever else is there.

use nalgebra::{Point2, Point3, Vector3};
use tableref_referee::uggtect::Placement;
use tableref_vision::uggtect::Class;
use tiny_skia::{Pixmap, Transform};

use super::body::Body;
use super::set::{Finish, Set};
use super::tracer::{Lighting, Rendering, Tracer};
use super::view::{View, middle};
use crate::dice::Dice;
use crate::paint::colour::{BLACK, Rgb};
use crate::paint::creature::creature;
use crate::paint::hand::Hand;
use crate::paint::table::{Table, clutter};
use crate::paint::texture::{NOISE, NOISE_SIDE, between, fade, mottle};
use crate::paint::{Brush, disc, pose, rectangle, squiggle};

/// Millimetres in the unit that flat things are drawn in.
pub const UNIT: f32 = 22.0;

/// What is in the room besides the parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Furnishing {
    pub has_cloth: bool,
    /// A printed sheet stands behind the monument.
    pub has_crib_sheet: bool,
    /// A sheet of paper or a mat lies under the monument, or beside it.
    pub has_mat: bool,
    /// Flat things and round things that lie about.
    pub clutter: usize,
    /// Millimetres from the monument's middle within which nothing round lies.
    pub clearing: f32,
}

pub fn blank(size: [usize; 2]) -> Pixmap {
    Pixmap::new(size[0] as u32, size[1] as u32).expect("a picture is not empty")
}

/// A drawing's pixel over a ground.
pub fn over(drawing: &Pixmap, pixel: Point2<f32>, ground: impl FnOnce() -> Rgb) -> Rgb {
    let at = pixel.map(|at| (at + 0.5) as u32);
    let Some(ink) = drawing.pixel(at.x.min(drawing.width() - 1), at.y).filter(|ink| ink.alpha() > 0) else {
        return ground();
    };
    let (levels, through) = ([ink.red(), ink.green(), ink.blue()], 1.0 - f32::from(ink.alpha()) / 255.0);
    let under = if ink.alpha() < 255 { ground() } else { BLACK };
    Rgb([0, 1, 2].map(|channel| f32::from(levels[channel]) / 255.0 + under.0[channel] * through))
}

/// `placements` on a table, of which the monument's are the first `built`.
pub fn render(
    dice: &mut Dice,
    set: &Set,
    placements: &[Placement],
    built: usize,
    view: View,
    room: Furnishing,
) -> Rendering {
    let table = match room.has_cloth {
        true if dice.chance(0.6) => Table::gingham(dice),
        true => Table::cloth(dice),
        false if dice.chance(0.2) => Table::plain(like_a_part(dice, set)),
        false if dice.chance(0.1) => Table::plain(Rgb::pale(dice).mix(BLACK, dice.within(0.0..0.25))),
        false if dice.chance(0.06) => Table::plain(Rgb::ink(dice)),
        false => Table::bare(dice),
    };
    let centre = middle(&placements[..built]);
    let (mut bodies, mut flat) = (Body::of_all(set, placements), blank(view.size));
    let foot = Point3::new(centre.x, centre.y, 0.0);
    let lying_at = |spot: Point3<f32>| {
        let [at, right, ahead] =
            [Vector3::zeros(), Vector3::x(), Vector3::y()].map(|step| view.pixel(spot + step * UNIT));
        Transform::from_row(right.x - at.x, right.y - at.y, ahead.x - at.x, ahead.y - at.y, at.x, at.y)
    };
    if room.has_mat {
        let spot = foot + Vector3::new(dice.around(220.0), dice.around(220.0), 0.0);
        mat(&mut Brush::new(&mut flat, lying_at(spot).pre_rotate(dice.around(180.0))), dice);
    }
    for _ in 0..room.clutter {
        let (angle, reach) = (dice.around(3.2), room.clearing + dice.within(0.0..160.0));
        let spot = foot + Vector3::new(angle.cos(), angle.sin(), 0.0) * reach;
        if dice.chance(0.3) {
            let radii = Vector3::new(dice.scale(1.0..3.5), 1.0, dice.within(0.6..1.1)) * dice.scale(4.0..24.0);
            let finish = Finish { gloss: dice.within(0.0..0.5), ..Finish::plain(Rgb::any(dice), None) };
            bodies.push(Body::ellipsoid(spot + Vector3::z() * radii.z, radii, dice.around(3.2), finish));
        } else {
            let mut brush = Brush::new(&mut flat, lying_at(spot).pre_rotate(dice.around(180.0)));
            if dice.chance(0.35) {
                brush.fill(&disc([0.0; 2], dice.within(1.0..2.3)), like_a_part(dice, set));
            } else {
                clutter(&mut brush, dice);
            }
        }
    }
    let ahead = (foot - view.eye).xy().normalize();
    if room.has_crib_sheet {
        let spot = foot + ahead.push(0.0) * dice.within(70.0..200.0);
        let (at, size) = (view.pixel(spot), UNIT * view.focal / (spot - view.eye).norm());
        let standing = pose([at.x + dice.around(3.0) * size, at.y], dice.around(10.0)).pre_scale(size, size * 0.8);
        crib_sheet(&mut Brush::new(&mut flat, standing), dice);
    }

    let (wall, far_edge) =
        (Rgb::any(dice).mix(Rgb([dice.within(0.1..0.7); 3]), dice.within(0.0..2.0).min(1.0)), dice.scale(90.0..900.0));
    let (fibres, along) = (dice.within(0.0..0.4).powi(2), dice.scale(0.03..1.0));
    let weave = pose([0.0; 2], dice.around(180.0)).post_scale(2.0 * along, 2.0);
    let ground = |point: Point3<f32>, pixel: Point2<f32>| {
        over(&flat, pixel, || {
            if (point - foot).xy().dot(&ahead) > far_edge {
                return wall;
            }
            let at = [point.x, point.y].map(|at| at.clamp(-3000.0, 3000.0));
            let gain = 1.0 + fibres * between(&NOISE, NOISE_SIDE, crate::paint::moved(weave, at));
            Rgb(table.colour(at.map(|at| at / UNIT)).0.map(|level| level * gain))
        })
    };
    let tracer =
        Tracer { view, bodies: &bodies, lighting: Lighting::new(dice, table.colour([0.0; 2])), ground: &ground };
    let mut rendering = tracer.render();
    rendering.mark_edges(&tracer.lines());
    rendering
}

fn like_a_part(dice: &mut Dice, set: &Set) -> Rgb {
    dice.pick(&set.finishes).colour.near(dice, 0.12).mix(BLACK, dice.within(0.0..0.35))
}

/// Far larger than the slab, and often of its colour.
fn mat(brush: &mut Brush, dice: &mut Dice) {
    let corner = [dice.within(4.8..7.0), dice.within(6.5..10.0)];
    let colour =
        if dice.chance(0.7) { Rgb::pale(dice).mix(BLACK, dice.within(0.0..0.8).powi(2)) } else { Rgb::any(dice) };
    brush.fill(&rectangle(corner.map(|at| -at), corner), colour);
    for _ in 0..dice.pick(&[0, 0, 6, 20]) {
        let from = corner.map(|at| dice.around(0.7 * at));
        brush.stroke(&squiggle(dice, from, 0.0, 1.5, 1.0), dice.scale(0.04..0.5), Rgb::ink(dice));
    }
}

/// Pictures, swatches and words, above the origin.
fn crib_sheet(brush: &mut Brush, dice: &mut Dice) {
    brush.fill(&rectangle([-5.0, -7.0], [5.0, 0.0]), if dice.chance(0.6) { Rgb::pale(dice) } else { Rgb::any(dice) });
    for [x, y] in (0..24_u8).map(|at| [f32::from(at % 6) * 1.6 - 4.0, f32::from(at / 6) * -1.7 - 0.9]) {
        match dice.among(0..4) {
            0 => creature(&mut brush.at(pose([x, y], 0.0).pre_scale(0.6, 0.6)), dice),
            1 => brush.fill(&rectangle([x - 0.3, y - 0.5], [x + 0.3, y + 0.5]), Rgb::any(dice)),
            2 => brush.fill(&disc([x, y], 0.5), Rgb::any(dice)),
            _ => brush.stroke(&squiggle(dice, [x - 0.7, y], 0.0, 1.6, 1.0), 0.15, Rgb::ink(dice)),
        }
    }
}

/// Lays a hand over a picture that has `zoom` pixels for a millimetre, some units away from a pixel.
pub fn reach_in(dice: &mut Dice, rendering: &mut Rendering, towards: Point2<f32>, away: f32, zoom: f32) {
    let (hand, mut drawing, mut cover) = (Hand::new(dice), blank(rendering.size), blank(rendering.size));
    let held = pose(towards.into(), dice.around(180.0))
        .pre_scale(zoom * UNIT, zoom * UNIT)
        .pre_translate(-away, dice.around(2.0));
    hand.draw(&mut Brush::new(&mut drawing, held));
    hand.silhouette(&mut Brush::new(&mut cover, held), BLACK);
    rendering.overlay(&drawing, &cover, Some(Class::Hand));
}

/// Holds an arm, a sleeve or a card into a picture, so that it ends about so many units from a pixel.
pub fn hold_in(dice: &mut Dice, rendering: &mut Rendering, towards: Point2<f32>, away: f32, zoom: f32) {
    const LENGTH: f32 = 60.0;
    let (mut drawing, half) = (blank(rendering.size), dice.scale(1.2..4.0));
    let held = pose(towards.into(), dice.pick(&[0.0, 90.0, 180.0, 270.0]) + dice.around(45.0))
        .pre_scale(zoom * UNIT, zoom * UNIT)
        .pre_translate(-away, dice.around(3.5));
    let colour = if dice.chance(0.4) { Rgb::skin(dice) } else { Rgb::any(dice) };
    let (mut brush, outline) = (Brush::new(&mut drawing, held), rectangle([-LENGTH, -half], [0.0, half]));
    let shade = colour.mix(BLACK, dice.within(-0.3..0.5).max(0.0));
    fade(&mut brush, &outline, [[0.0, -half], [0.0, half]], [colour, shade]);
    if dice.chance(0.4) {
        mottle(&mut brush, dice, &outline, 0.3);
    }
    // It is too plain to be told from a table, so it only hides.
    rendering.overlay(&drawing, &drawing, None);
}
