use std::path::Path;

use playalike_quake::demo::{self, Summary};
use playalike_scene::{Problem, text};
use serde_json::json;

use super::listed;
use crate::console::{Console, Outcome};
use crate::table::{counted, duration};

pub fn describe(file: &Path, console: &Console) -> Result<Outcome, Problem> {
    let mut summary = Summary::default();
    console.warn(demo::play(file, text::open(file)?, |frame| summary.add(frame))?);
    let Summary { maps, frames, kills, frames_alive } = &summary;
    let text = format!(
        "{}: a Quake II demo of {} and {}\n  maps: {}\n  seen through the eyes of {}, alive for {} in all\n",
        file.display(),
        counted(*frames, "frame"),
        counted(*kills, "kill"),
        listed(&maps.iter().map(String::as_str).collect::<Vec<_>>()),
        counted(frames_alive.len(), "player"),
        duration(summary.seconds_alive()),
    );
    let json = json!({
        "file": file.to_string_lossy(),
        "maps": maps,
        "frames": frames,
        "kills": kills,
        "players": frames_alive.len(),
        "seconds_alive": summary.seconds_alive(),
    });
    Ok(Outcome { text, json })
}
