//! The games on the disk.

use serde_json::{Value, json};

use super::session::Folded;
use super::source::Source;
use super::{Home, Pace, log};

/// Older games stay on the disk, but the page stops listing them.
const MOST_LISTED: usize = 100;

/// The newest first. One that cannot be read is reported, and does not hide the others.
fn games(home: &Home) -> impl Iterator<Item = (String, Folded)> {
    let folders = std::fs::read_dir(home.games()).into_iter().flatten().flatten();
    let logs = folders.map(|folder| (folder.file_name(), folder.path().join(log::FILE_NAME)));
    let mut logs: Vec<_> = logs.filter(|(_, path)| path.is_file()).collect();
    logs.sort();
    logs.into_iter().rev().take(MOST_LISTED).filter_map(|(id, path)| {
        let folded = Folded::read(&path).inspect_err(|error| tracing::warn!("{error:#}")).ok()?;
        Some((id.into_string().ok()?, folded))
    })
}

/// The latest game, if it is unfinished and was played with this kind of source.
pub fn game_to_resume(home: &Home, source: &Source) -> Option<String> {
    let (id, folded) = games(home).next()?;
    let same_source = match source {
        Source::Video(path) => folded.footage.starts_with(path),
        _ => folded.footage.is_beside(&home.games().join(&id)),
    };
    (same_source && folded.pace() != Pace::Over).then_some(id)
}

/// What the page lists.
pub fn summaries(home: &Home) -> Vec<Value> {
    let summary = |(id, folded): (String, Folded)| {
        let is_over = folded.pace() == Pace::Over;
        json!({
            "id": id,
            "game": folded.header.game,
            "started": folded.header.started,
            "names": folded.play.names(),
            "scores": (is_over || !folded.play.hides_scores()).then(|| folded.play.scores()),
            "over": is_over,
        })
    };
    games(home).filter(|(_, folded)| folded.pace() != Pace::NotBegun).map(summary).collect()
}
