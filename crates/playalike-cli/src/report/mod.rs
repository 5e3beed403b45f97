//! The report: one HTML file that needs nothing else, for a designer who has not read the papers.

pub mod accuracy;
mod contexts;
mod journeys;
pub mod judge;
mod tree;

use std::collections::BTreeSet;
use std::path::Path;

use askama::Template;
use playalike_learn::{Part, Traces};
use playalike_scene::Problem;
use playalike_scene::recording::Source;

use crate::shelf::tell_of_skipped;
use crate::table::{Table, counted};
pub use contexts::{ContextsSection, ENOUGH_SECONDS, played_by};
pub use journeys::JourneyMaps;
pub use tree::TreeSection;
use tree::charts;

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Report<'a> {
    /// Unless its sections tell it.
    pub title: Option<&'static str>,
    /// What was learned from, in a sentence.
    pub data: String,
    pub credit: Option<&'static str>,
    pub tables: Vec<Table>,
    pub journeys: Option<JourneyMaps>,
    pub trees: Vec<&'a TreeSection>,
    pub contexts: Option<&'a ContextsSection>,
}

/// A headline number, and what it is.
pub struct Figure {
    value: String,
    meaning: &'static str,
}

/// Whether a file's contents are a report of ours with this title, and not just a text that names it.
pub fn is_titled(contents: &[u8], title: &str) -> bool {
    contents.starts_with(b"<!DOCTYPE html>")
        && String::from_utf8_lossy(contents)
            .contains(&format!("<title>{title} · Playalike</title>"))
}

fn rendered(page: &impl Template, file: &Path) -> Result<String, Problem> {
    page.render().map_err(|error| Problem::new(file, format!("the report cannot be made: {error}")))
}

/// Says who `amount` of play came from.
fn describe_data<'a>(amount: &str, traces: impl Iterator<Item = &'a Part> + Clone) -> String {
    let groups: BTreeSet<_> = traces.clone().map(|part| part.player.group()).collect();
    let maps: BTreeSet<_> = traces.clone().map(|part| part.map).collect();
    let who = match traces.clone().filter(|part| part.player.source != Source::Person).count() {
        0 => "all of real people".into(),
        synthetic => format!("{synthetic} of them synthetic"),
    };
    format!(
        "{amount} in {}, {who}, from {} on {} of {}. A trace is one player in one match.",
        counted(traces.clone().count(), "trace"),
        counted(groups.len(), "group"),
        counted(maps.len(), "map"),
        traces.last().map_or("", |part| part.game.as_str()),
    )
}

impl<'a> Report<'a> {
    pub fn of_one_tree(traces: &Traces<'_>, section: &'a TreeSection) -> Self {
        let actions = counted(traces.outlines().iter().map(|trace| trace.actions).sum(), "action");
        let data = describe_data(&actions, traces.parts());
        Self { data, trees: vec![section], ..Self::default() }
    }

    pub fn of_contexts(section: &'a ContextsSection) -> Self {
        Self { data: section.data.clone(), contexts: Some(section), ..Self::default() }
    }

    /// Also says how many recordings were left out, if any.
    pub fn skipping(mut self, skipped: usize) -> Self {
        self.data.extend(tell_of_skipped(skipped).map(|sentence| format!(" {sentence}")));
        self
    }

    fn title(&self) -> &'static str {
        self.title.unwrap_or(match (self.trees.is_empty(), self.contexts) {
            (_, None) => "Where players leave the tree",
            (true, _) => "What each context learned",
            (false, _) => "Two ways to learn from players",
        })
    }

    pub fn html(&self, file: &Path) -> Result<String, Problem> {
        rendered(self, file)
    }

    /// The paper draws both trees' charts at one scale.
    fn chart_top(&self) -> usize {
        charts::round_top(self.trees.iter().map(|tree| tree.coverage.highest()).max().unwrap_or(0))
    }
}
