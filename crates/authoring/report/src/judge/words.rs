//! A judgement's figures, as sentences and tables.

use playalike_judge::{
    ControlResult, Copying, DataUsed, Detection, Estimate, FeatureImportance, Headcount, Judgement,
    Stalls, Statistic, Stretch, Unit,
};

use crate::page::Figure;
use playalike_output::table::{Table, counted, decimals, duration, percent, precise_percent};

const UNKNOWN: &str = "–";

pub fn amount(value: f64, unit: Unit) -> String {
    finer_amount(value, unit, 0)
}

/// With so many more decimals than usual.
fn finer_amount(value: f64, unit: Unit, more: usize) -> String {
    let usual = match (unit, value.abs()) {
        (Unit::Share, 0.1..=0.99 | 1.0) => 0,
        (Unit::Share, _) => 1,
        (_, 0.0 | 10.0..) => 0,
        (_, 1.0..) => 1,
        _ => 2,
    };
    let (value, ending) = match unit {
        Unit::Share => (100.0 * value, "%"),
        Unit::Seconds => (value, " s"),
        Unit::PerMinute => (value, " a minute"),
        Unit::Degrees => (value, "°"),
        Unit::Number => (value, ""),
    };
    decimals(value, usual + more) + ending
}

fn with_interval(Estimate { value, low, high }: Estimate, write: fn(f64) -> String) -> String {
    // One group alone gives no interval.
    if low == high {
        write(value)
    } else {
        format!("{} ({} to {})", write(value), write(low), write(high))
    }
}

fn hundredths(value: f64) -> String {
    decimals(value, 2)
}

pub fn who(data_used: &DataUsed) -> String {
    let side = |Headcount { groups, players, seconds, .. }, noun| {
        let (players, groups) = (counted(players, noun), counted(groups, "group"));
        format!("{players} in {groups} ({} of play)", duration(seconds.0))
    };
    let people = match data_used.people.synthetic_traces {
        0 => "human player",
        all if all == data_used.people.traces => "synthetic player",
        _ => "human or synthetic player",
    };
    let (agents, people) = (side(data_used.agents, "agent"), side(data_used.people, people));
    let maps = counted(data_used.maps.len(), "map");
    let mut sentence = format!("Compared {agents} with {people}, on {maps}.");
    if !data_used.maps_left_out.is_empty() {
        let maps = Vec::from_iter(data_used.maps_left_out.iter().map(|map| map.as_str()));
        sentence += &format!(" Left out, as only one side played there: {}.", maps.join(", "));
    }
    sentence
}

pub fn figures(judgement: &Judgement) -> Vec<Figure> {
    let Judgement { statistics, detector, spread, copying, .. } = judgement;
    let giveaways = statistics.iter().filter(|statistic| statistic.is_giveaway()).count();
    let estimate = |estimate: Option<Estimate>| {
        estimate.map_or(UNKNOWN.into(), |estimate| with_interval(estimate, hundredths))
    };
    let figures = [
        (format!("{giveaways} of {}", statistics.len()), "statistics differ beyond chance"),
        (
            estimate(detector.as_ref().map(|detector| detector.auc)),
            "is the detector's AUC on ten seconds of play, where 0.5 is guessing",
        ),
        (
            estimate(spread.map(|spread| spread.ratio)),
            "is how much agents vary, relative to how much people vary",
        ),
        (
            format!("{} (limit {})", copying.agents, copying.limit),
            "key changes in a row, at most, match the training data",
        ),
    ];
    figures.into_iter().map(|(value, meaning)| Figure { value, meaning }).collect()
}

pub fn difference(statistic: &Statistic) -> String {
    let &Statistic { ref name, unit, people, agents, .. } = statistic;
    let mut written =
        (0..=2).map(|more| [agents, people].map(|mean| finer_amount(mean, unit, more)));
    match written.find(|[agents, people]| agents != people) {
        Some([agents, people]) => format!("{name}: {agents} for agents, {people} for people"),
        None => {
            let but = if statistic.is_giveaway() { ", but spread differently" } else { "" };
            format!("{name}: {} on average, for agents and people alike{but}", amount(agents, unit))
        }
    }
}

pub fn evidence(Statistic { distance, p, .. }: &Statistic) -> String {
    match distance {
        Some(distance) => format!("{distance:.1} times the gap between people, p = {p:.3}"),
        None => format!("people do not differ in this, p = {p:.3}"),
    }
}

pub fn importances(detection: &Detection) -> Option<Table> {
    let mut table = Table::new("What the detector relies on", ["people", "agents", "weight"]);
    for FeatureImportance { name, unit, importance, people, agents } in &detection.importances {
        table.row(name, [amount(*people, *unit), amount(*agents, *unit), percent(*importance)]);
    }
    table.note = "Means over ten-second windows. The weight is each feature's share of what the detector learned.".into();
    detection.is_giveaway().then_some(table)
}

pub fn stalls(stalls: &[Stalls]) -> Table {
    let mut table = Table::new("Time spent in stalls", ["people", "agents"]);
    for Stalls { longer_than, people, agents } in stalls {
        let shares = [people, agents].map(|&share| with_interval(share, precise_percent));
        table.row(format!("over {}", duration(longer_than.0)), shares);
    }
    table.note =
        "A stall is a gap between actions (or moves, in a game without actions) that is longer than 95% or 99% of people's gaps."
            .into();
    table
}

pub fn copying(Copying { agents, people, limit, longest }: &Copying) -> String {
    let place = longest.iter().map(|Stretch { file, player, start, length, original }| {
        let length = duration(length.0);
        format!(
            " It is {length} of {player}, from {:.1} s into {file}; {original} has it too.",
            start.0
        )
    });
    format!(
        "The longest stretch that an agent shares with the training data has {} of the controls.{} \
         By chance, people share up to {people}, and so more than {limit} would be a copy.",
        counted(*agents, "change"),
        String::from_iter(place),
    )
}

pub fn controls(controls: &[ControlResult]) -> Table {
    let title = "Synthetic control populations, which must be caught";
    let mut table = Table::new(title, ["AUC", "spread", "caught by"]);
    for ControlResult { name, caught_by, detector, spread } in controls {
        let figures = [detector.as_ref().map(|it| it.auc), spread.map(|it| it.ratio)];
        let [auc, spread] = figures.map(|it| it.map_or(UNKNOWN.into(), |it| hundredths(it.value)));
        let checks = match caught_by.is_empty() {
            true => "nothing: it slipped through".into(),
            false => Vec::from_iter(caught_by.iter().map(|check| check.words())).join(", "),
        };
        table.row(name.words(), [auc, spread, checks]);
    }
    table.note = "Each is made from the people's recordings, and judged as the agents are.".into();
    table
}
