//! Clocks and gauges, and the table that their readings go into.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::program::command;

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

/// Only a run that ends well counts: for a verdict that means "valid", and for a replay that a game was found.
fn succeed(command: &mut Command) {
    let output = command.stdin(Stdio::null()).output().expect("the program starts");
    assert!(output.status.success(), "{command:?} gave {output:?}");
}

pub fn ffmpeg_seconds(input: &[&str]) -> f64 {
    seconds(3, || succeed(Command::new("ffmpeg").args(input).args(["-f", "null", "-"])))
}

/// Without the start-up, which is nearly all the loading of OpenCV's libraries.
pub fn program_seconds(runs: usize, arguments: &[&str]) -> f64 {
    seconds(runs, || succeed(command().args(arguments))) - start_up_seconds()
}

pub fn start_up_seconds() -> f64 {
    seconds(5, || succeed(command().arg("--version")))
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
    let mut child = command().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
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
