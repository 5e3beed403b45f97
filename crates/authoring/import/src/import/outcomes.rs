//! How matches went, from the kept columns of the tables of players and of matches.

use playalike_scene::recording::{DURATION, Recording, WON};
use playalike_scene::{Attributes, Problem, Symbol, Value};
use playalike_sheet::Row;

use super::findings::Findings;
use super::ids::Ids;
use super::log::Log;
use super::names::plain_name;
use super::table::Table;

pub const OF_SEVERAL_MATCHES: &str = "rows of outcomes that are not of one match";
/// A `duration` of so many times a match's length is in some other unit than seconds.
const ODD_DURATION: f64 = 5.0;

/// Whether a column is kept without being asked for.
pub fn is_usual(heading: &str) -> bool {
    [WON, "score", "deaths", "kills", DURATION].contains(&plain_name(heading).as_str())
}

pub fn read(table: &Table, row: &Row, ids: &Ids) -> Result<Attributes, Problem> {
    let mut values = Vec::new();
    table.values(row, ids, false, &mut values)?;
    values.retain(|&(_, value)| value != Value::Nothing);
    match values.iter().find(|(_, value)| value.number().is_none()) {
        Some((name, value)) => Err(table
            .sheet
            .fault(row, format!("the outcome `{name}` is {value}, and no number or Boolean"))
            .hint("write it as a number, or as true or false, or leave the column out")),
        None => Ok(values.into_iter().collect()),
    }
}

/// Ends the log's recording with them. A player's own count before their match's.
pub fn add_to(recording: &mut Recording, log: &Log, findings: &mut Findings) {
    if log.part.is_some() {
        return findings.leave_out(log.outcomes.len(), OF_SEVERAL_MATCHES);
    }
    let longest = ODD_DURATION * recording.duration().0;
    let is_odd = |&(name, value): &(Symbol, Value)| {
        name.as_str() == DURATION && value.number().is_some_and(|seconds| seconds > longest)
    };
    let mut all = Vec::new();
    for player in &recording.header.players {
        let rows = [None, Some(player.entity)].into_iter().filter_map(|id| log.outcomes.get(&id));
        let (odd, values): (Vec<_>, Vec<_>) = rows.flat_map(Attributes::iter).partition(is_odd);
        findings.leave_out(odd.len(), "values of `duration` that are too long to be seconds");
        all.push((player.entity, values.into_iter().collect()));
    }
    recording.end_with(all);
}
