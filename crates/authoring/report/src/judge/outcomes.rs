//! How people and agents fared, as a table.

use playalike_judge::{Figures, Outcome, Unit};
use playalike_output::table::Table;

use super::words::amount;

/// How to read what [`with_spread`] writes.
pub const NOTE: &str =
    "Means ± the standard deviation between players. A duration is the median, with its quartiles.";

/// A row for each outcome on each map. None if there are no outcomes.
pub fn table(outcomes: &[Outcome]) -> Option<Table> {
    let mut table = Table::new("Outcomes", ["people", "agents", "p", ""]);
    for outcome in outcomes {
        for here in &outcome.maps {
            let [people, agents] = here.figures.map(|it| with_spread(it, outcome.unit)).both();
            let mark = if here.is_giveaway() { "differs" } else { "" };
            let cells = [people, agents, format!("{:.3}", here.p), mark.into()];
            table.row(format!("{} on {}", outcome.name, here.map), cells);
        }
    }
    table.note = NOTE.into();
    (!outcomes.is_empty()).then_some(table)
}

pub fn with_spread(
    Figures { mean, deviation, median, quartiles, .. }: Figures,
    unit: Unit,
) -> String {
    match unit {
        Unit::Share => amount(mean, unit),
        Unit::Seconds => {
            let [low, high] = quartiles.map(|seconds| amount(seconds, Unit::Number));
            format!("{} ({low} to {high})", amount(median, unit))
        }
        _ => format!("{} ± {}", amount(mean, unit), amount(deviation, unit)),
    }
}
