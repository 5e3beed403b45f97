use playalike_learn::CoverageSummary;
use playalike_tree::modifiers::Modifier;

use super::{FOLDS, Scores, Study, TreeStudy};
use crate::statistics::{spread, verdict};
use playalike_output::table::{Table, precise_percent};

impl Study {
    pub fn tables(&self) -> Vec<Table> {
        vec![self.table_one(), self.price(), self.accuracy(), self.scores()]
    }

    fn table_one(&self) -> Table {
        let maps = self.people_scores.keys().map(String::as_str);
        let title = "Table 1. The share of a player's actions that the tree cannot explain: mean ± deviation over traces";
        let mut table = Table::new(title, maps.chain(["all"]));
        for tree in &self.trees {
            for (label, condition) in
                [("Delay only", &tree.delay_only), ("all modifiers", &tree.all_modifiers)]
            {
                let by_map = condition.by_map.values().map(|summary| spread(summary, 2));
                let cells = by_map.chain([spread(&condition.overall, 3)]);
                table.row(format!("{}, {label}", tree.tree), cells);
            }
            let (by_trace, by_pair) = (verdict(tree.t_test), verdict(tree.t_test_by_group));
            table.note += &format!(
                "{}, Delay only against all, paired t-test: by trace {by_trace}; by pair {by_pair}.\n",
                tree.tree
            );
        }
        let [delay_only, all] = self.between_trees.map(verdict);
        table.note += &format!(
            "One tree against the other: with Delay only {delay_only}; with all modifiers {all}."
        );
        table
    }

    fn price(&self) -> Table {
        let columns = |tree: &TreeStudy| {
            [format!("{}: unexplained", tree.tree), "interventions".into(), "late".into()]
        };
        let mut table =
            Table::new("What the explanations cost", self.trees.iter().flat_map(columns));
        let mut row = |label: &str, summary: &dyn Fn(&TreeStudy) -> &CoverageSummary| {
            let cells = |summary: &CoverageSummary| {
                let interventions = format!("{:.2}", summary.interventions_per_action);
                [spread(summary, 3), interventions, precise_percent(summary.late_matches)]
            };
            table.row(label, self.trees.iter().map(summary).flat_map(cells));
        };
        row("All modifiers", &|tree| &tree.all_modifiers.overall);
        row("Delay only", &|tree| &tree.delay_only.overall);
        for modifier in Modifier::ALL.into_iter().rev() {
            row(&format!("Without {}", modifier.name()), &|tree| &tree.without[&modifier]);
        }
        row("The paper's preset", &|tree| &tree.paper_preset);
        row("Control: random keys (synthetic)", &|tree| &tree.random_keys);
        table.note = "Interventions are departures from the tree for each explained action, pauses aside.\n\
            Given enough of them a tree explains anything, so random keys must need far more than people do.\n\
            Late is the share of explained actions at which the tree came after the player, by at most a second."
            .into();
        table
    }

    fn accuracy(&self) -> Table {
        let title =
            "How often the player's next action is predicted, for pairs that the model never saw";
        let baselines =
            self.trees.iter().take(1).flat_map(|tree| tree.next_action_accuracy.baselines.keys());
        let header = ["as written", "the paper's preset", "default", "without Sharpen"].into_iter();
        let mut table = Table::new(title, header.chain(baselines.map(|baseline| baseline.words())));
        for TreeStudy { tree, next_action_accuracy: accuracy, .. } in &self.trees {
            let shares =
                [accuracy.as_written, accuracy.paper, accuracy.default, accuracy.without_sharpen]
                    .into_iter();
            table
                .row(tree, shares.chain(accuracy.baselines.values().copied()).map(precise_percent));
        }
        table.note = format!(
            "Verb and target must both be right. {FOLDS} folds, split by pair. The last three need no tree."
        );
        table
    }

    fn scores(&self) -> Table {
        let maps = self.people_scores.keys().map(String::as_str);
        let mut table = Table::new("Mean score in three minutes", maps);
        let means = |scores: &Scores| {
            scores.values().map(|score| format!("{:.0}", score.mean)).collect::<Vec<_>>()
        };
        table.row("People", means(&self.people_scores));
        for tree in &self.trees {
            table.row(format!("{}, as written", tree.tree), means(&tree.scores_as_written));
            table.row(format!("{}, learned", tree.tree), means(&tree.scores_learned));
        }
        table.note = format!(
            "Two agents, {} matches on each layout. `playalike demo population` tests them against pairs that they never saw.",
            self.matches_per_map
        );
        table
    }
}
