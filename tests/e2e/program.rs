//! Runs the built program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What one run printed and returned.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The program, set to run in the project's root, so that `fixtures/...` names a fixture.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tableref"));
    command.current_dir(root());
    command
}

/// Runs the program to its end.
#[track_caller]
pub fn tableref(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    let output = command().args(arguments).output().expect("the program starts");
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
    Run { status, stdout, stderr }
}

/// The full path of a file or folder under `fixtures/`, which must exist.
#[track_caller]
pub fn fixture(name: &str) -> String {
    let path = root().join("fixtures").join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path.display().to_string()
}
