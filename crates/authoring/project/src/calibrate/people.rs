//! The play that agents are to match.

use std::collections::BTreeSet;

use playalike_agent::{Error, Model};
use playalike_game::GameSpec;
use playalike_learn::statistics::quantile;
use playalike_output::Monitor;
use playalike_scene::recording::{DURATION, Recording, WON};
use playalike_scene::{Problem, Seconds};

use crate::recording_set::RecordingSet;
use crate::vetting::Checks;

/// Lengths of match that differ by no more than this factor are the same.
const SAME_LENGTH: f64 = 1.1;

pub struct People {
    pub recordings: Vec<Recording>,
    /// The groups that were left out, as the model holds them out.
    pub held_out: BTreeSet<String>,
}

impl People {
    pub fn of(
        game: &GameSpec,
        model: &Model,
        mut recordings: RecordingSet,
        checks: Checks,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        recordings.check_one_game()?;
        let first = recordings.infos[0].file.clone();
        if let Some(other) = recordings.game().filter(|it| it.as_str() != game.name) {
            let cause = format!("its game is `{other}`, and the agents would play `{}`", game.name);
            return Err(Problem::at(&first, 1, cause).into());
        }
        checks.apply(&mut recordings, None, monitor)?;
        let held_out = &model.any().teachers().held_out & &recordings.groups();
        recordings.keep_players(|player| !held_out.contains(player.group()));
        if recordings.infos.is_empty() {
            let cause = "the model holds out every player here, to be tested on them";
            return Err(Problem::new(&first, cause).hint("name those that it learned from").into());
        }
        let (recordings, elsewhere): (Vec<_>, Vec<_>) = (recordings.into_recordings()?.into_iter())
            .partition(|recording| game.maps.contains(&recording.header.map));
        if let Some(other) = elsewhere.first() {
            let cause = format!("{} has no map `{}`", game.title(), other.header.map);
            if recordings.is_empty() {
                return Err(other.problem(cause).into());
            }
            monitor.warn([other.problem(cause + ", so play on such maps is left out")]);
        }
        let people = Self { recordings, held_out };
        if !game.outcomes.iter().any(|name| people.has_outcome(name.as_str())) {
            let cause = "the recordings and the game share no outcome, so only timing is matched";
            monitor.warn([Problem::new(&first, cause).hint(
                "record outcomes, such as `won` or `score`, under the game's names for them",
            )]);
        }
        Ok(people)
    }

    pub fn groups(&self) -> impl Iterator<Item = String> {
        let players = self.recordings.iter().flat_map(|recording| &recording.header.players);
        BTreeSet::from_iter(players.map(|player| player.group().to_owned())).into_iter()
    }

    pub fn maps(&self) -> Vec<String> {
        let maps = self.recordings.iter().map(|recording| recording.header.map.to_string());
        BTreeSet::from_iter(maps).into_iter().collect()
    }

    /// As long as the people were given or, where play ends a match, far longer than most took. An
    /// agent that is stuck would otherwise use up the ticks.
    pub fn time_limit(&self, game: &GameSpec) -> Seconds {
        let lengths = Vec::from_iter(self.recordings.iter().map(|it| it.duration().0));
        let [short, usual, long] =
            [0.25, 0.5, 0.9].map(|share| quantile(lengths.clone(), share).unwrap_or(0.0));
        let ends_by_play = self.has_outcome(WON) || self.has_outcome(DURATION);
        Seconds(match !ends_by_play && long <= short * SAME_LENGTH {
            true => usual,
            false => game.time_limit.0.min(2.0 * long),
        })
    }

    fn has_outcome(&self, name: &str) -> bool {
        let ticks = self.recordings.iter().flat_map(|recording| &recording.ticks);
        let mut values = ticks.flat_map(|tick| &tick.outcomes).flat_map(|it| it.values.iter());
        values.any(|(known, _)| known.as_str() == name)
    }
}
