//! Ways to fill a surface: mottled, speckled, striped or shaded.

use std::sync::LazyLock;

use tiny_skia::{FilterQuality, GradientStop, LinearGradient, Path, PathBuilder, Pattern, Pixmap, SpreadMode};

use super::colour::Rgb;
use super::{Brush, Point, blob, pose, somewhere, squiggle, step};
use crate::dice::Dice;

/// Pixels along the noise, which repeats.
pub const NOISE_SIDE: usize = 128;

/// Clouds from -1 to 1, with detail at every size.
pub static NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let (mut dice, mut sums) = (Dice::new(0, 0), vec![0.0; NOISE_SIDE * NOISE_SIDE]);
    for (period, strength) in [(16, 0.55), (8, 0.38), (4, 0.28), (2, 0.2), (1, 0.1)] {
        let knots = NOISE_SIDE / period;
        let heights: Vec<f32> = (0..knots * knots).map(|_| dice.around(strength)).collect();
        for (at, sum) in sums.iter_mut().enumerate() {
            let point = [at % NOISE_SIDE, at / NOISE_SIDE].map(|place| place as f32 / period as f32);
            *sum += between(&heights, knots, point);
        }
    }
    sums
});

/// The value between the knots of a square that repeats. Its `side` is a power of two.
#[inline]
pub fn between(knots: &[f32], side: usize, point: Point) -> f32 {
    /// Makes every coordinate positive.
    const FAR: f32 = 16384.0;
    let [(x, right), (y, down)] = point.map(|at| ((at + FAR) as usize, at + FAR - (at + FAR) as usize as f32));
    let knot = |x: usize, y: usize| knots[(y & (side - 1)) * side + (x & (side - 1))];
    let row = |y: usize| knot(x, y) + (knot(x + 1, y) - knot(x, y)) * right;
    row(y) + (row(y + 1) - row(y)) * down
}

static CLOUDS: LazyLock<Pixmap> = LazyLock::new(|| {
    let mut clouds = Pixmap::new(NOISE_SIDE as u32, NOISE_SIDE as u32).expect("the noise is not empty");
    for (pixel, noise) in clouds.data_mut().chunks_exact_mut(4).zip(NOISE.iter()) {
        let opacity = (noise.abs() * if *noise > 0.0 { 110.0 } else { 255.0 }) as u8;
        pixel.fill(if *noise > 0.0 { opacity } else { 0 });
        pixel[3] = opacity;
    }
    clouds
});

/// Lighter and darker clouds, with a `strength` of up to 1.
pub fn mottle(brush: &mut Brush, dice: &mut Dice, outline: &Path, strength: f32) {
    let size = dice.scale(0.03..0.16);
    let placed = pose([dice.around(99.0), dice.around(99.0)], dice.around(180.0)).pre_scale(size, size);
    brush.shade(outline, Pattern::new(CLOUDS.as_ref(), SpreadMode::Repeat, FilterQuality::Nearest, strength, placed));
}

/// Fades from one colour to another.
pub fn fade(brush: &mut Brush, outline: &Path, ends: [Point; 2], colours: [Rgb; 2]) {
    let stops = [0, 1].map(|end| GradientStop::new(end as f32, colours[end].with_opacity(1.0))).into();
    let [from, to] = ends.map(|[x, y]| tiny_skia::Point::from_xy(x, y));
    let shader = LinearGradient::new(from, to, stops, SpreadMode::Pad, tiny_skia::Transform::identity());
    brush.shade(outline, shader.unwrap_or(colours[0].shader(1.0)));
}

/// Spots of about one `radius` over a path's bounding box.
pub fn spots(brush: &mut Brush, dice: &mut Dice, outline: &Path, radius: f32, colour: Rgb) {
    const MAX_SPOTS: f32 = 60.0;
    let area = outline.bounds().width() * outline.bounds().height();
    for _ in 0..(area / radius.powi(2) * dice.within(0.03..0.12)).min(MAX_SPOTS) as usize {
        let (at, radii) = (somewhere(dice, outline), [0; 2].map(|_| radius * dice.within(0.6..1.3)));
        brush.fill(&blob(dice, at, radii, 0.12), colour);
    }
}

/// A cloud of tiny dots.
pub fn spray(brush: &mut Brush, dice: &mut Dice, centre: Point, colour: Rgb) {
    let (reach, size, mut dots) = (dice.within(0.5..1.8), dice.within(0.03..0.08), PathBuilder::new());
    for _ in 0..dice.among(40..200) {
        let [x, y] = step(centre, dice.around(3.2), reach * dice.within(0.0..1.0));
        dots.push_path(&super::rectangle([x, y], [x + size, y + size * dice.within(0.7..1.8)]));
    }
    brush.fill(&dots.finish().expect("there are dots"), colour);
}

/// Stripes of about one `width` over a path's bounding box. Some are straight and square to it, like seams.
pub fn stripes(brush: &mut Brush, dice: &mut Dice, outline: &Path, width: f32, colour: Rgb) {
    let bounds = outline.bounds();
    let (reach, centre) = (bounds.width().hypot(bounds.height()) / 2.0, [bounds.left(), bounds.top()]);
    let centre = [centre[0] + bounds.width() / 2.0, centre[1] + bounds.height() / 2.0];
    let angle = if dice.chance(0.3) { dice.pick(&[0.0, std::f32::consts::FRAC_PI_2]) } else { dice.around(3.2) };
    let (bend, pitch) = (dice.within(0.0..0.35), width * dice.within(1.8..3.2));
    for stripe in 0..(2.0 * reach / pitch) as usize {
        let middle = step(centre, angle + std::f32::consts::FRAC_PI_2, stripe as f32 * pitch - reach);
        let line = squiggle(dice, step(middle, angle, -reach), angle, 2.0 * reach, bend);
        brush.stroke(&line, width * dice.within(0.6..1.3), colour);
    }
}
