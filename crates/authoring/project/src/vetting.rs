//! What is checked, left out or hidden before recordings are learned from or scored.

use std::collections::BTreeSet;

use playalike_agent::AnyModel;
use playalike_learn::vetting::{repeats, unmapped_obstacle};
use playalike_privacy::{PersonalText, TextUsage, has_address};
use playalike_scene::Problem;
use playalike_scene::recording::{Player, Source};

use crate::key_file;
use crate::recording_set::{RecordingInfo, RecordingSet};
use playalike_output::Monitor;
use playalike_output::table::counted;

/// What to accept in recordings. By default, whatever would mislead is refused or left out.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    /// Accepts names that look like misspellings of the game's, and inputs that a recording lacks.
    pub allow_unseen: bool,
    /// Uses synthetic players together with people.
    pub allow_mixed: bool,
    /// Accepts times that do not look like seconds.
    pub allow_odd_times: bool,
    /// Accepts recordings without terrain, though players walk around something.
    pub allow_no_terrain: bool,
    /// Counts the same play as often as it is given.
    pub allow_repeats: bool,
    /// Keeps addresses and other text that identifies a player, which then reach the model.
    pub keep_names: bool,
}

impl Checks {
    /// `behavior` is None for a job that has none.
    pub(crate) fn apply(
        self,
        recordings: &mut RecordingSet,
        behavior: Option<&AnyModel>,
        monitor: &Monitor,
    ) -> Result<(), Problem> {
        if !self.allow_odd_times {
            check_times(recordings)?;
        }
        if !self.allow_mixed {
            keep_people(recordings, monitor)?;
        }
        if !self.allow_repeats {
            drop_repeats(recordings, monitor);
        }
        let finds_routes = matches!(behavior, Some(AnyModel::Tree(_)));
        if !self.allow_no_terrain
            && finds_routes
            && recordings.infos.iter().any(|info| !info.has_terrain)
        {
            check_terrain(recordings)?;
        }
        if !self.keep_names {
            hide_addresses(recordings, monitor)?;
        }
        Ok(())
    }

    /// For a command that writes what it finds in the recordings into a model or a tree.
    #[doc(hidden)]
    pub fn remove_personal_text(
        self,
        recordings: &mut RecordingSet,
        behavior: Option<&AnyModel>,
        monitor: &Monitor,
    ) -> Result<(), Problem> {
        if self.keep_names {
            return Ok(());
        }
        let mut text_usage = TextUsage::default();
        for info in &mut recordings.infos {
            text_usage.extend(std::mem::take(&mut info.text_usage));
        }
        // Contexts see only the inputs that their designer has listed.
        let is_wanted = |name| {
            behavior.is_some_and(|it| {
                it.tree()
                    .is_none_or(|it| it.tree.mentions().iter().any(|mention| mention.1 == name))
            })
        };
        let text = PersonalText::new(&text_usage, is_wanted, &key_file::pseudonyms(None))?;
        let warn = |name| {
            Problem::new(&recordings.infos[0].file, format!("`{name}` has text that identifies a player, and that is not learned from"))
                .hint("if it belongs to the game, name it in one of the tree's Notices; --keep-names keeps all such text")
        };
        monitor.warn(BTreeSet::from_iter(text.columns()).into_iter().map(warn));
        recordings.remove(text);
        Ok(())
    }
}

pub fn check_times(recordings: &RecordingSet) -> Result<(), Problem> {
    match recordings.infos.iter().find_map(|info| Some((&info.file, info.odd_times.as_ref()?))) {
        Some((file, cause)) => Err(Problem::new(file, cause).hint(
            "`t` must be in seconds, not milliseconds or frames; if it is, pass --allow-odd-times",
        )),
        None => Ok(()),
    }
}

/// Bots in a match of people are part of its scene. A match of bots alone is more likely there by mistake.
fn keep_people(recordings: &mut RecordingSet, monitor: &Monitor) -> Result<(), Problem> {
    let is_person = |player: &Player| player.source == Source::Person;
    let (of_people, synthetic): (Vec<&RecordingInfo>, Vec<&RecordingInfo>) =
        recordings.infos.iter().partition(|info| info.players.iter().any(is_person));
    if of_people.is_empty() {
        return Ok(());
    }
    if let Some(first) = synthetic.first() {
        let cause = format!(
            "this is one of {} of synthetic players, given together with {} of people",
            counted(synthetic.len(), "recording"),
            of_people.len()
        );
        return Err(Problem::new(&first.file, cause)
            .hint("leave them out, or pass --allow-mixed to take them for people's play"));
    }
    let bots = || {
        of_people
            .iter()
            .flat_map(|info| info.players.iter().filter(|it| !is_person(it)).map(|_| &info.file))
    };
    monitor.warn(bots().next().map(|file| {
        let players = counted(bots().count(), "synthetic player");
        let cause = format!("here and elsewhere, {players} beside people: only the people count");
        Problem::new(file, cause).hint("--allow-mixed counts them too")
    }));
    recordings.keep_players(is_person);
    Ok(())
}

fn drop_repeats(recordings: &mut RecordingSet, monitor: &Monitor) {
    let infos = &recordings.infos;
    let plays = Vec::from_iter(infos.iter().enumerate().flat_map(|(place, info)| {
        info.players.iter().map(move |player| (place, player.entity, &info.plays[&player.entity]))
    }));
    let originals = repeats(&Vec::from_iter(plays.iter().map(|play| play.2)));
    let (mut dropped, mut copies) = (BTreeSet::new(), std::collections::BTreeMap::new());
    for (&(place, entity, _), original) in plays.iter().zip(originals) {
        // Two scripts in one match may well do the same.
        if let Some(original) = original.map(|index| plays[index].0).filter(|&other| other != place)
        {
            dropped.insert((place, entity));
            copies.insert(place, original);
        }
    }
    // In a copy, one who does nothing is a copy too.
    let idle =
        plays.iter().filter(|(place, _, play)| copies.contains_key(place) && !play.is_active());
    dropped.extend(idle.map(|&(place, entity, _)| (place, entity)));
    monitor.warn(copies.iter().map(|(&place, &original)| {
        let original = infos[original].file.display();
        let cause = format!("it repeats play that is in {original}, which counts once");
        Problem::new(&infos[place].file, cause)
    }));
    recordings.edit_players(|place, players| {
        players.retain(|player| !dropped.contains(&(place, player.entity)))
    });
}

fn check_terrain(recordings: &RecordingSet) -> Result<(), Problem> {
    let Some((file, place)) = unmapped_obstacle(recordings)? else { return Ok(()) };
    let cause = format!(
        "the header has no `terrain`, but players walk around something near ({:.1}, {:.1}), and each detour would be learned as a habit",
        place.x, place.y
    );
    Err(Problem::at(file.as_ref(), 1, cause)
        .hint("give the walls or, to learn without them, pass --allow-no-terrain"))
}

/// A recording's own names are meant to be pseudonyms, but an address plainly is none.
fn hide_addresses(recordings: &mut RecordingSet, monitor: &Monitor) -> Result<(), Problem> {
    let (pseudonyms, mut result) = (key_file::pseudonyms(None), Ok(()));
    recordings.edit_players(|_, players| {
        for Player { name, group, .. } in players {
            let names =
                [("player", name)].into_iter().chain(group.as_mut().map(|group| ("group", group)));
            for (noun, name) in names.filter(|(_, name)| has_address(name)) {
                match pseudonyms.of(noun, name) {
                    Ok(pseudonym) => *name = pseudonym,
                    Err(problem) => result = Err(problem),
                }
            }
        }
    });
    let cause = "players that are named by an address get pseudonyms from this key";
    monitor.warn(pseudonyms.used_key().map(|file| Problem::new(file, cause)));
    result
}
