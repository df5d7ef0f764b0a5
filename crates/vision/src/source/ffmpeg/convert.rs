//! From a decoder's frame to an upright picture with square pixels.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::software::scaling;
use ffmpeg_next::{color, ffi, frame};
use opencv::core::{CV_8UC3, Mat, Rect};
use opencv::prelude::*;

use crate::source::orientation::Orientation;
use crate::{Image, Result};

/// Share by which two aspects may differ and be the same. Encoders round sizes to 16 pixels: 1080 becomes 1088.
const MAX_ASPECT_ROUNDING: f64 = 0.02;

/// A frame in the codec's own pixel format, with how it is meant to be shown.
pub struct DecodedFrame {
    pub pixels: frame::Video,
    /// A pixel's width over its height.
    pub pixel_aspect: f64,
    pub orientation: Orientation,
}

impl DecodedFrame {
    /// Width and height as a player shows it.
    pub fn display_size(&self) -> [usize; 2] {
        let width = (f64::from(self.pixels.width()) * self.pixel_aspect).round().max(1.0);
        self.orientation.turn_size([width as usize, self.pixels.height() as usize])
    }

    /// The largest size within `bounds` that has this frame's aspect.
    pub fn size_within(&self, bounds: [usize; 2]) -> [usize; 2] {
        let size = self.display_size();
        let [x_scale, y_scale] = [0, 1].map(|axis| bounds[axis] as f64 / size[axis] as f64);
        if (x_scale / y_scale - 1.0).abs() <= MAX_ASPECT_ROUNDING {
            return bounds;
        }
        size.map(|side| ((side as f64 * x_scale.min(y_scale)).round() as usize).max(1))
    }
}

/// FFmpeg's scaler, set up again whenever the frames change.
#[derive(Default)]
pub struct Scaler(Option<(scaling::Context, color::Space, color::Range)>);

// SAFETY: the context is owned, and tied to no thread.
unsafe impl Send for Scaler {}

impl Scaler {
    /// Converts to the format and size that `output` has.
    pub fn run(&mut self, input: &frame::Video, output: &mut frame::Video) -> Result<()> {
        let definition = |frame: &frame::Video| scaling::context::Definition {
            format: frame.format(),
            width: frame.width(),
            height: frame.height(),
        };
        let (from, to) = (definition(input), definition(output));
        let (space, range) = (input.color_space(), input.color_range());
        let current = self.0.take().filter(|(context, its_space, its_range)| {
            (*context.input(), *context.output(), *its_space, *its_range) == (from, to, space, range)
        });
        let mut context = match current {
            Some((context, ..)) => context,
            None => {
                let flags = scaling::Flags::BICUBIC;
                let mut context =
                    scaling::Context::get(from.format, from.width, from.height, to.format, to.width, to.height, flags)?;
                set_colours(&mut context, space, range);
                context
            }
        };
        context.run(input, output)?;
        self.0 = Some((context, space, range));
        Ok(())
    }
}

/// Left alone, the scaler takes a phone's BT.709 or BT.2020 for BT.601, which shifts every hue.
fn set_colours(context: &mut scaling::Context, space: color::Space, range: color::Range) {
    /// One, in the scaler's fixed point.
    const UNCHANGED: i32 = 1 << 16;
    if space == color::Space::Unspecified && range == color::Range::Unspecified {
        return;
    }
    let is_full_range = i32::from(range == color::Range::JPEG);
    // SAFETY: the context is alive, and the table is static whatever number is asked for.
    unsafe {
        let table = ffi::sws_getCoefficients(ffi::AVColorSpace::from(space) as i32);
        ffi::sws_setColorspaceDetails(context.as_mut_ptr(), table, is_full_range, table, 1, 0, UNCHANGED, UNCHANGED);
    }
}

/// Keeps its memory from frame to frame.
#[derive(Default)]
pub struct Converter {
    scaler: Scaler,
    /// The scaler needs padded rows, which an [`Image`] lacks.
    padded: Option<frame::Video>,
}

impl Converter {
    /// Gives `image` this `size`. A frame of another aspect gets black bars, since stretching would bend the boards.
    pub fn convert(&mut self, frame: &DecodedFrame, size: [usize; 2], image: &mut Image) -> Result<()> {
        let inner = frame.size_within(size);
        if inner == size {
            return self.convert_to_fill(frame, size, image);
        }
        let mut picture = Image::default();
        self.convert_to_fill(frame, inner, &mut picture)?;
        image.reshape(size);
        image.pixels_mut().fill([0; 3]);
        let [left, top] = [0, 1].map(|axis| ((size[axis] - inner[axis]) / 2) as i32);
        let place = Rect::new(left, top, inner[0] as i32, inner[1] as i32);
        Ok(picture.mat()?.copy_to(&mut image.mat_mut()?.roi_mut(place)?)?)
    }

    fn convert_to_fill(&mut self, frame: &DecodedFrame, size: [usize; 2], image: &mut Image) -> Result<()> {
        let [width, height] = frame.orientation.turn_size(size).map(|side| side as u32);
        self.padded.take_if(|padded| (padded.width(), padded.height()) != (width, height));
        let padded = self.padded.get_or_insert_with(|| frame::Video::new(Pixel::BGR24, width, height));
        self.scaler.run(&frame.pixels, padded)?;
        let stride = padded.stride(0);
        let bytes = padded.data_mut(0).as_mut_ptr().cast();
        // SAFETY: the frame has this many rows of `stride` bytes, and outlives the matrix.
        let stored =
            unsafe { Mat::new_rows_cols_with_data_unsafe(height as i32, width as i32, CV_8UC3, bytes, stride) }?;
        frame.orientation.apply(&stored, image)
    }
}
