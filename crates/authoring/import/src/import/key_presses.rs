//! Puts controls on ticks, so that a tap between two ticks is not lost.

use std::collections::BTreeMap;

use playalike_scene::Value;

/// A control with more values than this is an axis, of which a tick shows the latest.
const MOST_VALUES_OF_A_KEY: usize = 3;

/// One control's changes, each with its tick, and how many taps found no tick to show in.
pub fn changes(rows: &[(usize, Value)], ticks: usize) -> (Vec<(usize, Value)>, usize) {
    let is_key = is_key(rows);
    let mut by_tick: BTreeMap<usize, Vec<Value>> = BTreeMap::new();
    rows.iter().for_each(|&(tick, value)| by_tick.entry(tick).or_default().push(value));
    let (mut changes, mut held, mut lost) = (Vec::new(), Value::Nothing, 0);
    while let Some((tick, mut values)) = by_tick.pop_first() {
        values.dedup();
        let differs = |value: &Value| *value != held && (held != Value::Nothing || value.is_true());
        // A key that is down again within the tick shows its release first, and its press next.
        let place = values.iter().position(differs).filter(|_| is_key).unwrap_or(values.len() - 1);
        let (shown, rest) = (values[place], &values[place + 1..]);
        let press = rest.iter().copied().find(|value| value.is_true() && !shown.is_true());
        let mut deferred = Vec::from_iter(press.into_iter().chain(rest.last().copied()));
        deferred.dedup();
        deferred.retain(|_| tick + 1 < ticks);
        let presses = |values: &[Value]| values.iter().filter(|value| value.is_true()).count();
        lost += presses(rest) - presses(&deferred);
        if !deferred.is_empty() {
            by_tick.entry(tick + 1).or_default().splice(..0, deferred);
        }
        if std::mem::replace(&mut held, shown) != shown {
            changes.push((tick, shown));
        }
    }
    (changes, lost)
}

fn is_key(rows: &[(usize, Value)]) -> bool {
    let mut numbers = Vec::new();
    rows.iter().filter_map(|(_, value)| value.number()).all(|number| {
        if !numbers.contains(&number) {
            numbers.push(number);
        }
        numbers.len() <= MOST_VALUES_OF_A_KEY
    })
}
