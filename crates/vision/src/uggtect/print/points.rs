//! Reads what a card is worth: the one large digit on it, in whatever ink and plain typeface.

use nalgebra::DVector;
use opencv::core::{CV_8UC1, CV_32S, Mat, Point, Rect, Scalar, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::{Image, Result};

/// What the box's cards are worth. Other digits are compared too, so that none of them passes for one of these.
const POINTS: std::ops::RangeInclusive<u32> = 3..=5;
/// Shares of the card's longer side that a digit is tall, and its width for its height.
const HEIGHTS: std::ops::Range<f64> = 0.035..0.2;
const ASPECTS: std::ops::Range<f64> = 0.5..1.05;
/// Levels between the thresholds at which ink is told from its ground.
const THRESHOLD_STEP: usize = 14;
/// Pixels of a digit as it is compared.
const GLYPH: Size = Size::new(14, 18);
/// Thicknesses of the strokes of digits that are drawn 70 pixels tall, from light to extra bold.
const STROKES: [i32; 4] = [7, 12, 16, 20];
/// Correlation with a drawn digit, and by how much that must beat every other digit's.
const MIN_LIKENESS: f32 = 0.75;
const MIN_MARGIN: f32 = 0.05;
/// Thresholds at which a digit must be read. A blob in a drawing resembles one at a single threshold, if at all.
const MIN_READINGS: usize = 2;

/// From a straightened, upright card. `None` unless all that looks like a digit reads the same.
pub fn read_points(card: &Image) -> Result<Option<u32>> {
    let (digits, mut readings) = (drawn_digits()?, Vec::new());
    let grey: Vec<u8> =
        card.pixels().iter().map(|pixel| (pixel.map(u16::from).iter().sum::<u16>() / 3) as u8).collect();
    for threshold in (0..u8::MAX).step_by(THRESHOLD_STEP).skip(1) {
        for is_pale in [true, false] {
            let mask: Vec<u8> = grey.iter().map(|&level| u8::from((level > threshold) == is_pale)).collect();
            readings.extend(blobs(&mask, card.size())?.iter().filter_map(|blob| likest(blob, &digits)));
        }
    }
    let mut read = POINTS.filter(|digit| readings.iter().filter(|read| *read == digit).count() >= MIN_READINGS);
    Ok(read.next().filter(|_| read.next().is_none()))
}

fn likest(blob: &DVector<f32>, digits: &[Vec<DVector<f32>>]) -> Option<u32> {
    let likeness = |glyphs: &Vec<DVector<f32>>| glyphs.iter().map(|glyph| glyph.dot(blob)).fold(0.0, f32::max);
    let mut likenesses: Vec<_> = digits.iter().map(likeness).zip(0..).collect();
    likenesses.sort_by(|a, b| b.0.total_cmp(&a.0));
    (likenesses[0].0 >= MIN_LIKENESS.max(likenesses[1].0 + MIN_MARGIN)).then_some(likenesses[0].1)
}

/// Those that have a digit's size.
fn blobs(mask: &[u8], [width, height]: [usize; 2]) -> Result<Vec<DVector<f32>>> {
    let (mut labels, mut stats, mut centres) = (Mat::default(), Mat::default(), Mat::default());
    let mask = Mat::new_rows_cols_with_data(height as i32, width as i32, mask)?;
    let count = imgproc::connected_components_with_stats(&mask, &mut labels, &mut stats, &mut centres, 4, CV_32S)?;
    let mut blobs = Vec::new();
    for label in 1..count {
        let &[x, y, wide, tall, ..] = stats.at_row::<i32>(label)? else { continue };
        let is_tall_enough = HEIGHTS.contains(&(f64::from(tall) / width.max(height) as f64));
        if is_tall_enough && ASPECTS.contains(&(f64::from(wide) / f64::from(tall))) {
            let mut own = Mat::default();
            let part = labels.roi(Rect::new(x, y, wide, tall))?;
            opencv::core::compare(&part, &Scalar::all(label.into()), &mut own, opencv::core::CMP_EQ)?;
            blobs.push(glyph(&own)?);
        }
    }
    Ok(blobs)
}

/// For each digit, its glyphs.
fn drawn_digits() -> Result<Vec<Vec<DVector<f32>>>> {
    let drawn = |digit: u32, font: i32, stroke: i32| {
        let mut sheet = Mat::new_rows_cols_with_default(140, 140, CV_8UC1, Scalar::default())?;
        let (text, white) = (digit.to_string(), Scalar::all(255.0));
        imgproc::put_text(&mut sheet, &text, Point::new(30, 105), font, 3.3, white, stroke, imgproc::LINE_8, false)?;
        glyph(&sheet.roi(imgproc::bounding_rect(&sheet)?)?.try_clone()?)
    };
    let fonts = [imgproc::FONT_HERSHEY_SIMPLEX, imgproc::FONT_HERSHEY_COMPLEX];
    let glyphs = |digit| fonts.iter().flat_map(|&font| STROKES.map(|stroke| drawn(digit, font, stroke))).collect();
    (0..10).map(glyphs).collect()
}

/// Scaled so that the dot product of two is their correlation.
fn glyph(mask: &Mat) -> Result<DVector<f32>> {
    let mut small = Mat::default();
    imgproc::resize(mask, &mut small, GLYPH, 0.0, 0.0, imgproc::INTER_AREA)?;
    let levels = DVector::from_iterator(GLYPH.area() as usize, small.data_bytes()?.iter().map(|&it| f32::from(it)));
    let centred = levels.add_scalar(-levels.mean());
    Ok(centred.try_normalize(1.0).unwrap_or(centred))
}
