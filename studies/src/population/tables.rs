use super::{FOLDS, Method, PopulationStudy, Row};
use playalike_output::table::{Table, counted, precise_percent};
use playalike_report::accuracy;

impl Method {
    fn label(self) -> &'static str {
        match self {
            Self::OtherPeople => "Other people",
            Self::Script => "The tree as written",
            Self::PaperPreset => "The tree, by the paper's preset",
            Self::ContextsAlone => "Contexts alone",
            Self::TreeAlone => "The tree alone",
            Self::Both => "The tree and learned movement",
        }
    }
}

fn hundredths(value: f64) -> String {
    format!("{value:.2}")
}

impl PopulationStudy {
    pub fn tables(&self) -> [Table; 4] {
        let methods =
            Vec::from_iter(self.methods.iter().map(|row| (row.method.label().into(), row)));
        let curve = Vec::from_iter(self.curve.iter().map(|row| (counted(row.pairs, "pair"), row)));
        let mut by_method = likeness("Do the agents pass for pairs that they never saw?", &methods);
        let verdicts = Vec::from_iter(self.verdicts.iter().map(ToString::to_string));
        let baselines =
            format!("The next action without a tree: {}.", accuracy::baselines(&self.baselines));
        let mut by_pairs =
            likeness("The tree and learned movement, by how many pairs they learned from", &curve);
        by_pairs.note.clone_from(&baselines);
        by_method.note = format!(
            "Means of {FOLDS} folds, split by pair. AUC is the detector's, where 0.5 is guessing. Spread is relative to people's.\n\
             Stalls are the share of time in gaps that are longer than 95% and 99% of people's. Copying over 1 is a copy.\n\
             The judge's verdict on the last row, in each fold: {}.\n{baselines}",
            verdicts.join(", ")
        );
        let mut scores_by_method =
            scores("Mean score, relative to that of all 17 pairs of people", &methods);
        scores_by_method.note = format!("{} matches on each layout.", self.matches_per_map);
        let scores_by_pairs = scores("Their mean score, relative to that of all 17 pairs", &curve);
        [by_method, scores_by_method, by_pairs, scores_by_pairs]
    }
}

fn likeness(title: &str, rows: &[(String, &Row)]) -> Table {
    let header =
        ["AUC", "by fold", "spread", "stalls", "long stalls", "copying", "next action right"];
    let mut table = Table::new(title, header);
    for (label, row) in rows {
        let [stalls, long_stalls] = row.stalls.map(precise_percent);
        let cells = [
            hundredths(row.auc),
            Vec::from_iter(row.auc_by_fold.iter().copied().map(hundredths)).join(" "),
            hundredths(row.spread),
            stalls,
            long_stalls,
            hundredths(row.copying),
            row.next_action_accuracy.map_or("-".into(), precise_percent),
        ];
        table.row(label, cells);
    }
    if let Some((_, row)) = rows.last() {
        let [stalls, long_stalls] = row.people_stalls.map(precise_percent);
        let cells = ["", "", "1.00", &stalls, &long_stalls, "", ""];
        table.row("The held-out people", cells.map(String::from));
    }
    table
}

fn scores(title: &str, rows: &[(String, &Row)]) -> Table {
    let mut table =
        Table::new(title, rows.iter().take(1).flat_map(|(_, row)| row.scores.keys().copied()));
    for (label, row) in rows {
        table.row(label, row.scores.values().copied().map(hundredths));
    }
    table
}
