//! Draws bodies by casting rays, with soft shadows and one bounce of light. Each pixel's truth comes with it.

use nalgebra::{Point2, Point3, Vector2, Vector3};
use tableref_vision::uggtect::{CHANNELS, Class, EDGE_CHANNELS, EDGE_RANGE, UP_CHANNELS};

use super::body::Body;
use super::view::View;
use crate::dice::Dice;
use crate::paint::colour::Rgb;

/// Pixels along a square in which each casts other rays to the lights. Their results are pooled.
const POOL: usize = 4;
/// Where a pixel on an edge is sampled.
const SUBPIXELS: [[f32; 2]; 4] = [[-0.125, -0.375], [0.375, -0.125], [0.125, 0.375], [-0.375, 0.125]];
/// Pixels. The deviation of an edge's ridge in the truth.
const RIDGE: f32 = 0.95;
/// Pixels. A slab's side that is thinner than this shows as one line.
const THINNEST_FACE: f32 = 3.5;

/// How things are lit. A level surface in the open gets a light of 1.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    /// Towards the lamp.
    pub lamp: Vector3<f32>,
    /// Its radius, in radians.
    pub softness: f32,
    /// Its share of the light, in red, green and blue.
    pub lamp_share: Vector3<f32>,
    /// The light that the table throws back up.
    pub bounce: Vector3<f32>,
    /// From 0 to 1: how much of the shadows is drawn, on the bodies and on the ground.
    pub shadows: [f32; 2],
    /// The number of tones that a comic has, or 0 for all.
    pub tones: f32,
}

impl Lighting {
    pub fn new(dice: &mut Dice, table: Rgb) -> Self {
        let (elevation, azimuth) = (dice.within(0.4..1.4), dice.around(3.2));
        let (share, warmth) = (dice.within(0.15..0.85), dice.around(0.12));
        Self {
            lamp: Vector3::new(azimuth.cos(), azimuth.sin(), elevation.tan()).normalize(),
            softness: dice.scale(0.02..0.5),
            lamp_share: Vector3::new(1.0 + warmth, 1.0, 1.0 - warmth) * share,
            bounce: linear(table),
            shadows: [1.0; 2],
            tones: 0.0,
        }
    }
}

/// Colours as a camera gives them in white light, and for each pixel what the network should say.
pub struct Rendering {
    pub size: [usize; 2],
    pub colours: Vec<Rgb>,
    pub truth: Vec<[u8; CHANNELS]>,
}

/// A point of a line that shows, and the unit vector across it.
pub struct LinePoint {
    pub pixel: Point2<f32>,
    pub body: usize,
    pub is_outer: bool,
    across: Vector2<f32>,
    /// False for a line that is drawn in ink, but is too near another for the fit.
    counts: bool,
}

#[derive(Clone, Copy)]
struct Hit {
    /// The body and its face. `None` for the ground.
    surface: Option<(u8, u8)>,
    point: Point3<f32>,
}

/// The share of the lamp that a point sees, and the light that it gets from all else.
type Illumination = (f32, Vector3<f32>);

pub struct Tracer<'a> {
    pub view: View,
    pub bodies: &'a [Body],
    pub lighting: Lighting,
    /// The ground's colour at a point of the table and a pixel.
    pub ground: &'a dyn Fn(Point3<f32>, Point2<f32>) -> Rgb,
}

fn linear(Rgb(colour): Rgb) -> Vector3<f32> {
    Vector3::from(colour).map(|level| level * level)
}

impl Tracer<'_> {
    fn nearest(&self, from: Point3<f32>, direction: Vector3<f32>, is_ideal: bool) -> Option<(usize, f32, u8)> {
        let crossings = self.bodies.iter().enumerate().filter_map(|(index, body)| {
            let crossing = body.crossing(from, direction)?;
            let is_there = is_ideal || !body.is_cut_away(from + direction * crossing.distance);
            is_there.then_some((index, crossing.distance, crossing.face))
        });
        crossings.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn hit(&self, pixel: Point2<f32>) -> Hit {
        let (eye, ray) = (self.view.eye, self.view.ray(pixel));
        match self.nearest(eye, ray, false) {
            Some((body, distance, face)) => Hit { surface: Some((body as u8, face)), point: eye + ray * distance },
            None => Hit { surface: None, point: eye + ray * (eye.z / (-ray.z).max(0.01)) },
        }
    }

    fn normal(&self, hit: &Hit) -> Vector3<f32> {
        hit.surface.map_or(Vector3::z(), |(body, face)| self.bodies[usize::from(body)].normal(hit.point, face))
    }

    /// One ray to the lamp and one to the room, each towards a point of the unit disc.
    fn illumination(&self, hit: &Hit, disc: Vector2<f32>) -> Illumination {
        let (normal, lighting) = (self.normal(hit), &self.lighting);
        let (from, shadows) = (hit.point + normal * 0.05, lighting.shadows[usize::from(hit.surface.is_none())]);
        let to_room = (normal * 1.01 + disc.push((disc.x * 37.0).sin())).normalize();
        let open = if to_room.z < 0.0 { lighting.bounce } else { Vector3::repeat(1.0) - lighting.lamp_share };
        if shadows == 0.0 {
            return (1.0, open);
        }
        let to_lamp = (lighting.lamp + disc.push(0.0) * lighting.softness).normalize();
        let is_shaded = self.bodies.iter().any(|body| body.crossing(from, to_lamp).is_some());
        let blocker = self.bodies.iter().find(|body| body.crossing(from, to_room).is_some());
        let room = blocker.map_or(open, |body| open.lerp(&(linear(body.finish.colour) * 0.4), shadows));
        (1.0 - shadows * f32::from(is_shaded), room)
    }

    fn shade(&self, hit: &Hit, pixel: Point2<f32>, (lamp, room): Illumination) -> (Vector3<f32>, Option<Class>) {
        let (normal, lighting) = (self.normal(hit), &self.lighting);
        let mut facing = normal.dot(&lighting.lamp).max(0.0) / lighting.lamp.z.max(0.6);
        let Some((body, face)) = hit.surface else {
            return (linear((self.ground)(hit.point, pixel)).component_mul(&(room + lighting.lamp_share * lamp)), None);
        };
        if lighting.tones > 0.0 {
            facing = (facing * lighting.tones).round() / lighting.tones;
        }
        let body = &self.bodies[usize::from(body)];
        let (colour, class) = body.surface(hit.point, face, self.view.eye);
        let halfway = ((self.view.eye - hit.point).normalize() + lighting.lamp).normalize();
        let shine = body.finish.gloss * (0.08 + lamp * normal.dot(&halfway).max(0.0).powi(24));
        (linear(colour).component_mul(&(room + lighting.lamp_share * lamp * facing)).add_scalar(shine), class)
    }

    pub fn render(&self) -> Rendering {
        let [width, height] = self.view.size;
        let pixel = |at: usize| Point2::new((at % width) as f32, (at / width) as f32);
        let discs: [Vector2<f32>; POOL * POOL] = std::array::from_fn(|index| {
            let (sin, cos) = (index as f32 * 2.399_963).sin_cos();
            Vector2::new(cos, sin) * ((index as f32 + 0.5) / (POOL * POOL) as f32).sqrt()
        });
        let hits: Vec<Hit> = (0..width * height).map(|at| self.hit(pixel(at))).collect();
        let disc = |at: usize| discs[at / width % POOL * POOL + at % width % POOL];
        let mut lit: Vec<Illumination> =
            hits.iter().enumerate().map(|(at, hit)| self.illumination(hit, disc(at))).collect();
        for step in [1, width] {
            let pooled = |at: usize| {
                let near = (0..POOL).map(|offset| (at + offset * step).wrapping_sub(step));
                let alike = near.filter(|&other| hits.get(other).is_some_and(|hit| hit.surface == hits[at].surface));
                let (lamp, room, count) = alike
                    .fold((0.0, Vector3::zeros(), 0.0), |sum, at| (sum.0 + lit[at].0, sum.1 + lit[at].1, sum.2 + 1.0));
                (lamp / count, room / count)
            };
            lit = (0..hits.len()).map(pooled).collect();
        }

        let mut rendering = Rendering { size: self.view.size, colours: Vec::new(), truth: Vec::new() };
        for (at, hit) in hits.iter().enumerate() {
            let beside = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
            let is_edge = beside.iter().any(|&other| hits.get(other).is_some_and(|other| other.surface != hit.surface));
            let (mut colour, mut truth) = (Vector3::zeros(), blank_truth());
            let samples = if is_edge { &SUBPIXELS[..] } else { &[[0.0; 2]] };
            for offset in samples {
                let pixel = pixel(at) + Vector2::from(*offset);
                let sample = if is_edge { self.hit(pixel) } else { *hit };
                let is_alike = |&other: &usize| hits.get(other).is_some_and(|other| other.surface == sample.surface);
                let (shaded, class) =
                    self.shade(&sample, pixel, lit[[at].into_iter().chain(beside).find(is_alike).unwrap_or(at)]);
                colour += shaded / samples.len() as f32;
                if let Some(class) = class {
                    truth[class as usize] += 255 / samples.len() as u8;
                    truth[UP_CHANNELS + 1] = signed(-1.0);
                }
            }
            rendering.colours.push(Rgb(colour.map(|light| light.max(0.0).sqrt()).into()));
            rendering.truth.push(truth);
        }
        rendering
    }

    /// Every half pixel of the parts' outlines and creases that shows.
    pub fn lines(&self) -> Vec<LinePoint> {
        let (eye, mut points) = (self.view.eye, Vec::new());
        for (index, body) in self.bodies.iter().enumerate() {
            let Some(solid) = &body.solid else { continue };
            let corner = |at: usize| body.centre + body.room_from_own * solid.vertices[at].coords.cast();
            let is_slab = body.finish.class == Some(Class::LightSlab);
            let thickness = 2.0 * solid.vertices[0].z.abs() as f32 * self.view.focal / (body.centre - eye).norm();
            for edge in &solid.edges {
                let [from, to] = edge.ends.map(corner);
                let [first, second] = edge
                    .faces
                    .map(|face| (body.room_from_own * solid.faces[face].normal.cast()).dot(&(eye - from)) > 0.0);
                let run = self.view.pixel(to) - self.view.pixel(from);
                let is_drawn = first != second || (first && !edge.smooth);
                let steps = if is_drawn { (2.0 * run.norm()).ceil().min(2000.0) as usize } else { 0 };
                for point in (0..steps).map(|step| from.lerp(&to, (step as f32 + 0.5) / steps as f32)) {
                    let (sight, distance) = ((point - eye).normalize(), (point - eye).norm());
                    let hides = |(other, body): (usize, &Body)| {
                        other != index && body.crossing(eye, sight).is_some_and(|at| at.distance < distance - 0.7)
                    };
                    if !self.bodies.iter().enumerate().any(hides) {
                        points.push(LinePoint {
                            pixel: self.view.pixel(point),
                            body: index,
                            is_outer: first != second,
                            across: Vector2::new(-run.y, run.x).normalize(),
                            counts: first != second || !is_slab || thickness > THINNEST_FACE,
                        });
                    }
                }
            }
        }
        points
    }
}

/// From -1 to 1, as a truth.
fn signed(value: f32) -> u8 {
    (127.5 + 127.5 * EDGE_RANGE * value).round() as u8
}

pub fn blank_truth() -> [u8; CHANNELS] {
    std::array::from_fn(|channel| if channel < Class::COUNT { 0 } else { signed(0.0) })
}

impl Rendering {
    /// For each pixel within `reach` of a line: its distance, and the nearest point.
    pub fn near_lines<'a>(
        &self,
        lines: impl Iterator<Item = &'a LinePoint>,
        reach: f32,
    ) -> Vec<Option<(f32, &'a LinePoint)>> {
        let ([width, height], mut nearest) = (self.size, vec![None; self.colours.len()]);
        for point in lines {
            let span = |at: f32, side: usize| (at - reach).ceil() as usize..((at + reach + 1.0) as usize).min(side);
            for (x, y) in span(point.pixel.y, height).flat_map(|y| span(point.pixel.x, width).map(move |x| (x, y))) {
                let distance = (Point2::new(x as f32, y as f32) - point.pixel).norm();
                if nearest[y * width + x].is_none_or(|(other, _)| distance < other) {
                    nearest[y * width + x] = Some((distance, point));
                }
            }
        }
        nearest
    }

    /// Adds the lines to the truth.
    pub fn mark_edges(&mut self, lines: &[LinePoint]) {
        let nearest = self.near_lines(lines.iter().filter(|point| point.counts), 2.5 * RIDGE);
        for (truth, (distance, point)) in
            self.truth.iter_mut().zip(nearest).filter_map(|(truth, near)| Some((truth, near?)))
        {
            let height = (-0.5 * (distance / RIDGE).powi(2)).exp();
            truth[EDGE_CHANNELS] = signed(height * (point.across.x.powi(2) - point.across.y.powi(2)));
            truth[EDGE_CHANNELS + 1] = signed(height * 2.0 * point.across.x * point.across.y);
        }
    }

    /// Lays a drawing of the same size over the picture. What it hides is gone from the truth, or is of `class`.
    pub fn overlay(&mut self, drawing: &tiny_skia::Pixmap, cover: &tiny_skia::Pixmap, class: Option<Class>) {
        for (at, (ink, cover)) in drawing.pixels().iter().zip(cover.pixels()).enumerate() {
            let (levels, through) = ([ink.red(), ink.green(), ink.blue()], 1.0 - f32::from(ink.alpha()) / 255.0);
            let under = self.colours[at].0;
            self.colours[at] =
                Rgb([0, 1, 2].map(|channel| under[channel] * through + f32::from(levels[channel]) / 255.0));
            if cover.alpha() > 127 {
                self.truth[at] = blank_truth();
                class.into_iter().for_each(|class| self.truth[at][class as usize] = 255);
            }
        }
    }

    /// The colour at a point between pixels, or `None` outside.
    pub fn between(&self, [x, y]: [f32; 2]) -> Option<Rgb> {
        let [width, height] = self.size;
        let is_inside = x > -0.5 && y > -0.5 && x < width as f32 - 0.5 && y < height as f32 - 0.5;
        let (left, top) = ((x as usize).min(width - 2), (y as usize).min(height - 2));
        let row = |y: usize| self.colours[y * width + left].mix(self.colours[y * width + left + 1], x - left as f32);
        is_inside.then(|| row(top).mix(row(top + 1), y - top as f32))
    }
}
