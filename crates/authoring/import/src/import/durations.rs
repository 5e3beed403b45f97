//! The unit of actions' durations, and whether an action is logged as it starts or as it ends.
//!
//! An action mostly ends before its actor's next one, and the actor mostly stands still for it.

use std::collections::BTreeMap;

use playalike_scene::{EntityId, Problem, Seconds};

use super::findings::Findings;
use super::log::Log;
use super::medians::{median, usual_gap};
use super::store::Sample;
use super::table::Table;
use crate::mapping::{Field, Mapping};

/// In seconds, of an action that takes any time.
const PLAUSIBLE: (f64, f64) = (0.01, 20.0);
/// An action may end so many seconds after its match's last state.
const SLACK: f64 = 2.0;
/// Fewer actions than this show no pattern of standing still.
const FEWEST: usize = 8;

/// Of the actions that take time.
#[derive(Default)]
struct Timings {
    lengths: Vec<f64>,
    overlong: usize,
    /// How long the actor stood still before the logged time and after it, beyond one sample, as shares of the length.
    rests: [Vec<f64>; 2],
}

/// Gives whether actions are logged as they end.
pub fn settle(
    logs: &[Log],
    tables: &[Table],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<bool, Problem> {
    let Some(table) =
        tables.iter().find(|table| table.has(Field::Duration) && !table.has(Field::End))
    else {
        return Ok(false);
    };
    let mut timings = Timings::default();
    logs.iter().for_each(|log| timings.add(log));
    let (count, overlong) = (timings.lengths.len(), timings.overlong);
    let Some((usual, unit)) = median(timings.lengths).zip(mapping.time_unit) else {
        return Ok(mapping.logged_at_end == Some(true));
    };
    let [before, after] =
        timings.rests.map(|shares| Some(shares).filter(|it| it.len() >= FEWEST).and_then(median));
    let is_at_end = before.zip(after).is_some_and(|(before, after)| before > 0.6 && after < 0.3);
    if table.unit(Field::Duration).is_none() {
        findings.settle("duration_unit", &mut mapping.duration_unit, || {
            let lasts = format!("an action then lasts about {} s", usual as f32);
            let doubt = match after {
                _ if !(PLAUSIBLE.0..=PLAUSIBLE.1).contains(&usual) => {
                    "which is hardly believable".into()
                }
                Some(share @ 0.01..0.3) if !is_at_end => {
                    format!("but its actor stands still for {:.0}% of that", 100.0 * share)
                }
                _ if 2 * overlong > count && !is_at_end => {
                    format!("and {overlong} of {count} outlast the actor's next one or the match")
                }
                _ => return Ok((unit, format!("the clock's; {lasts}"))),
            };
            let heading = table.heading(Field::Duration);
            let cause = format!("`{heading}` hardly has the clock's unit: {lasts}, {doubt}");
            Err(table.fault(cause).hint("pass --set duration_unit=seconds, milliseconds or ticks"))
        })?;
    }
    let how_often = if is_at_end { "mostly" } else { "do not" };
    let reason = format!("actors {how_often} stand still before the logged time and leave at once");
    findings.settle("logged_at_end", &mut mapping.logged_at_end, || Ok((is_at_end, reason)))
}

pub fn move_to_starts(log: &mut Log) {
    for (time, action) in &mut log.actions {
        let length = action.end.map_or(0.0, |end| end.0 - *time);
        action.end = action.end.map(|_| Seconds(*time));
        // A hair later, so that rounding never puts it into the frame before.
        *time -= (length - 1e-6).max(0.0);
    }
    log.sort_doings();
}

impl Timings {
    fn add(&mut self, log: &Log) {
        let end = log.span().map_or(f64::MAX, |span| span.1 + SLACK);
        let (mut next, mut gaps) = (BTreeMap::new(), BTreeMap::<EntityId, f64>::new());
        for (time, action) in log.actions.iter().rev() {
            let following = next.insert(action.actor, *time).filter(|it| it > time).unwrap_or(end);
            let Some(length) = action.end.map(|end| end.0 - time) else { continue };
            self.lengths.push(length);
            self.overlong += usize::from(length > 1.5 * (following - time));
            let Some(track) = log.tracks.get(&action.actor) else { continue };
            let gap = *gaps
                .entry(action.actor)
                .or_insert_with(|| usual_gap(track.iter().map(|it| it.time)).unwrap_or(0.0));
            if let Some((since, until)) = stay(track, *time).filter(|_| length > 3.0 * gap) {
                self.rests[0].push((time - since) / length);
                self.rests[1].push((until - time - gap).max(0.0) / length);
            }
        }
    }
}

/// When the entity came to where it is at this time, and when it is first seen elsewhere.
fn stay(track: &[Sample], time: f64) -> Option<(f64, f64)> {
    const MOST_SAMPLES: usize = 2000;
    let (before, after) = track.split_at(track.partition_point(|sample| sample.time <= time));
    let placed =
        || before.iter().rev().take(MOST_SAMPLES).filter(|sample| sample.position.is_some());
    let here = placed().next()?.position;
    let arrival = placed().take_while(|sample| sample.position == here).last()?;
    let leaving =
        after.iter().take(MOST_SAMPLES).find(|it| it.position.is_some() && it.position != here)?;
    Some((arrival.time, leaving.time))
}
