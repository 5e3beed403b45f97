//! What the report says of one adapted tree.

pub(super) mod charts;
mod drawing;
mod findings;
mod influences;
mod players;
mod unexplained;
mod words;

use playalike_learn::CoverageSummary;

use crate::page::Figure;
use charts::CoverageChart;
use drawing::DrawnNode;
use findings::Finding;
use playalike_learn::training::TreeTraining;
use playalike_output::table::{Table, percent};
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
    pub fn new(training: &TreeTraining<'_>) -> Self {
        let tree = &training.replayed.tree;
        let summary = CoverageSummary::of(training.results());
        let delay_only = CoverageSummary::of(training.delay_only.iter());
        let findings = findings::find(&training.replayed);
        let traces = || training.replayed.traces.origins();
        let figure = |value, meaning| Figure { value, meaning };
        let coverage =
            CoverageChart::new(traces().zip(&training.delay_only).zip(training.results()));
        let leftovers_with_delay_only =
            unexplained::by_reason(tree, traces().zip(&training.delay_only));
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
                    "interventions for each action, not counting pauses",
                ),
                figure(
                    percent(summary.late_matches),
                    "of explained actions came sooner than the tree could manage",
                ),
            ],
            movement: players::movement(&training.learned.numbers),
            players: players::table(&training.learned.numbers),
            drawing: drawing::draw(tree, &findings),
            findings,
            coverage,
            leftovers: unexplained::by_reason(tree, traces().zip(training.results())),
            leftovers_with_delay_only,
        }
    }

    /// The findings about pauses or the others, each with its number.
    pub fn numbered(&self, pauses: bool) -> Vec<(usize, &Finding)> {
        let numbered = (1..).zip(&self.findings);
        numbered.filter(|(_, finding)| finding.histogram.is_some() == pauses).collect()
    }
}
