//! What the report says of one adapted tree.

pub(super) mod charts;
mod drawing;
mod findings;
mod influences;
mod players;
mod unexplained;
mod words;

use playalike_learn::Summary;

use super::Figure;
use crate::lesson::Lesson;
use crate::table::{Table, percent};
use charts::CoverageChart;
use drawing::DrawnNode;
use findings::Finding;
use unexplained::Leftover;

pub struct TreeSection {
    pub name: String,
    pub figures: [Figure; 4],
    /// The commonest first.
    pub findings: Vec<Finding>,
    pub movement: String,
    pub players: Option<Table>,
    pub drawing: Vec<DrawnNode>,
    pub coverage: CoverageChart,
    pub leftovers: Vec<Leftover>,
    pub leftovers_with_delay_only: Vec<Leftover>,
}

impl TreeSection {
    pub fn new(lesson: &Lesson<'_>) -> Self {
        let tree = &lesson.replayed.tree;
        let (summary, delay_only) =
            (Summary::of(lesson.results()), Summary::of(lesson.delay_only.iter()));
        let findings = findings::find(&lesson.replayed);
        let traces = || lesson.replayed.traces.parts();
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
            movement: players::movement(&lesson.learned.numbers),
            players: players::table(&lesson.learned.numbers),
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
    pub fn numbered(&self, pauses: bool) -> Vec<(usize, &Finding)> {
        (1..)
            .zip(&self.findings)
            .filter(|(_, finding)| finding.histogram.is_some() == pauses)
            .collect()
    }
}
