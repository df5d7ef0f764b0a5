//! Clocks and gauges, and the table that their readings go into.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::program::tableref;

#[derive(Default)]
pub struct Table {
    pub has_miss: bool,
}

impl Table {
    pub fn row(&mut self, work: &str, value: f64, most: f64, unit: &str, detail: &str) {
        let is_met = value <= most;
        self.has_miss |= !is_met;
        let mark = if is_met { "met" } else { "MISSED" };
        println!("  {work:<44}{value:>8.2} {unit:<14} at most {most:<5} {mark:<7}{detail}");
    }
}

/// The median of the seconds that `runs` runs take.
pub fn seconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        work();
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

pub fn ffmpeg_seconds(input: &[&str]) -> f64 {
    seconds(3, || {
        let output =
            Command::new("ffmpeg").args(input).args(["-f", "null", "-"]).output().expect("ffmpeg is installed");
        assert!(output.status.success(), "{output:?}");
    })
}

/// The time without the start-up, and the answer, which shows that the work was really done.
pub fn program_seconds(runs: usize, arguments: &[&str]) -> (f64, Value) {
    let mut answer = Value::Null;
    let whole = seconds(runs, || answer = tableref(arguments.iter().chain(&["--json"])).json());
    (whole - start_up_seconds(), answer)
}

/// Nearly all of it is the loading of OpenCV's libraries.
pub fn start_up_seconds() -> f64 {
    seconds(5, || assert_eq!(tableref(["--version"]).status, 0))
}

pub fn count_calls(game: &Value) -> usize {
    game["calls"].as_array().map_or(0, Vec::len)
}

/// The most memory that a running process has held.
#[cfg(target_os = "linux")]
pub fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim_end_matches("kB");
    Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

#[cfg(target_os = "linux")]
pub fn program_megabytes(arguments: &[&str]) -> f64 {
    use std::process::Stdio;

    let mut child =
        crate::program::command().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = f64::NAN;
    while let Some(megabytes) = peak_megabytes(child.id()) {
        peak = megabytes;
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success(), "{arguments:?}");
    peak
}

/// "The same" memory leaves a tenth for the allocator's moods.
#[cfg(target_os = "linux")]
pub fn memory_rows(table: &mut Table, work: &str, [short, long]: [f64; 2]) {
    table.row(&format!("memory, {work}"), short.max(long), 400.0, "MB", "");
    table.row("  for ten times as long", long / short, 1.1, "x", &format!("{short:.0} and {long:.0} MB"));
}
