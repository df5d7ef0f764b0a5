//! Decodes the moving picture of a file or a stream, and goes on past whatever FFmpeg calls damaged.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::ptr::null_mut;

use ffmpeg_next::codec::packet::side_data;
use ffmpeg_next::codec::{self, decoder};
use ffmpeg_next::format::context::Input;
use ffmpeg_next::format::stream::{Disposition, Stream};
use ffmpeg_next::{Dictionary, Discard, Error, Packet, error, ffi, frame, media};

use super::DecodedFrame;
use crate::source::orientation::Orientation;

/// Packets that are read to tell a moving picture from a cover: some seconds' worth, with sound.
const PROBED_PACKETS: usize = 300;
/// After so many failed reads in a row, the rest counts as lost.
const MAX_FAILED_READS: usize = 1000;
/// Real pixels are at most about twice as wide as high. A header that says more is wrong.
const PIXEL_ASPECTS: RangeInclusive<f64> = 0.25..=4.0;

/// The one video stream of an input that moves.
pub struct Decoder {
    input: Input,
    stream: usize,
    codec: decoder::Video,
    orientation: Orientation,
    /// Read while choosing the stream, and not yet decoded.
    probed: VecDeque<Packet>,
    is_draining: bool,
    met_damage: bool,
    last_read_failed: bool,
    read_until: Option<f64>,
}

impl Decoder {
    /// A frame of 8K video has 33 million.
    pub const MAX_PIXELS: usize = 36_000_000;

    /// With `is_live`, no frame is held back to keep several threads busy.
    pub fn new(mut input: Input, is_live: bool) -> Result<Self, Error> {
        let mut probed = VecDeque::new();
        let index = moving_stream(&mut input, &mut probed).ok_or(Error::StreamNotFound)?;
        let stream = input.stream(index).ok_or(Error::StreamNotFound)?;
        let mut context = codec::Context::from_parameters(stream.parameters())?.decoder();
        context.set_packet_time_base(stream.time_base());
        let mut options = Dictionary::new();
        options.set("threads", "auto");
        options.set("thread_type", if is_live { "slice" } else { "frame+slice" });
        options.set("max_pixels", &Self::MAX_PIXELS.to_string());
        let kind = decoder::find(context.id()).ok_or(Error::DecoderNotFound)?;
        let codec = context.open_as_with(kind, options)?.video()?;
        let orientation = orientation(&stream);
        Ok(Self {
            input,
            stream: index,
            codec,
            orientation,
            probed,
            is_draining: false,
            met_damage: false,
            last_read_failed: false,
            read_until: None,
        })
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn stream(&self) -> Stream<'_> {
        self.input.stream(self.stream).expect("streams are never taken away")
    }

    /// Leaves out the frames that no other frame is built on.
    pub fn skip_unreferenced_frames(&mut self) {
        // SAFETY: the context is open, and FFmpeg lets this field change between packets.
        unsafe { (*self.codec.as_mut_ptr()).skip_frame = Discard::NonReference.into() };
    }

    /// The next frame in order of showing, or `None` at the end.
    pub fn next_frame(&mut self) -> Option<DecodedFrame> {
        let mut pixels = frame::Video::empty();
        let mut failures = 0;
        loop {
            match self.codec.receive_frame(&mut pixels) {
                Ok(()) => break,
                Err(Error::Eof) => return None,
                Err(Error::Other { errno: error::EAGAIN }) if self.is_draining => return None,
                Err(Error::Other { errno: error::EAGAIN }) => {
                    failures = 0;
                    self.feed();
                }
                Err(_) if failures == MAX_FAILED_READS => return None,
                Err(_) => {
                    failures += 1;
                    self.met_damage = true;
                }
            }
        }
        self.met_damage |= pixels.is_corrupt() || pixels.has_decode_errors();
        // SAFETY: both are alive, and are only read.
        let aspect = unsafe {
            ffi::av_guess_sample_aspect_ratio(null_mut(), self.stream().as_ptr().cast_mut(), pixels.as_mut_ptr())
        };
        let aspect = f64::from(aspect.num) / f64::from(aspect.den);
        let pixel_aspect = if PIXEL_ASPECTS.contains(&aspect) { aspect } else { 1.0 };
        Some(DecodedFrame { pixels, pixel_aspect, orientation: self.orientation })
    }

    /// The frame's time in seconds, on the input's own clock.
    pub fn timestamp(&self, frame: &DecodedFrame) -> Option<f64> {
        Some(frame.pixels.timestamp()? as f64 * f64::from(self.stream().time_base()))
    }

    /// Whether anything was damaged since this was last asked.
    pub fn take_damage(&mut self) -> bool {
        std::mem::take(&mut self.met_damage)
    }

    /// Whether the last thing read was no whole packet.
    pub fn last_read_failed(&self) -> bool {
        self.last_read_failed
    }

    /// The time up to which anything, picture or sound, has been read.
    pub fn read_until(&self) -> Option<f64> {
        self.read_until
    }

    /// Goes to the last key frame at or before `timestamp`, as far as the container knows it. False if it cannot.
    pub fn seek(&mut self, timestamp: f64) -> bool {
        let ticks = (timestamp / f64::from(self.stream().time_base())) as i64;
        // SAFETY: the input is open. The wrapper's own `seek` cannot name a stream, and might take the cover.
        let status = unsafe {
            ffi::av_seek_frame(self.input.as_mut_ptr(), self.stream as i32, ticks, ffi::AVSEEK_FLAG_BACKWARD)
        };
        self.codec.flush();
        self.probed.clear();
        self.is_draining = false;
        status >= 0
    }

    fn feed(&mut self) {
        let sent = match self.next_packet() {
            Some(packet) => self.codec.send_packet(&packet),
            None => {
                self.is_draining = true;
                self.codec.send_eof()
            }
        };
        self.met_damage |= sent.is_err();
    }

    fn next_packet(&mut self) -> Option<Packet> {
        loop {
            let packet = self.probed.pop_front().or_else(|| self.read())?;
            let time_base = self.input.stream(packet.stream()).map(|stream| f64::from(stream.time_base()));
            if let (Some(start), Some(time_base)) = (packet.pts().or(packet.dts()), time_base) {
                let end = start.saturating_add(packet.duration()) as f64 * time_base;
                self.read_until = Some(self.read_until.map_or(end, |until| until.max(end)));
            }
            // An empty packet would tell the codec that the video is over.
            if packet.stream() == self.stream && packet.size() > 0 {
                return Some(packet);
            }
        }
    }

    fn read(&mut self) -> Option<Packet> {
        for _ in 0..MAX_FAILED_READS {
            let mut packet = Packet::empty();
            match packet.read(&mut self.input) {
                Ok(()) => {
                    self.last_read_failed = packet.is_corrupt();
                    return Some(packet);
                }
                Err(Error::Eof | Error::Exit) => break,
                Err(_) => {
                    self.met_damage = true;
                    self.last_read_failed = true;
                }
            }
        }
        None
    }
}

/// Of several video streams, the largest that has more than one frame. A cover is not always marked as one.
fn moving_stream(input: &mut Input, probed: &mut VecDeque<Packet>) -> Option<usize> {
    let is_video = |stream: &Stream| {
        stream.parameters().medium() == media::Type::Video && !stream.disposition().contains(Disposition::ATTACHED_PIC)
    };
    // SAFETY: the parameters belong to a stream that is alive.
    let pixels = |stream: &Stream| unsafe {
        let parameters = &*stream.parameters().as_ptr();
        i64::from(parameters.width) * i64::from(parameters.height)
    };
    let videos: Vec<_> = input.streams().filter(is_video).map(|stream| (stream.index(), pixels(&stream))).collect();
    if videos.len() > 1 {
        probed.extend(input.packets().take(PROBED_PACKETS).map(|(_, packet)| packet));
    }
    // One with no packet yet starts later, which a cover never does.
    let is_moving = |index: usize| probed.iter().filter(|packet| packet.stream() == index).count() != 1;
    videos.into_iter().rev().max_by_key(|&(index, pixels)| (is_moving(index), pixels)).map(|(index, _)| index)
}

fn orientation(stream: &Stream) -> Orientation {
    let matrix = stream.side_data().find(|data| data.kind() == side_data::Type::DisplayMatrix);
    match matrix.as_ref().map(|matrix| matrix.data().as_chunks().0) {
        Some(&[a, b, _, c, d, ..]) => Orientation::from_matrix([a, b, c, d].map(i32::from_ne_bytes)),
        _ => Orientation::default(),
    }
}
