//! Warnings of habits that rest on a handful of decisions.
//!
//! A tree relies on its checks and its branches. If the players faced one only a few times and
//! mostly went against it, agents do so in every such situation, and the tree may never finish its job.

use std::collections::BTreeMap;

use playalike_output::table::counted;
use playalike_scene::Problem;
use playalike_tree::modifiers::{Form, Modifier};
use playalike_tree::{Entry, Tree};

/// With so many decisions, the exceptions have had a chance to show.
const ENOUGH_DECISIONS: usize = 10;
/// A situation that comes up in under one of so many actions is as rare for the agents.
const RARE: usize = 50;

/// `entries` are in the order of the adapted tree's sites.
pub fn warnings(adapted: &Tree, entries: &[Entry], actions: usize) -> Vec<Problem> {
    let mut by_modifier = BTreeMap::new();
    for ((_, site), entry) in adapted.sites().zip(entries) {
        // Pauses, restarts and a choice among good targets cannot keep a tree from its job.
        let [times, decisions] = match (entry.form, entry.by_habit) {
            (Form::Gate, _) => [entry.interventions, entry.decision_points],
            (Form::JointChoice, Some([rejected, _])) => rejected,
            _ => continue,
        };
        let key = (adapted.info(site.node).line, &entry.id);
        let (_, all_times, all) = by_modifier.entry(key).or_insert((site.modifier, 0, 0));
        (*all_times, *all) = (*all_times + times, *all + decisions);
    }
    by_modifier.retain(|_, &mut (_, times, decisions)| {
        decisions < ENOUGH_DECISIONS && 2 * times > decisions && decisions * RARE >= actions
    });
    let warning = |((line, name), (modifier, times, decisions))| {
        let (situation, deed) = match modifier {
            Modifier::Suppress => ("could take this branch", "passed it over"),
            Modifier::IgnoreCondition => ("found this check false", "went ahead"),
            _ => ("could take a target that this Filter rejects", "took one"),
        };
        let cause = format!(
            "too little play to learn from: players {situation} only {}, and {deed} {}. Agents \
             will mostly do the same, and may never finish what the tree is for",
            counted(decisions, "time"),
            if times == decisions { "every time".into() } else { counted(times, "time") },
        );
        adapted.document.problem(line, cause).hint(format!(
            "record more play, with every player doing every job, or turn the habit off: \
             playalike tune MODEL --off \"{name}\""
        ))
    };
    by_modifier.into_iter().map(warning).collect()
}
