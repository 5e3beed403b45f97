//! The first paper's experiment in its own game: each player's first combat journey, with both trees.

use std::collections::BTreeMap;

use playalike_learn::statistics::TTest;
use playalike_learn::{CoverageSummary, Reason, TraceResult};
use playalike_quest::Map;
use playalike_scene::Symbol;
use playalike_scene::recording::Recording;
use playalike_tree::modifiers::Modifier;
use serde::Serialize;

use crate::statistics::{spread, verdict};
use playalike_learn::training::TreeTraining;
use playalike_output::table::{Table, thousands};

/// The paper's Table 1 over both areas: for each tree, with Delay only and with all modifiers.
const PUBLISHED: [[&str; 2]; 2] = [["0.75 ± 0.37", "0.17 ± 0.22"], ["0.72 ± 0.30", "0.24 ± 0.27"]];

/// The area in which a journey begins.
pub fn area_of(journey: &Recording, map: &Map) -> usize {
    let own =
        journey.ticks[0].set.iter().find(|change| change.id == journey.header.players[0].entity);
    map.area_at(own.and_then(|change| change.position).unwrap_or_default())
}

#[derive(Serialize)]
pub struct JourneyStudy {
    areas: Vec<Symbol>,
    trees: Vec<TreeFindings>,
    /// Whether the trees differ, with Delay only and with all modifiers.
    between_trees: [Option<TTest>; 2],
}

#[derive(Serialize)]
pub struct TreeFindings {
    tree: String,
    delay_only: Condition,
    all_modifiers: Condition,
    /// Delay only against all modifiers, paired by trace.
    t_test: Option<TTest>,
    t_test_by_area: Vec<Option<TTest>>,
    /// How often each modifier intervened.
    interventions: BTreeMap<Modifier, usize>,
    left_over: Vec<LeftOver>,
}

#[derive(Serialize)]
struct Condition {
    #[serde(flatten)]
    overall: CoverageSummary,
    by_area: Vec<CoverageSummary>,
    between_areas: Option<TTest>,
}

#[derive(Serialize)]
struct LeftOver {
    verb: Symbol,
    reason: Reason,
    actions: usize,
}

impl Condition {
    /// Each result comes with its area.
    fn new<'a>(results: impl Iterator<Item = (usize, &'a TraceResult)> + Clone, map: &Map) -> Self {
        let of_area = |area| {
            let own = results.clone().filter(move |&(own, _)| own == area);
            CoverageSummary::of(own.map(|(_, result)| result))
        };
        let by_area: Vec<CoverageSummary> = (0..map.areas.len()).map(of_area).collect();
        let between_areas = by_area.first_chunk().and_then(|[first, second]| {
            TTest::unpaired(&first.unexplained_by_trace, &second.unexplained_by_trace)
        });
        let overall = CoverageSummary::of(results.map(|(_, result)| result));
        Self { overall, by_area, between_areas }
    }
}

fn paired(first: &CoverageSummary, second: &CoverageSummary) -> Option<TTest> {
    TTest::paired(&first.unexplained_by_trace, &second.unexplained_by_trace)
}

impl TreeFindings {
    pub fn new(training: &TreeTraining<'_>, journeys: &[Recording], map: &Map) -> Self {
        let areas = || {
            let origins = training.replayed.traces.origins();
            origins.map(|origin| area_of(&journeys[origin.recording], map))
        };
        let delay_only = Condition::new(areas().zip(&training.delay_only), map);
        let all_modifiers = Condition::new(areas().zip(training.results()), map);
        let mut interventions = BTreeMap::from(Modifier::ALL.map(|modifier| (modifier, 0)));
        let mut left_over = BTreeMap::new();
        for result in training.results() {
            for firing in result.steps.iter().flatten().flat_map(|step| &step.firings) {
                *interventions.entry(firing.modifier).or_default() += 1;
            }
            for left in &result.leftovers {
                *left_over.entry((left.why.reason, left.verb)).or_default() += left.count;
            }
        }
        let by_area = delay_only.by_area.iter().zip(&all_modifiers.by_area);
        Self {
            tree: training.replayed.tree.document.file.display().to_string(),
            t_test: paired(&delay_only.overall, &all_modifiers.overall),
            t_test_by_area: by_area.map(|(before, after)| paired(before, after)).collect(),
            delay_only,
            all_modifiers,
            interventions,
            left_over: left_over
                .into_iter()
                .map(|((reason, verb), actions)| LeftOver { verb, reason, actions })
                .collect(),
        }
    }

    fn conditions(&self) -> [(&'static str, &Condition); 2] {
        [("Delay only", &self.delay_only), ("all modifiers", &self.all_modifiers)]
    }
}

impl JourneyStudy {
    pub fn new(trees: Vec<TreeFindings>, map: &Map) -> Self {
        let between_trees = [0, 1].map(|condition| {
            let [first, second] =
                trees.first_chunk()?.each_ref().map(|tree| &tree.conditions()[condition].1.overall);
            paired(first, second)
        });
        Self { areas: map.areas.iter().map(|area| area.name).collect(), trees, between_trees }
    }

    pub fn tables(&self) -> [Table; 4] {
        [self.table_one(), self.tests(), self.modifiers(), self.left_over()]
    }

    fn area_names(&self) -> impl Iterator<Item = String> {
        self.areas.iter().zip('A'..).map(|(name, letter)| format!("area {letter} ({name})"))
    }

    fn table_one(&self) -> Table {
        let title = "Table 1. The share of a synthetic player's first combat journey that is unexplained: mean ± deviation";
        let headings = self.area_names().chain(["both".into(), "the paper's people".into()]);
        let mut table = Table::new(title, headings);
        for (tree, published) in self.trees.iter().zip(PUBLISHED) {
            for ((label, condition), published) in tree.conditions().into_iter().zip(published) {
                let summaries = condition.by_area.iter().chain([&condition.overall]);
                let cells = summaries.map(|summary| spread(summary, 2));
                table.row(format!("{}, {label}", tree.tree), cells.chain([published.into()]));
            }
        }
        if let Some(Condition { overall, by_area, .. }) =
            self.trees.first().map(|tree| &tree.delay_only)
        {
            let players: Vec<String> = by_area.iter().map(|area| area.traces.to_string()).collect();
            table.note = format!(
                "{} players, with {:.1} actions each. The paper's measure is not quite ours, so its figures are a guide only.",
                players.join(" and "),
                overall.actions as f64 / overall.traces as f64,
            );
        }
        table
    }

    fn tests(&self) -> Table {
        let mut table = Table::new("Student's t-tests", self.trees.iter().map(|tree| &tree.tree));
        let mut row = |label: String, test: &dyn Fn(&TreeFindings) -> Option<TTest>| {
            table.row(label, self.trees.iter().map(test).map(verdict));
        };
        for (area, name) in self.area_names().enumerate() {
            row(format!("Delay only against all, {name}"), &|tree| tree.t_test_by_area[area]);
        }
        row("Delay only against all, both areas".into(), &|tree| tree.t_test);
        row("Area A against B, Delay only".into(), &|tree| tree.delay_only.between_areas);
        row("Area A against B, all modifiers".into(), &|tree| tree.all_modifiers.between_areas);
        let [delay_only, all] = self.between_trees.map(verdict);
        table.note = format!(
            "One tree against the other: with Delay only {delay_only}; with all modifiers {all}.\n\
             Conditions and trees are paired by player. The areas have different players, and are not."
        );
        table
    }

    fn modifiers(&self) -> Table {
        let header =
            Modifier::ALL.into_iter().rev().map(Modifier::name).chain(["an action, besides Delay"]);
        let mut table = Table::new("How often each modifier intervened", header);
        for tree in &self.trees {
            let each = format!("{:.2}", tree.all_modifiers.overall.interventions_per_action);
            let cells = tree.interventions.values().rev().copied().map(thousands).chain([each]);
            table.row(&tree.tree, cells);
        }
        table
    }

    fn left_over(&self) -> Table {
        let mut table =
            Table::new("Why each action that is left over is unexplained", ["actions", "reason"]);
        for (tree, left) in
            self.trees.iter().flat_map(|tree| tree.left_over.iter().map(move |left| (tree, left)))
        {
            let cells = [thousands(left.actions), left.reason.describe().0.into()];
            table.row(format!("{}, {}", tree.tree, left.verb), cells);
        }
        table.note = "The paper's trees fight and collect, and never talk: not to hand a quest in, nor when a player goes back halfway.".into();
        table
    }
}
