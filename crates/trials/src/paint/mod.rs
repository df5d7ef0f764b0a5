//! Vector drawings of things that any table may hold. Lengths are in units of about 22 mm, an Ubongo cell.

pub mod colour;
pub mod creature;
pub mod hand;
pub mod table;
pub mod texture;

use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Shader, Stroke, Transform,
};

use self::colour::Rgb;
use crate::dice::Dice;

pub type Point = [f32; 2];

/// Draws on a pixmap, in the coordinates of one thing.
pub struct Brush<'a> {
    pixmap: &'a mut Pixmap,
    transform: Transform,
    clip: Option<&'a Mask>,
    blend: BlendMode,
}

impl<'a> Brush<'a> {
    pub fn new(pixmap: &'a mut Pixmap, transform: Transform) -> Self {
        Self { pixmap, transform, clip: None, blend: BlendMode::SourceOver }
    }

    pub fn blending(self, blend: BlendMode) -> Self {
        Self { blend, ..self }
    }

    /// A brush for a thing that lies at `pose`.
    pub fn at(&mut self, pose: Transform) -> Brush<'_> {
        Brush { pixmap: self.pixmap, transform: self.transform.pre_concat(pose), clip: self.clip, blend: self.blend }
    }

    /// Lets `draw` paint only inside `outline`.
    pub fn inside(&mut self, outline: &Path, draw: impl FnOnce(&mut Brush)) {
        let mask = match self.clip.cloned() {
            Some(mut mask) => {
                mask.intersect_path(outline, FillRule::Winding, true, self.transform);
                mask
            }
            None => {
                let mut mask = Mask::new(self.pixmap.width(), self.pixmap.height()).expect("a pixmap is not empty");
                mask.fill_path(outline, FillRule::Winding, true, self.transform);
                mask
            }
        };
        draw(&mut Brush { pixmap: self.pixmap, transform: self.transform, clip: Some(&mask), blend: self.blend });
    }

    pub fn fill(&mut self, path: &Path, colour: Rgb) {
        self.shade(path, colour.shader(1.0));
    }

    pub fn shade(&mut self, path: &Path, shader: Shader) {
        let paint = Paint { shader, blend_mode: self.blend, ..Paint::default() };
        self.pixmap.fill_path(path, &paint, FillRule::Winding, self.transform, self.clip);
    }

    pub fn stroke(&mut self, path: &Path, width: f32, colour: Rgb) {
        self.wash(path, width, colour, 1.0);
    }

    /// A stroke that lets some of the ground through.
    pub fn wash(&mut self, path: &Path, width: f32, colour: Rgb, opacity: f32) {
        let paint = Paint { shader: colour.shader(opacity), blend_mode: self.blend, ..Paint::default() };
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Miter, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint, &stroke, self.transform, self.clip);
    }
}

/// Straight lines through two or more points.
pub fn polyline(points: impl IntoIterator<Item = Point>, is_closed: bool) -> Path {
    let mut builder = PathBuilder::new();
    for [x, y] in points {
        if builder.is_empty() { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    if is_closed {
        builder.close();
    }
    builder.finish().expect("a line has two points")
}

pub fn rectangle([left, top]: Point, [right, bottom]: Point) -> Path {
    polyline([[left, top], [right, top], [right, bottom], [left, bottom]], true)
}

pub fn disc([x, y]: Point, radius: f32) -> Path {
    PathBuilder::from_circle(x, y, radius).expect("a radius is positive")
}

/// The point `length` away in a direction, given in radians.
pub fn step([x, y]: Point, angle: f32, length: f32) -> Point {
    [x + length * angle.cos(), y + length * angle.sin()]
}

/// An oval with random bulges.
pub fn blob(dice: &mut Dice, centre: Point, radii: Point, bulge: f32) -> Path {
    const CORNERS: u8 = 28;
    let (lobes, phase, turn) = (f32::from(dice.among(2..9_u8)), dice.around(3.2), dice.around(3.2));
    let corner = |index: u8| {
        let angle = f32::from(index) / f32::from(CORNERS) * std::f32::consts::TAU;
        let reach = 1.0 + bulge * (lobes * angle + phase).sin();
        let along = step(centre, turn, radii[0] * reach * angle.cos());
        step(along, turn + std::f32::consts::FRAC_PI_2, radii[1] * reach * angle.sin())
    };
    polyline((0..CORNERS).map(corner), true)
}

/// A line that bends by up to `bend` radians at each of its joints.
pub fn squiggle(dice: &mut Dice, from: Point, mut angle: f32, length: f32, bend: f32) -> Path {
    const JOINTS: usize = 6;
    let next = |at: &Point| {
        angle += dice.around(bend);
        Some(step(*at, angle, length / JOINTS as f32))
    };
    polyline(std::iter::successors(Some(from), next).take(JOINTS + 1), false)
}

/// A random point in a path's bounding box.
pub fn somewhere(dice: &mut Dice, path: &Path) -> Point {
    let bounds = path.bounds();
    [bounds.left() + dice.within(0.0..1.0) * bounds.width(), bounds.top() + dice.within(0.0..1.0) * bounds.height()]
}

/// Turned about the origin by some degrees, and then moved.
pub fn pose([x, y]: Point, degrees: f32) -> Transform {
    Transform::from_rotate(degrees).post_translate(x, y)
}

pub fn moved(transform: Transform, [x, y]: Point) -> Point {
    let mut point = tiny_skia::Point::from_xy(x, y);
    transform.map_point(&mut point);
    [point.x, point.y]
}
