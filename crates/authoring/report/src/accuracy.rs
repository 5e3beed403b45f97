//! How an accuracy is written: always beside what trivial predictors get.

use playalike_learn::{Baselines, Hits, KeyScore};

use playalike_output::table::{counted, precise_percent};

/// "the nearest target 31.0%, repeat the last 4.2%"
pub fn baselines(baselines: &Baselines) -> String {
    let each = baselines
        .iter()
        .map(|(name, &share)| format!("{} {}", name.words(), precise_percent(share)));
    Vec::from_iter(each).join(", ")
}

/// Lines for a terminal, of which the first goes on from a heading.
pub fn figures(hits: &Hits, indent: &str) -> String {
    format!(
        "{} of {}\n{indent}log loss: {:.3}\n{indent}baselines: {}\n",
        precise_percent(hits.accuracy),
        counted(hits.decisions, "decision"),
        hits.log_loss,
        baselines(&hits.baselines),
    )
}

/// The [`figures`] of all decisions, and then of the changes.
pub fn keys(KeyScore { all, changes }: &KeyScore) -> String {
    let changes =
        changes.iter().map(|hits| format!("  where the keys change: {}", figures(hits, "    ")));
    figures(all, "  ") + &String::from_iter(changes)
}

/// "61.2% (baselines: hold the same keys 51.0%, a constant 48.3%)"
pub fn beside_baselines(hits: &Hits) -> String {
    format!("{} (baselines: {})", precise_percent(hits.accuracy), baselines(&hits.baselines))
}
