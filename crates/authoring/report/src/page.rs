//! What every kind of report has.

use std::collections::BTreeSet;

use askama::Template;
use playalike_learn::TraceOrigin;
use playalike_output::table::counted;
use playalike_scene::Problem;
use playalike_scene::recording::Source;

/// A headline number, and what it is.
pub struct Figure {
    pub value: String,
    pub meaning: &'static str,
}

/// Whether a file's contents are a report of ours with this title, and not just a text that names it.
pub fn is_titled(contents: &[u8], title: &str) -> bool {
    contents.starts_with(b"<!DOCTYPE html>")
        && String::from_utf8_lossy(contents)
            .contains(&format!("<title>{title} · Playalike</title>"))
}

pub fn rendered(page: &impl Template) -> Result<String, Problem> {
    page.render()
        .map_err(|error| Problem::new("the report".as_ref(), format!("it cannot be made: {error}")))
}

/// Says who `amount` of play came from.
pub fn describe_data<'a>(
    amount: &str,
    traces: impl Iterator<Item = &'a TraceOrigin> + Clone,
) -> String {
    let groups: BTreeSet<_> = traces.clone().map(|origin| origin.player.group()).collect();
    let maps: BTreeSet<_> = traces.clone().map(|origin| origin.map).collect();
    let who = match traces.clone().filter(|origin| origin.player.source != Source::Person).count() {
        0 => "all of real people".into(),
        synthetic => format!("{synthetic} of them synthetic"),
    };
    format!(
        "{amount} in {}, {who}, from {} on {} of {}. A trace is one player in one match.",
        counted(traces.clone().count(), "trace"),
        counted(groups.len(), "group"),
        counted(maps.len(), "map"),
        traces.last().map_or("", |origin| origin.game.as_str()),
    )
}
