//! Pixel work that the readers share: sampling, and comparing colours.

use nalgebra::Point2;

use crate::Image;
use crate::numbers::quantile;

/// Blue, green and red.
pub(super) type Colour = [u8; 3];

/// The largest difference in any channel.
#[inline]
pub(super) fn difference(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The weakest channel: high only where a colour is both light and faint.
#[inline]
pub(super) fn paleness(colour: Colour) -> u8 {
    colour[0].min(colour[1]).min(colour[2])
}

pub(super) fn median_colour(colours: &[Colour]) -> Colour {
    [0, 1, 2].map(|channel| quantile(colours.iter().map(|colour| colour[channel]), 0.5))
}

/// Whether `point` lies among the picture's pixels.
pub(super) fn is_inside(image: &Image, point: Point2<f64>) -> bool {
    (0.0..image.width() as f64 - 1.0).contains(&point.x) && (0.0..image.height() as f64 - 1.0).contains(&point.y)
}

/// The colour between pixels, or `None` outside the picture.
pub(super) fn colour_at(image: &Image, point: Point2<f64>) -> Option<Colour> {
    is_inside(image, point).then(|| {
        let (x, y, width) = (point.x as usize, point.y as usize, image.width());
        let (right, down) = (point.x - x as f64, point.y - y as f64);
        let pixels = &image.pixels()[y * width + x..];
        [0, 1, 2].map(|channel| {
            let row =
                |at: usize| f64::from(pixels[at][channel]) * (1.0 - right) + f64::from(pixels[at + 1][channel]) * right;
            (row(0) * (1.0 - down) + row(width) * down + 0.5) as u8
        })
    })
}

/// The region that is all of a picture.
pub(in crate::ubongo) fn whole(image: &Image) -> [Point2<f64>; 2] {
    [Point2::origin(), image.size().map(|side| side as f64).into()]
}

/// Positive if the outline runs clockwise in the picture.
pub(super) fn enclosed_area(outline: &[Point2<f64>]) -> f64 {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| a.coords.perp(&b.coords)).sum::<f64>() / 2.0
}

/// Whether a closed outline goes around `point`.
pub(super) fn encloses(outline: &[Point2<f64>], point: Point2<f64>) -> bool {
    let crosses = |(a, b): &(&Point2<f64>, &Point2<f64>)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    outline.iter().zip(outline.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

/// Up to `most` colours that each have `least_share` of the weight of the samples, the commonest first.
pub(super) fn common_colours(mut samples: Vec<(Colour, f32)>, most: usize, least_share: f32) -> Vec<Colour> {
    /// Levels within which two samples count as one colour.
    const RADIUS: u8 = 22;

    /// Samples that are tried as the next colour.
    const TRIES: usize = 48;
    let total: f32 = samples.iter().map(|sample| sample.1).sum();
    let mut colours = Vec::new();
    while colours.len() < most {
        let near = |colour: Colour| samples.iter().filter(move |sample| difference(sample.0, colour) <= RADIUS);
        let tries = samples.iter().step_by(samples.len() / TRIES + 1);
        let weighed = tries.map(|&(colour, _)| (colour, near(colour).map(|sample| sample.1).sum::<f32>()));
        let Some((seed, _)) = weighed.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 >= least_share * total)
        else {
            break;
        };
        let colour = median_colour(&near(seed).map(|sample| sample.0).collect::<Vec<_>>());
        samples.retain(|sample| difference(sample.0, colour) > RADIUS);
        colours.push(colour);
    }
    colours
}
