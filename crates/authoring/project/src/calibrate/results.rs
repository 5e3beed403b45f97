//! What calibration moved, and what it could not reach.

use playalike_judge::{MapOutcome, Outcome};
use playalike_output::Summary;
use playalike_output::table::{Table, counted, decimals};
use playalike_report::judge::{difference, outcomes::with_spread};
use serde_json::{Value, json};

use super::factors::Factors;
use super::people::People;
use super::search::{Found, Tested};

/// In standard deviations between people. An outcome that is further off, by more than its
/// standard error, is not reached.
const NEAR: f64 = 1.0 / 3.0;
const MOST_TIMINGS_NAMED: usize = 5;

pub fn summarize(factors: &Factors<'_>, people: &People, found: &Found) -> Summary {
    let (before, now) = (&found.before, found.after.as_ref().unwrap_or(&found.before));
    let mut text = format!(
        "Calibrated {} against {} on {}.\n",
        counted(factors.all.len(), "dial"),
        counted(people.groups().count(), "group"),
        counted(people.maps().len(), "map"),
    );
    if !people.held_out.is_empty() {
        let groups = counted(people.held_out.len(), "group");
        text += &format!("Left out: the {groups} that the model holds out.\n");
    }
    let values = factors.all.iter().zip(&now.values);
    let moved = Vec::from_iter(values.filter(|&(factor, &value)| factor.value != value));
    let mut table = Table::new("Moved, as factors on what was learned", ["before", "after"]);
    for &(factor, &value) in &moved {
        table.row(&factor.name, [factor.value, value].map(|it| decimals(it, 2)));
    }
    text += &match (&found.after, found.refused_auc) {
        (Some(_), _) => format!("\n{table}"),
        (None, Some(auc)) => format!(
            "The dials stay as they were. Others came nearer, but raised the detector's AUC to {auc:.2}.\n"
        ),
        (None, None) => "The dials stay as they were, since no others came nearer.\n".into(),
    };
    text += &format!("\n{}", comparison(found, now));
    let missed = not_reached(now);
    text.extend(missed.first().map(|_| format!("\nNot reached\n  {}\n", missed.join("\n  "))));

    let moved = moved.iter().map(|(it, to)| json!({ "name": it.name, "from": it.value, "to": to }));
    let figures = |it: &Tested| json!({ "gaps": it.gaps, "auc": it.auc, "outcomes": it.outcomes });
    let json = json!({
        "moved": Value::from_iter(moved),
        "before": figures(before),
        "after": figures(now),
        "not_reached": missed,
        "held_out": people.held_out,
        "matches": found.matches,
        "ticks": found.ticks,
    });
    Summary { text, json }
}

fn cells(tested: &Tested) -> impl Iterator<Item = (&Outcome, &MapOutcome)> {
    tested.outcomes.iter().flat_map(|outcome| outcome.maps.iter().map(move |here| (outcome, here)))
}

fn comparison(Found { before, matches, .. }: &Found, now: &Tested) -> Table {
    let title = format!("In {} on each map", counted((*matches).into(), "fresh match"));
    let mut table = Table::new(&title, ["people", "before", "after"]);
    for (outcome, here) in cells(now) {
        let old = cells(before).find(|it| (&it.0.name, it.1.map) == (&outcome.name, here.map));
        let (people, agents) = (here.figures.people, here.figures.agents);
        let figures = [Some(people), old.map(|(_, old)| old.figures.agents), Some(agents)];
        let written = figures.map(|it| it.map_or("–".into(), |it| with_spread(it, outcome.unit)));
        table.row(format!("{} on {}", outcome.name, here.map), written);
    }
    let mut add = |label: &str, figure: fn(&Tested) -> Option<f64>| {
        let figures = [None, figure(before), figure(now)];
        table.row(label, figures.map(|it| it.map_or("–".into(), |it| decimals(it, 2))));
    };
    add("gap in timing", |it| Some(it.gaps.timing.sqrt()));
    add("gap in other statistics", |it| Some(it.gaps.style.sqrt()));
    add("detector's AUC", |it| it.auc);
    table.note = "A gap is in standard deviations between people.\n\
        These are the people that it was calibrated on. `playalike judge` tests it on others."
        .into();
    table
}

fn not_reached(tested: &Tested) -> Vec<String> {
    let far = cells(tested).filter(|(outcome, here)| {
        outcome.gap(here).abs() > NEAR + 1.0 / (here.figures.agents.traces as f64).sqrt()
    });
    let outcomes = far.map(|(outcome, here)| {
        let [people, agents] = here.figures.map(|it| with_spread(it, outcome.unit)).both();
        format!("{} on {}: {agents} for agents, {people} for people", outcome.name, here.map)
    });
    let timings = tested.statistics.iter().filter(|it| it.unit.is_timing() && it.is_giveaway());
    outcomes.chain(timings.take(MOST_TIMINGS_NAMED).map(difference)).collect()
}
