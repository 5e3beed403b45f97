//! Telling the agents' teachers from the people that they never saw.

use std::collections::BTreeSet;

use playalike_judge::Overlap;
use playalike_scene::Problem;
use playalike_scene::recording::{Player, Recording, Source, Teachers};

/// Those of all the agents together. None unless every recording with a synthetic player names its own.
pub fn noted_in(agents: &[Recording]) -> Option<Teachers> {
    let mut all = Teachers::default();
    for header in agents.iter().map(|recording| &recording.header) {
        if header.players.iter().any(|player| player.source != Source::Person) {
            let Teachers { learned_from, held_out } = header.teachers()?;
            all.learned_from.extend(learned_from);
            all.held_out.extend(held_out);
        }
    }
    all.held_out = &all.held_out - &all.learned_from;
    Some(all)
}

/// If any of the people were held out, takes the teachers from among them, and gives their groups.
/// Their play is then the training data, unless that was given.
pub fn hold_out(
    Teachers { learned_from, held_out }: &Teachers,
    people: &mut Vec<Recording>,
    training: &mut Vec<Recording>,
) -> BTreeSet<String> {
    keep_players(training, |player| !held_out.contains(player.group()));
    let present = groups(people);
    if held_out.is_disjoint(&present) {
        return BTreeSet::new();
    }
    let has_taught = |player: &Player| learned_from.contains(player.group());
    if training.is_empty() {
        training
            .extend(people.iter().filter(|it| it.header.players.iter().any(has_taught)).cloned());
        keep_players(training, has_taught);
    }
    keep_players(people, |player| !has_taught(player));
    learned_from & &present
}

pub fn overlap(
    teachers: Option<&Teachers>,
    people: &[Recording],
    training: &[Recording],
) -> Overlap {
    if teachers.is_none() && training.is_empty() {
        return Overlap::Unknown;
    }
    let mut taught = groups(training);
    taught.extend(teachers.iter().flat_map(|teachers| teachers.learned_from.iter().cloned()));
    // The same play under other names, as two imports of one log may have it.
    for recording in people {
        let copies = training.iter().filter(|other| other.ticks == recording.ticks);
        let seats =
            BTreeSet::from_iter(copies.flat_map(|it| &it.header.players).map(|it| it.entity));
        let players = recording.header.players.iter().filter(|it| seats.contains(&it.entity));
        taught.extend(players.map(|player| player.group().to_owned()));
    }
    let shared = &taught & &groups(people);
    if shared.is_empty() { Overlap::None } else { Overlap::Groups(shared) }
}

/// A warning of what makes the test easier to pass.
pub fn leniency_warning(
    overlap: &Overlap,
    teachers: Option<&Teachers>,
    training: &[Recording],
) -> Option<Problem> {
    let has_learned = teachers.is_some_and(|teachers| !teachers.learned_from.is_empty());
    let hold_out = "`playalike learn --hold-out 4` sets people aside to judge against";
    let (option, cause, hint) = match overlap {
        Overlap::Groups(groups) => (
            "--people",
            format!("the agents learned from `{}`, so this is not a fair test", groups.first()?),
            hold_out,
        ),
        Overlap::Unknown => (
            "--training",
            "without it, the judge assumes that the agents learned from these people, and cannot pass them".into(),
            hold_out,
        ),
        Overlap::None if has_learned && training.is_empty() => (
            "--training",
            "without it, play that the agents copied is not found".into(),
            "name the recordings that they learned from",
        ),
        Overlap::None => return None,
    };
    Some(Problem::new(option.as_ref(), cause).hint(hint))
}

fn groups(recordings: &[Recording]) -> BTreeSet<String> {
    let players = recordings.iter().flat_map(|recording| &recording.header.players);
    players.map(|player| player.group().to_owned()).collect()
}

fn keep_players(recordings: &mut Vec<Recording>, is_wanted: impl Fn(&Player) -> bool) {
    recordings.retain_mut(|recording| {
        recording.header.players.retain(&is_wanted);
        !recording.header.players.is_empty()
    });
}
