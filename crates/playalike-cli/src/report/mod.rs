//! The report: one HTML file that needs nothing else, for a designer who has not read the paper.

mod charts;
mod drawing;
mod findings;
mod influences;
mod unexplained;
mod words;

use std::collections::BTreeSet;
use std::path::Path;

use askama::Template;
use playalike_learn::{Summary, Trace};
use playalike_scene::Problem;
use playalike_scene::recording::Source;

use crate::lesson::Lesson;
use crate::table::{Table, counted, percent};
use charts::CoverageChart;
use drawing::DrawnNode;
use findings::Finding;
use unexplained::Leftover;

#[derive(Template)]
#[template(path = "report.html")]
pub struct Report<'a> {
    /// What was learned from, in a sentence.
    pub data: String,
    pub credit: Option<&'static str>,
    pub tables: Vec<Table>,
    pub trees: Vec<&'a TreeSection>,
}

/// A headline number, and what it is.
struct Figure {
    value: String,
    meaning: &'static str,
}

pub struct TreeSection {
    name: String,
    figures: [Figure; 4],
    /// The commonest first.
    pub findings: Vec<Finding>,
    drawing: Vec<DrawnNode>,
    coverage: CoverageChart,
    leftovers: Vec<Leftover>,
    leftovers_with_delay_only: Vec<Leftover>,
}

impl<'a> Report<'a> {
    pub fn of_one_tree(traces: &[Trace<'_>], section: &'a TreeSection) -> Self {
        let groups: BTreeSet<_> = traces.iter().map(|trace| trace.player.group()).collect();
        let maps: BTreeSet<_> = traces.iter().map(|trace| trace.recording.header.map).collect();
        let who = match traces.iter().filter(|trace| trace.player.source != Source::Person).count()
        {
            0 => "all of real people".into(),
            synthetic => format!("{synthetic} of them synthetic"),
        };
        let data = format!(
            "{} in {}, {who}, from {} on {} of {}. A trace is one player in one match.",
            counted(traces.iter().map(|trace| trace.steps.len()).sum(), "action"),
            counted(traces.len(), "trace"),
            counted(groups.len(), "group"),
            counted(maps.len(), "map"),
            traces.first().map_or("", |trace| trace.recording.header.game.as_str()),
        );
        Self { data, credit: None, tables: Vec::new(), trees: vec![section] }
    }

    pub fn html(&self, file: &Path) -> Result<String, Problem> {
        self.render()
            .map_err(|error| Problem::new(file, format!("the report cannot be made: {error}")))
    }

    /// The paper draws both trees' charts at one scale.
    fn chart_top(&self) -> usize {
        charts::round_top(self.trees.iter().map(|tree| tree.coverage.highest()).max().unwrap_or(0))
    }
}

impl TreeSection {
    pub fn new(lesson: &Lesson<'_>) -> Self {
        let tree = &lesson.replayed.tree;
        let (summary, delay_only) =
            (Summary::of(lesson.results()), Summary::of(lesson.delay_only.iter()));
        let findings = findings::find(&lesson.replayed);
        let traces = || lesson.replayed.traces.iter().map(|(trace, _)| *trace);
        let figure = |value, meaning| Figure { value, meaning };
        Self {
            name: tree.document.file.file_name().unwrap_or_default().to_string_lossy().into(),
            figures: [
                figure(
                    percent(1.0 - delay_only.unexplained),
                    "of a player's actions follow the tree as written, apart from pauses",
                ),
                figure(
                    percent(1.0 - summary.unexplained),
                    "are explained once the tree has its modifiers",
                ),
                figure(
                    format!("{:.2}", summary.interventions_per_action),
                    "departures from the tree for each action, pauses aside",
                ),
                figure(
                    percent(summary.late_matches),
                    "of explained actions came sooner than the tree could manage",
                ),
            ],
            drawing: drawing::draw(tree, &findings),
            findings,
            coverage: CoverageChart::new(traces().zip(&lesson.delay_only).zip(lesson.results())),
            leftovers: unexplained::by_reason(tree, traces().zip(lesson.results())),
            leftovers_with_delay_only: unexplained::by_reason(
                tree,
                traces().zip(&lesson.delay_only),
            ),
        }
    }

    /// The findings about pauses or the others, each with its number.
    fn numbered(&self, pauses: bool) -> Vec<(usize, &Finding)> {
        (1..)
            .zip(&self.findings)
            .filter(|(_, finding)| finding.histogram.is_some() == pauses)
            .collect()
    }
}
