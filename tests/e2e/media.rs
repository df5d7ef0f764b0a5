//! Makes other kinds of photos and videos from the fixtures, with the `ffmpeg` program.

use std::process::Command;

use tempfile::TempDir;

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
