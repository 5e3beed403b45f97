//! What of a large set of recordings the judge holds in memory.

use std::collections::BTreeSet;

use playalike_output::Monitor;
use playalike_output::table::thousands;
use playalike_scene::recording::{Recording, RecordingSource, Tick};
use playalike_scene::{Problem, Random};
use rayon::prelude::*;

use crate::recording_set::{RecordingInfo, RecordingSet};

/// Of one side. More would tell no more, and the tests' time grows faster than their data.
const MOST_RECORDINGS: usize = 2000;
const MOST_BYTES: usize = 512 << 20;
/// A player's change, and their share of a time step.
const BYTES_OF_A_MOVE: usize = 48;

/// Only a game's own statistics `need_scenes`. Without those, all but the players are taken out.
pub fn load(
    mut set: RecordingSet,
    need_scenes: bool,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<Recording>, Problem> {
    let (all, mut bytes) = (set.infos.len(), 0);
    let lot = |&place: &usize| {
        let name = set.infos[place].file.file_name().unwrap_or_default().as_encoded_bytes();
        Random(seed).fork(Random::digest(name.iter().map(|&it| it.into()))).next_word()
    };
    let weight = |it: &RecordingInfo| {
        if need_scenes {
            it.bytes
        } else {
            it.bytes.min(it.ticks * (size_of::<Tick>() + BYTES_OF_A_MOVE * it.players.len()))
        }
    };
    let mut places = Vec::from_iter(0..all);
    places.sort_by_cached_key(lot);
    let fits = |&place: &usize| {
        let before = bytes;
        bytes += weight(&set.infos[place]);
        before < MOST_BYTES
    };
    let places = BTreeSet::from_iter(places.into_iter().take(MOST_RECORDINGS).take_while(fits));
    if places.len() < all {
        let cause = format!(
            "of the {} recordings with this one, a random {} are judged",
            thousands(all),
            thousands(places.len())
        );
        monitor.warn([Problem::new(&set.infos[0].file, cause)]);
        set.keep_places(&places);
    }
    if need_scenes {
        return set.into_recordings();
    }
    let mut recordings = Vec::new();
    set.in_batches(&mut |batch| {
        recordings.par_extend(batch.par_iter().map(players_alone));
        Ok(())
    })?;
    Ok(recordings)
}

fn players_alone(recording: &Recording) -> Recording {
    let players = BTreeSet::from_iter(recording.header.players.iter().map(|it| it.entity));
    let tick = |tick: &Tick| Tick {
        set: tick.set.iter().filter(|it| players.contains(&it.id)).map(Into::into).collect(),
        ..tick.clone()
    };
    Recording {
        name: recording.name.clone(),
        header: recording.header.clone(),
        ticks: recording.ticks.iter().map(tick).collect(),
    }
}
