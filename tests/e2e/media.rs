//! Makes other kinds of photos and videos from the fixtures, with the `ffmpeg` program.

use std::process::Command;

use tempfile::TempDir;

use crate::program::fixture;

/// Frames a second.
const SLIDE_RATE: f64 = 10.0;

/// A folder that lasts as long as the test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// A video that shows each of these fixtures for so many seconds.
    #[track_caller]
    pub fn slide_show(&self, slides: &[(&str, f64)], name: &str) -> String {
        let frames = slides.iter().flat_map(|&(slide, seconds)| vec![slide; (seconds * SLIDE_RATE) as usize]);
        let jpegs: Vec<u8> = frames.flat_map(|slide| std::fs::read(fixture(slide)).unwrap()).collect();
        let options = format!("-vf setpts=N/{SLIDE_RATE}/TB -r {SLIDE_RATE} -c:v mpeg4 -q:v 2");
        self.convert(&self.write("slides.mjpeg", jpegs), &options, name)
    }

    /// Converts `input` with ffmpeg's output `options`, and gives the new file's path.
    #[track_caller]
    pub fn convert(&self, input: &str, options: &str, name: &str) -> String {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-nostdin", "-i", input]).args(options.split_whitespace()).arg(self.path(name));
        let output = ffmpeg.output().expect("the tests need ffmpeg, which scripts/test installs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.path(name)
    }
}
