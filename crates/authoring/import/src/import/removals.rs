//! Actions and events that only say that an entity is gone.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::{EntityId, Problem, Symbol};

use super::findings::Findings;
use super::log::Log;
use super::names::letters;
use super::presence::Frames;
use super::store::{Sample, Track};
use crate::mapping::Mapping;

/// These are said of an entity, whoever is named as the actor.
const OF_ANYTHING: &str = "despawn despawned destroyed removed deleted";
/// With a target, these are something that a player does.
const OF_ITSELF: &str = "destroy remove delete disconnect disconnected";

fn is_among(verbs: &str, verb: Symbol) -> bool {
    let name = letters(verb.as_str());
    let name =
        ["entity", "object", "on"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(&name);
    verbs.split(' ').any(|known| known == name)
}

pub fn sounds_like_one(verb: Symbol) -> bool {
    is_among(OF_ANYTHING, verb) || is_among(OF_ITSELF, verb)
}

/// Each action and event: its time, its name, the entity that it is about, and whether another did it.
fn rows(log: &Log) -> impl Iterator<Item = (f64, Symbol, EntityId, bool)> {
    let actions = log.actions.iter().map(|(time, action)| {
        let subject = action.target.unwrap_or(action.actor);
        (*time, action.verb, subject, subject != action.actor)
    });
    let events = log.events.iter().filter_map(|(time, event)| {
        let named = || event.args.iter().find_map(|(_, value)| value.entity());
        Some((*time, event.name, named().or(event.actor)?, false))
    });
    actions.chain(events)
}

/// Those that sound like a removal, and after which the entity is mostly not in the next frame.
fn guess(logs: &[Log]) -> Vec<String> {
    let mut leads: BTreeMap<Symbol, i64> = BTreeMap::new();
    for log in logs {
        let frames = Frames(&log.frames);
        let mut by_subject = BTreeMap::<_, Vec<_>>::new();
        rows(log)
            .filter(|row| sounds_like_one(row.1))
            .for_each(|row| by_subject.entry(row.2).or_default().push(row));
        for (subject, own) in by_subject {
            log.tracks.get(&subject).unwrap_or(&Track::default()).with(|track| {
                for (time, verb, _, is_done_to) in own {
                    let next = track.get(track.partition_point(|sample| sample.time <= time));
                    let stays =
                        next.is_some_and(|next| frames.index(next.time) <= frames.index(time) + 1);
                    let is_players = is_done_to && !is_among(OF_ANYTHING, verb);
                    *leads.entry(verb).or_default() += if stays || is_players { -1 } else { 1 };
                }
            });
        }
    }
    leads.into_iter().filter(|&(_, lead)| lead > 0).map(|(verb, _)| verb.to_string()).collect()
}

/// Turns them into samples.
pub fn apply(
    logs: &mut [Log],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<(), Problem> {
    let verbs = findings.settle_list(
        "remove_verbs",
        &mut mapping.remove_verbs,
        logs.iter().flat_map(rows).map(|row| row.1),
        || Ok((guess(logs), "verbs of removal after which the entity is no longer logged".into())),
    )?;
    let verbs: BTreeSet<String> = verbs.iter().map(|verb| verb.to_lowercase()).collect();
    let removes = |verb: Symbol| verbs.contains(&verb.as_str().to_lowercase());
    for log in logs.iter_mut().filter(|_| !verbs.is_empty()) {
        let mut removals = BTreeMap::<_, Vec<_>>::new();
        for (time, _, subject, _) in rows(log).filter(|row| removes(row.1)) {
            removals.entry(subject).or_default().push(Sample {
                time,
                is_removed: true,
                ..Sample::default()
            });
        }
        for (subject, own) in removals {
            let Some(track) = log.tracks.get_mut(&subject) else { continue };
            track.edit(|all| all.extend(own));
        }
        log.actions.retain(|(_, action)| !removes(action.verb));
        log.sort();
    }
    Ok(())
}
