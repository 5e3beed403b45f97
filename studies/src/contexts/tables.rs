use playalike_kitchen::PUBLISHED_CLONE_SCORES;
use playalike_learn::{Baseline, Hits};

use super::{ContextsStudy, SHORT_MATCH_TICKS};
use crate::matches::Scores;
use playalike_output::table::{Table, percent, precise_percent};

fn means(scores: &Scores) -> impl Iterator<Item = String> {
    scores.values().map(|score| format!("{:.0}", score.mean))
}

impl ContextsStudy {
    pub fn tables(&self) -> [Table; 3] {
        [self.scores(), self.prediction(), self.short_matches()]
    }

    fn by_map(&self, title: &str) -> Table {
        Table::new(title, self.people_scores.keys().map(String::as_str))
    }

    fn scores(&self) -> Table {
        let mut table =
            self.by_map("Cloned cooks: mean score in three minutes, and its share of people's");
        table.row("People", means(&self.people_scores));
        for variant in &self.variants {
            let both = variant.scores.values().zip(self.people_scores.values());
            let cells = both.map(|(ours, theirs)| {
                format!("{:.0} ({})", ours.mean, percent(ours.mean / theirs.mean))
            });
            table.row(variant.label, cells);
        }
        table.note = "Each row changes one thing in contexts.toml, learns again, and plays two clones together.".into();
        table
    }

    fn prediction(&self) -> Table {
        let header = [
            "scripted ticks",
            "scripted actions",
            "held-out loss",
            "next key right",
            Baseline::HoldKeys.words(),
            Baseline::MarkovChain.words(),
            "right at changes",
            "the best baseline there",
        ];
        let title = "Cloned cooks: how much a script plays, and how well keys are predicted";
        let mut table = Table::new(title, header);
        for variant in &self.variants {
            let most = variant.scripted.values().fold([0.0; 2], |[ticks, actions], share| {
                [share.ticks.max(ticks), share.actions.max(actions)]
            });
            let keys = variant.held_out_keys.as_ref();
            let baseline = |name| keys.map(|keys| keys.all.baselines[&name]);
            let changes = keys.and_then(|keys| keys.changes.as_ref());
            let shares = [
                variant.held_out_accuracy,
                baseline(Baseline::HoldKeys),
                baseline(Baseline::MarkovChain),
                changes.map(|hits| hits.accuracy),
                changes.map(Hits::best_baseline),
            ];
            let shares = shares.map(|share| share.map_or("-".into(), precise_percent));
            let loss = format!("{:.3}", variant.held_out_loss);
            let cells = most.map(precise_percent).into_iter().chain([loss]).chain(shares);
            table.row(variant.label, cells);
        }
        table.note = "The script's shares are those of the layout where they are highest. The held-out pairs are not trained on,\n\
            but they decide when training stops. The paper's loss is a squared error, and the others a cross-entropy."
            .into();
        table
    }

    fn short_matches(&self) -> Table {
        let mut table = self
            .by_map(&format!("Cloned cooks: mean score in the first {SHORT_MATCH_TICKS} ticks"));
        table.row("People", means(&self.people_scores_in_400_ticks));
        let published = |map: &String| {
            let found = PUBLISHED_CLONE_SCORES.iter().find(|(known, _)| known == map);
            found.map_or("-".into(), |(_, score)| score.to_string())
        };
        table.row("The published clones", self.people_scores.keys().map(published));
        if let Some(variant) = self.variants.first() {
            table.row(variant.label, means(&variant.scores_in_400_ticks));
        }
        table.note = "The published clones' scores are quoted from Carroll and colleagues. They too have a rule for getting unstuck.".into();
        table
    }
}
