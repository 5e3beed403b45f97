//! How an accuracy is written: always beside what trivial predictors get.

use playalike_learn::{Baselines, Hits, KeyScore};

use crate::table::{counted, precise_percent};

/// "the nearest target 31.0%, repeat the last 4.2%"
pub fn baselines(baselines: &Baselines) -> String {
    let each = baselines
        .iter()
        .map(|(name, &share)| format!("{} {}", name.words(), precise_percent(share)));
    Vec::from_iter(each).join(", ")
}

/// Lines for a terminal, of which the first goes on from a heading.
pub fn keys(KeyScore { all, changes }: &KeyScore) -> String {
    let lines = |hits: &Hits, indent: &str| {
        format!(
            "{} of {}\n{indent}log loss: {:.3}\n{indent}baselines: {}\n",
            precise_percent(hits.accuracy),
            counted(hits.decisions, "decision"),
            hits.log_loss,
            baselines(&hits.baselines),
        )
    };
    let changes = changes
        .as_ref()
        .map(|changes| format!("  where the keys change: {}", lines(changes, "    ")));
    lines(all, "  ") + &changes.unwrap_or_default()
}

/// "61.2% (baselines: hold the same keys 51.0%, a constant 48.3%)"
pub fn beside_baselines(hits: &Hits) -> String {
    format!("{} (baselines: {})", precise_percent(hits.accuracy), baselines(&hits.baselines))
}
