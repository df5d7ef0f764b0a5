//! A project card as a publisher might print it. Nobody knows the real style, so each card has another.

use nalgebra::{Point2, Point3, Vector2, Vector3};
use tableref_referee::uggtect::Placement;
use tableref_vision::uggtect::UP_CHANNELS;
use tiny_skia::Transform;

use super::body::Body;
use super::room::{blank, over};
use super::set::Set;
use super::tracer::{Lighting, Rendering, Tracer, blank_truth};
use super::view::{Angle, View, middle};
use crate::dice::Dice;
use crate::paint::colour::{BLACK, Rgb, WHITE};
use crate::paint::creature::creature;
use crate::paint::table::Table;
use crate::paint::texture::{NOISE, NOISE_SIDE, between};
use crate::paint::{Brush, disc, polyline, pose, rectangle, squiggle};

/// Millimetres from which a view is as good as parallel.
const FAR: f32 = 8000.0;

struct Style {
    lighting: Lighting,
    /// The width of an outline and of a crease, in shares of the card's width.
    line_widths: [f32; 2],
    /// The ink, and how much of a part's own colour it has.
    ink: (Rgb, f32),
    /// The strength of a screen of dots or hatching over the parts, and its waves in a pixel across and down.
    screen: [f32; 3],
}

/// The face of the card for a monument, `width` pixels wide. Also gives the pixel in the large picture's middle.
pub fn render(dice: &mut Dice, set: &Set, monument: &[Placement], width: usize) -> (Rendering, Point2<f32>) {
    let (unit, aspect) = (width as f32, dice.within(1.25..1.6));
    let size = [width, (unit * aspect) as usize];
    let mut set = Set::painted(dice, set.parts.clone(), set.thickness);
    let is_flat = dice.chance(0.6);
    for finish in &mut set.finishes {
        finish.raggedness = 0.0;
        if is_flat {
            (finish.pattern[0], finish.bevel[1], finish.gloss) = (0.0, 0.0, 0.0);
        }
    }
    let angle = Angle {
        elevation: dice.within(14.0..48.0),
        azimuth: dice.pick(&[0.0, 90.0, 180.0, 270.0]) + dice.pick(&[-1.0, 1.0]) * dice.within(12.0..45.0),
        roll: 0.0,
        distance: if dice.chance(0.5) { FAR } else { dice.scale(280.0..1200.0) },
    };
    let (style, is_picture_low) = (Style::new(dice, angle), dice.chance(0.5));
    let down = |share: f32| if is_picture_low { aspect - share } else { share };
    let (side, band) = (dice.pick(&[-1.0, 1.0]), aspect - 0.25);
    let centre = Point2::new(0.5, down((aspect - 0.4) / 2.0 + 0.02)) * unit;
    let room = Vector2::new(0.84, aspect - 0.56) * unit * dice.within(0.8..1.0);
    let view = View::of(middle(monument), angle, 1.0, size).fitted(&set.parts, monument, centre, room);

    let mut drawing = blank(size);
    let mut brush = Brush::new(&mut drawing, Transform::from_scale(unit, unit));
    let plan_centre = [0.5 + 0.27 * side, down(band)];
    decorate(&mut brush, dice, aspect, plan_centre);
    let (paper, bodies) = (Paper::new(dice), Body::of_all(&set, monument));
    let ground = |_: Point3<f32>, pixel: Point2<f32>| over(&drawing, pixel, || paper.colour(pixel / unit));
    let mut card = style.draw(view, &bodies, &ground, unit, true);

    let plan_side = (0.34 * unit) as usize;
    let corner = plan_centre.map(|at| (at * unit) as usize - plan_side / 2);
    let above = Angle { elevation: 90.0, azimuth: dice.pick(&[0.0, 90.0, 180.0]), roll: 0.0, distance: FAR };
    let plan_view = View::of(middle(monument), above, 1.0, [plan_side; 2]);
    let half = plan_side as f32 / 2.0;
    let plan_view = plan_view.fitted(&set.parts, monument, Point2::new(half, half), Vector2::repeat(1.7 * half));
    let place = |x: usize, y: usize| (corner[1] + y.min(plan_side - 1)) * width + corner[0] + x.min(plan_side - 1);
    let under =
        |_: Point3<f32>, pixel: Point2<f32>| card.colours[place((pixel.x + 0.5) as usize, (pixel.y + 0.5) as usize)];
    let unshaded = Style { lighting: Lighting { shadows: [0.0; 2], ..style.lighting }, ..style };
    let plan = unshaded.draw(plan_view, &bodies, &under, 0.6 * unit, false);
    for at in 0..plan.colours.len() {
        let to = place(at % plan_side, at / plan_side);
        (card.colours[to], card.truth[to]) = (plan.colours[at], plan.truth[at]);
    }
    (card, centre)
}

impl Style {
    fn new(dice: &mut Dice, angle: Angle) -> Self {
        // An artist lights a monument from the viewer's side.
        let azimuth = (dice.around(80.0) - angle.azimuth).to_radians();
        let (shadows, outline) = (dice.pick(&[0.0, 0.0, 0.5, 0.9]), dice.pick(&[0.0, 0.0, 0.004, 0.006, 0.009, 0.014]));
        let waves = dice.within(1.2..2.6);
        Self {
            lighting: Lighting {
                lamp: Vector3::new(azimuth.sin(), -azimuth.cos(), dice.within(0.6..2.0)).normalize(),
                softness: dice.scale(0.005..0.2),
                lamp_share: Vector3::repeat(dice.within(0.05..0.7)),
                bounce: Vector3::repeat(dice.within(0.3..0.7)),
                shadows: [shadows * dice.pick(&[0.0, 1.0]), shadows],
                tones: dice.pick(&[0.0, 0.0, 0.0, 2.0, 3.0]),
            },
            line_widths: [outline, outline * dice.pick(&[0.5, 1.0, 1.0])],
            ink: if dice.chance(0.07) { (WHITE, 0.0) } else { (Rgb::ink(dice), dice.pick(&[0.0, 0.0, 0.0, 0.45])) },
            screen: [
                if dice.chance(0.15) { dice.within(0.05..0.25) } else { 0.0 },
                waves,
                waves * dice.pick(&[0.0, 1.0]),
            ],
        }
    }

    fn draw(
        &self,
        view: View,
        bodies: &[Body],
        ground: &dyn Fn(Point3<f32>, Point2<f32>) -> Rgb,
        unit: f32,
        is_upright: bool,
    ) -> Rendering {
        let tracer = Tracer { view, bodies, lighting: self.lighting, ground };
        let (mut rendering, lines) = (tracer.render(), tracer.lines());
        let inked = rendering.near_lines(lines.iter(), self.line_widths[0] * unit / 2.0 + 1.0);
        let ([strength, across, down], unmarked) = (self.screen, blank_truth());
        for (at, (colour, truth)) in rendering.colours.iter_mut().zip(&mut rendering.truth).enumerate() {
            if strength > 0.0 && *truth != unmarked {
                let [x, y] = [at % view.size[0], at / view.size[0]].map(|at| at as f32);
                *colour = colour.mix(BLACK, strength * (1.0 + ((x + y) * across).sin() * ((x - y) * down).cos()) / 2.0);
            }
            if let Some((distance, point)) = inked[at] {
                let width = self.line_widths[usize::from(!point.is_outer)] * unit;
                let ink = self.ink.0.mix(bodies[point.body].finish.colour, self.ink.1);
                *colour = colour.mix(ink, (width / 2.0 + 0.55 - distance).clamp(0.0, width.min(1.0)));
            }
            if !is_upright {
                truth[UP_CHANNELS + 1] = unmarked[UP_CHANNELS + 1];
            }
        }
        rendering.mark_edges(&lines);
        rendering
    }
}

/// What the picture is printed on: stone, parchment, wood, or a sky over a ground.
struct Paper {
    colours: [Rgb; 2],
    /// The strength of its clouds, and their size.
    clouds: [f32; 2],
    /// The share of the width at which the second colour begins, and over how much it does.
    horizon: [f32; 2],
    texture: Option<Table>,
}

impl Paper {
    fn new(dice: &mut Dice) -> Self {
        let colour = |dice: &mut Dice| match dice.among(0..10) {
            0..4 => Rgb::hsv(dice.within(22.0..58.0), dice.within(0.1..0.55), dice.within(0.5..0.95)),
            4..6 => Rgb::hsv(dice.within(190.0..230.0), dice.within(0.0..0.3), dice.within(0.5..0.92)),
            6..8 => Rgb::pale(dice),
            _ => Rgb::any(dice),
        };
        let first = colour(dice);
        Self {
            colours: [first, if dice.chance(0.2) { colour(dice) } else { first }],
            clouds: [dice.within(0.0..0.3), dice.scale(50.0..260.0)],
            horizon: [dice.within(0.3..1.2), dice.scale(0.01..0.8)],
            texture: dice.chance(0.1).then(|| Table::bare(dice)),
        }
    }

    fn colour(&self, at: Point2<f32>) -> Rgb {
        let [strength, size] = self.clouds;
        let cloud =
            |size: f32| between(&NOISE, NOISE_SIDE, [(at.x + 0.3 * at.y) * size, at.y * size + strength * 999.0]);
        let plain = self.colours[0].mix(self.colours[1], ((at.y - self.horizon[0]) / self.horizon[1]).clamp(0.0, 1.0));
        let (colour, gain) = (
            self.texture.as_ref().map_or(plain, |table| table.colour([at.x * 12.0, at.y * 12.0])),
            1.0 + strength * (0.8 * cloud(size) + 0.4 * cloud(3.1 * size)),
        );
        Rgb(colour.0.map(|level| level * gain))
    }
}

/// The border, the points, a mascot, and a panel for the view from above. The card is 1 wide.
fn decorate(brush: &mut Brush, dice: &mut Dice, height: f32, [x, y]: [f32; 2]) {
    const CORNERS_A_SIDE: usize = 14;
    for _ in 0..dice.pick(&[0, 0, 0, 5]) {
        let (from, angle) = ([dice.within(0.0..1.0), dice.within(0.0..height)], dice.around(3.2));
        brush.wash(&squiggle(dice, from, angle, 0.4, 0.9), dice.scale(0.003..0.015), Rgb::any(dice), 0.5);
    }
    if dice.chance(0.6) {
        brush.fill(&rectangle([x - 0.18, y - 0.18], [x + 0.18, y + 0.18]), Rgb::pale(dice));
    }
    brush.fill(&disc([1.0 - x, y], dice.within(0.07..0.11)), Rgb::any(dice));
    let digit = squiggle(dice, [1.0 - x, y - 0.05], 1.0, 0.17, 1.5);
    brush.stroke(&digit, 0.025, dice.pick(&[WHITE, WHITE, BLACK]));
    creature(&mut brush.at(pose([0.62 - 0.24 * x, y], dice.around(30.0)).pre_scale(0.06, 0.06)), dice);

    let (corners, wave) =
        ([[0.0, 0.0], [1.0, 0.0], [1.0, height], [0.0, height], [0.0, 0.0]], dice.pick(&[0.0, 0.015]));
    let (width, ink) = (dice.within(0.0..0.1), if dice.chance(0.6) { Rgb::ink(dice) } else { Rgb::any(dice) });
    let rim = (0..4 * CORNERS_A_SIDE).map(|at| {
        let (side, along) = (at / CORNERS_A_SIDE, (at % CORNERS_A_SIDE) as f32 / CORNERS_A_SIDE as f32);
        [0, 1].map(|axis| {
            corners[side][axis] + (corners[side + 1][axis] - corners[side][axis]) * along + dice.around(wave)
        })
    });
    brush.stroke(&polyline(rim, true), width, ink);
}
