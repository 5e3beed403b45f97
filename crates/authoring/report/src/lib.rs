//! The report: one HTML file that needs nothing else, for a designer who has not read the papers.
//!
//! This crate is internal to Playalike and may change in any release.

pub mod accuracy;
mod contexts;
pub mod judge;
mod page;
pub mod parameters;
pub mod preview;
mod tree;

use askama::Template;
use playalike_induce::grow::Growth;
use playalike_learn::Traces;
use playalike_output::table::{Table, counted};
use playalike_output::tell_of_skipped;
use playalike_scene::Problem;

pub use contexts::{ContextsSection, ENOUGH_SECONDS, TrackerCard, played_by};
use page::describe_data;
pub use page::{is_titled, rendered};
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
    /// A study's own section: its name, and HTML whose text is escaped.
    pub extra: Option<(&'static str, String)>,
    pub growth: Option<&'a Growth>,
    pub trees: Vec<&'a TreeSection>,
    pub contexts: Option<&'a ContextsSection>,
}

impl<'a> Report<'a> {
    pub fn of_one_tree(traces: &Traces<'_>, section: &'a TreeSection) -> Self {
        let actions = counted(traces.infos().iter().map(|trace| trace.actions).sum(), "action");
        let data = describe_data(&actions, traces.origins());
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

    pub fn html(&self) -> Result<String, Problem> {
        rendered(self)
    }

    /// The paper draws both trees' charts at one scale.
    fn chart_top(&self) -> usize {
        charts::round_top(self.trees.iter().map(|tree| tree.coverage.highest()).max().unwrap_or(0))
    }
}
