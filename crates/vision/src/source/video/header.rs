//! What a video file states about itself.

use ffmpeg_next::{codec, ffi, media};

use crate::source::ffmpeg::Decoder;

/// Frames a second, for a file that states no believable rate.
const USUAL_RATE: f64 = 30.0;
/// Above this a stated rate is a container's clock, as in a WebM that a browser recorded.
const MAX_RATE: f64 = 480.0;
/// From this rate on, what is left after skipping is still ten frames a second or so.
const MIN_RATE_FOR_SKIPPING: f64 = 23.0;

/// Times are seconds on the file's own clock.
pub struct Header {
    /// Where a player starts: at the first picture or sound.
    pub start: f64,
    pub end: Option<f64>,
    /// Frames a second.
    pub rate: f64,
    /// Frames a second at the table, which Android notes in a time-lapse.
    pub capture_rate: Option<f64>,
    /// Whether frames may be left undecoded, and those that remain still be dense and rightly timed.
    pub allows_skipping: bool,
    /// False where the clock may start anew within the file, as in MPEG-TS.
    pub has_one_clock: bool,
}

impl Header {
    pub fn read(decoder: &Decoder) -> Self {
        let (input, video) = (decoder.input(), decoder.stream());
        let stated = |ticks: i64| (ticks != ffi::AV_NOPTS_VALUE).then_some(ticks as f64);
        let start = (input.streams())
            .filter(|stream| stream.index() == video.index() || stream.parameters().medium() == media::Type::Audio)
            .filter_map(|stream| Some(stated(stream.start_time())? * f64::from(stream.time_base())))
            .reduce(f64::min);
        // SAFETY: the input is open, and so has a format.
        let (estimation, format_flags) =
            unsafe { ((*input.as_ptr()).duration_estimation_method, (*input.format().as_ptr()).flags) };
        let has_one_clock = format_flags & ffi::AVFMT_TS_DISCONT == 0;
        let is_guessed = estimation == ffi::AVDurationEstimationMethod::AVFMT_DURATION_FROM_BITRATE;
        let duration = stated(input.duration()).filter(|&ticks| ticks > 0.0 && !is_guessed);
        let duration = duration.map(|ticks| ticks / f64::from(ffi::AV_TIME_BASE));
        // Some containers count their length from the start, and some from zero. Only the first can end before it starts.
        let end = duration.map(|duration| match start {
            Some(start) if !has_one_clock || duration <= start => start + duration,
            _ => duration,
        });
        let rates = [video.avg_frame_rate(), video.rate()].map(f64::from);
        let rate = rates.into_iter().find(|&rate| rate > 0.0 && rate <= MAX_RATE).unwrap_or(USUAL_RATE);
        let is_h264 = video.parameters().id() == codec::Id::H264;
        Self {
            start: start.unwrap_or(0.0),
            end,
            rate,
            capture_rate: input.metadata().get("com.android.capture.fps").and_then(|rate| rate.parse().ok()),
            allows_skipping: is_h264
                && rate >= MIN_RATE_FOR_SKIPPING
                && format_flags & ffi::AVFMT_NOTIMESTAMPS == 0
                && stated(video.start_time()).is_some(),
            has_one_clock,
        }
    }
}
