//! What only the data can tell of a game's way of logging.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::recording::Action;
use playalike_scene::{Problem, Symbol};

use super::findings::Findings;
use super::log::Log;
use super::medians::usual_step;
use super::names::{fit, letters};
use super::presence::{Frames, kinds_logged_on_change};
use super::removals;
use super::store::{Labels, Sample};
use super::table::Table;
use crate::mapping::{Check, Field, Mapping, Role};

/// Of the actions at one time, so many are searched for a repeat.
const MOST_AT_ONCE: usize = 64;

/// Rows that tell where something is, or is going, and of nothing that it does.
const MOVING_VERBS: &str = "move moveto walk run goto idle stop look turn spawn despawn position pos state sample snapshot update tick heartbeat";

/// Settles who is present and what is an action. `sampling` is any sign that the log samples at a steady rate.
pub fn settle(
    logs: &mut [Log],
    (has_removals, sampling): (bool, Option<&str>),
    spellings: &Spellings,
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let vanish = findings.settle("vanish", &mut mapping.vanish, || {
        Ok(match sampling {
            _ if has_removals => (false, "rows say when an entity is removed".into()),
            Some(sign) => (true, sign.into()),
            None => (false, "entities are logged only when they change".into()),
        })
    })?;
    logs.iter_mut().filter(|_| !spellings.is_empty()).for_each(|log| respell(log, spellings));
    if vanish {
        findings.settle("lasting_kinds", &mut mapping.lasting_kinds, || {
            Ok((kinds_logged_on_change(logs), "kinds that are logged only when they change".into()))
        })?;
    }
    removals::apply(logs, mapping, findings)?;
    let verbs = logs.iter().flat_map(|log| &log.actions).map(|row| row.1.verb);
    let skipped = findings.settle_list("skip_verbs", &mut mapping.skip_verbs, verbs, || {
        Ok((moving_verbs(logs), "verbs of movement that never have a target".into()))
    })?;
    let skipped: BTreeSet<String> = skipped.iter().map(|verb| verb.to_lowercase()).collect();
    for log in logs.iter_mut() {
        let before = log.actions.len();
        log.actions.retain(|(_, action)| !skipped.contains(&action.verb.as_str().to_lowercase()));
        findings.leave_out(before - log.actions.len(), "actions with one of `skip_verbs`");
    }
    findings.settle("actions_first", &mut mapping.actions_first, || {
        Ok(shows_effects_at_once(logs, vanish))
    })?;
    Ok(())
}

/// Drops the actions that were delivered twice.
pub fn drop_repeated_actions(logs: &mut [Log], mapping: &Mapping, findings: &mut Findings) {
    for log in logs.iter_mut().filter(|_| !mapping.trusts(Check::Actions)) {
        let mut kept: Vec<(f64, Action)> = Vec::with_capacity(log.actions.len());
        for row in log.actions.drain(..) {
            let alike = kept.iter().rev().take(MOST_AT_ONCE).take_while(|old| old.0 == row.0);
            let is_repeat = alike.into_iter().any(|old| *old == row);
            let what = "actions that repeat another row exactly (unless trust=actions)";
            findings.leave_out(is_repeat.into(), what);
            kept.extend((!is_repeat).then_some(row));
        }
        log.actions = kept;
    }
}

/// Whether the points of actions only say where the actor stands.
pub fn points_are_actors(logs: &[Log], tables: &[Table]) -> bool {
    let is_plain = |table: &Table| {
        table.role == Role::Actions
            && fit(Role::States, Field::X, table.heading(Field::X)).is_some()
    };
    let (mut own, mut all) = (0, 0);
    let is_possible = tables.iter().any(is_plain);
    for log in logs.iter().filter(|_| is_possible) {
        let actors = BTreeSet::from_iter(log.actors()).into_iter();
        let steps = BTreeMap::from_iter(
            actors.filter_map(|id| Some((id, usual_step(log.tracks.get(&id)?)))),
        );
        for (time, action) in &log.actions {
            let away = |id| Some(action.point?.distance(log.placed_sample(id, *time)?.position?));
            let Some(distance) = away(action.actor) else { continue };
            all += 1;
            let is_nearer = action.target.and_then(away).is_none_or(|it| distance <= it);
            own += usize::from(distance <= steps[&action.actor] && is_nearer);
        }
    }
    10 * own > 9 * all
}

fn respell(log: &mut Log, spellings: &Spellings) {
    let usual = |is_verb, word| spellings.get(&(is_verb, word)).copied().unwrap_or(word);
    log.actions.iter_mut().for_each(|(_, action)| action.verb = usual(true, action.verb));
    for track in log.tracks.values_mut() {
        track.edit(|all| {
            all.iter_mut().for_each(|it| it.kind = it.kind.map(|kind| usual(false, kind)))
        });
    }
}

/// Whether a target more often changes or vanishes, or something appears, at the very time of an action than in the row after.
fn shows_effects_at_once(logs: &[Log], vanish: bool) -> (bool, String) {
    let (mut at_once, mut after) = (0, 0);
    for log in logs {
        let frames = Frames(&log.frames);
        let births =
            BTreeSet::from_iter(log.tracks.values().map(|track| frames.index(track[0].time)));
        for (time, action) in &log.actions {
            let frame = frames.index(*time);
            if frame > 0 && frames.0.get(frame) == Some(time) {
                at_once += usize::from(births.contains(&frame));
                after += usize::from(births.contains(&(frame + 1)));
            }
            let Some(track) = log.tracks.get(&action.target.unwrap_or(action.actor)) else {
                continue;
            };
            let differs = |old: &Sample, new: &Sample| {
                old.values != new.values || new.is_removed || old.kind != new.kind
            };
            let changes = |index: usize| {
                index > 0 && index < track.len() && differs(&track[index - 1], &track[index])
            };
            let next = track.partition_point(|sample| sample.time <= *time);
            let Some(latest) = next.checked_sub(1) else {
                continue;
            };
            let frame_of = |index: usize| track.get(index).map(|sample| frames.index(sample.time));
            // Only of an entity that was in every frame can the one be told in which it went.
            let is_last = vanish
                && frames.0.get(frame) == Some(time)
                && frame_of(latest.wrapping_sub(1)).map(|it| it + 1) == frame_of(latest)
                && frame_of(next).is_none_or(|it| it > frame + 1);
            let is_now = track[latest].time == *time;
            let has_just_gone = is_last && frame_of(latest).map(|it| it + 1) == Some(frame);
            at_once += usize::from(is_now && changes(latest) || has_just_gone);
            after += usize::from(changes(next) || is_last && is_now && frame + 1 < frames.0.len());
        }
    }
    let actions: usize = logs.iter().map(|log| log.actions.len()).sum();
    let reason = format!(
        "of {actions} actions, {at_once} effects show at their own time, and {after} in the next row"
    );
    (at_once > 2 * after && 10 * at_once > actions, reason)
}

fn moving_verbs(logs: &[Log]) -> Vec<String> {
    let mut is_aimless = BTreeMap::new();
    for (_, action) in logs.iter().flat_map(|log| &log.actions) {
        *is_aimless.entry(action.verb).or_insert(true) &= action.target.is_none();
    }
    is_aimless.retain(|verb, is_aimless| {
        *is_aimless && MOVING_VERBS.split(' ').any(|known| known == letters(verb.as_str()))
    });
    is_aimless.into_keys().map(|verb| verb.to_string()).collect()
}

/// For each verb, marked true, and each kind that has a commoner spelling in another case: that spelling.
pub type Spellings = rustc_hash::FxHashMap<(bool, Symbol), Symbol>;

pub fn spellings(counts: &Labels) -> Spellings {
    let folded = |&(is_verb, word): &(bool, Symbol)| (is_verb, word.as_str().to_lowercase());
    let mut commonest = BTreeMap::new();
    for (word, &count) in counts {
        let best = commonest.entry(folded(word)).or_insert((count, word.1));
        *best = (count, word.1).max(*best);
    }
    counts
        .keys()
        .map(|word| (*word, commonest[&folded(word)].1))
        .filter(|(word, usual)| word.1 != *usual)
        .collect()
}
