//! Reported calls as regression cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tableref_referee::Verdict;

use crate::GAMES;
use crate::case::Case;
use crate::report::{Report, Status};

/// Judges zips, or folders of them, again, and compares each verdict with the players' answer.
pub fn recheck(paths: &[PathBuf]) -> Result<Report> {
    let (mut lines, mut reports, [mut wrong, mut unsure]) = (Vec::new(), Vec::new(), [0; 2]);
    for file in paths.iter().map(|path| zips_at(path)).collect::<Result<Vec<_>>>()?.concat() {
        let (answer, verdict) = retry(&file).with_context(|| file.display().to_string())?;
        unsure += usize::from(verdict == Verdict::Unsure);
        wrong += usize::from(![answer, Verdict::Unsure].contains(&verdict));
        lines.push(format!("{}: {}, and the players say {}", file.display(), verdict.word(), answer.word()));
        reports.push(json!({ "file": file.to_string_lossy(), "verdict": verdict, "answer": answer }));
    }
    lines.push(format!("{} right, {unsure} unsure, {wrong} wrong.", reports.len() - wrong - unsure));
    let status = match (wrong, unsure) {
        (0, 0) => Status::Done,
        (0, _) => Status::Unsure,
        _ => Status::Invalid,
    };
    Report::new(status, lines.join("\n"), &json!({ "reports": reports }))
}

fn zips_at(path: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = path.read_dir() else { return Ok(vec![path.into()]) };
    let is_zip = |file: &PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    let mut zips: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_zip).collect();
    ensure!(!zips.is_empty(), "{}: this folder has no zip. Save one with Report, beside a call", path.display());
    zips.sort();
    Ok(zips)
}

/// The players' answer, and the referee's.
fn retry(file: &Path) -> Result<(Verdict, Verdict)> {
    let mut case = Case::open(file)?;
    let kind = GAMES.iter().find(|kind| kind.name == case.summary.game);
    let verdict = (kind.context("this report is of another game. Install a newer tableref")?.retry)(&mut case)?;
    Ok((if case.summary.testimony.was_right { Verdict::Valid } else { Verdict::Invalid }, verdict))
}
