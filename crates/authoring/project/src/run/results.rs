//! How agents fared in their matches.

use std::collections::BTreeMap;

use playalike_agent::AnyModel;
use playalike_game::{GameSpec, Habits, ScriptCounts};
use playalike_learn::statistics::{MeanAndDeviation, grouped};
use playalike_output::Summary;
use playalike_output::table::{Table, counted, decimals, precise_percent, thousands};
use playalike_scene::Symbol;
use playalike_scene::recording::Recording;
use playalike_tree::movement::Ground;
use serde::Serialize;
use serde_json::json;

use crate::recording_set::RecordingSet;

/// What [`run`](crate::run()) gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Played {
    /// One for each match, unless the options say not to keep them.
    pub recordings: RecordingSet,
    /// By map, and then by number.
    pub matches: Vec<MatchResult>,
    /// The mean and deviation of each outcome on each map.
    pub summary: Summary,
}

/// How one match ended.
#[derive(Clone, Debug)]
pub struct MatchResult {
    /// Where it was played.
    pub map: Symbol,
    /// For each player or team, a number for each of the game's outcomes.
    pub outcomes: Vec<Vec<f64>>,
    pub(super) counts: ScriptCounts,
    pub(super) habits: Option<Habits>,
    pub(super) keys: String,
}

/// The shares of agents' play that scripts were in control of.
#[derive(Clone, Copy, Serialize)]
pub struct ScriptShares {
    pub ticks: f64,
    pub actions: f64,
}

#[doc(hidden)]
impl Played {
    pub(super) fn new(
        game: &GameSpec,
        model: &AnyModel,
        played: Vec<(MatchResult, Option<Recording>)>,
        ground: Ground,
    ) -> Self {
        let (matches, recordings): (Vec<_>, Vec<_>) = played.into_iter().unzip();
        let has_movement = model.tree().is_some_and(|model| model.has_movement_on(ground));
        let json = json!({ "matches": matches.len(), "learned_movement": has_movement });
        let recordings = Vec::from_iter(recordings.into_iter().flatten()).into();
        let mut played =
            Self { recordings, matches, summary: Summary { text: String::new(), json } };
        played.describe_outcomes(game, matches!(model, AnyModel::Contexts(_)));
        played.describe_habits();
        played
    }

    /// One of the game's outcomes, by map.
    pub fn outcome(&self, index: usize) -> BTreeMap<String, MeanAndDeviation> {
        self.by_map(|matches| {
            let sides = matches.iter().flat_map(|played| &played.outcomes);
            MeanAndDeviation::of(&Vec::from_iter(sides.filter_map(|side| side.get(index).copied())))
        })
    }

    pub fn script_shares(&self) -> BTreeMap<String, ScriptShares> {
        self.by_map(|matches| {
            let total = |count: fn(ScriptCounts) -> usize| {
                matches.iter().map(|played| count(played.counts)).sum::<usize>() as f64
            };
            ScriptShares {
                ticks: total(|it| it.scripted_ticks) / total(|it| it.ticks).max(1.0),
                actions: total(|it| it.scripted_actions) / total(|it| it.actions).max(1.0),
            }
        })
    }

    fn by_map<T>(&self, sum_up: impl Fn(&[&MatchResult]) -> T) -> BTreeMap<String, T> {
        let by_map = grouped(self.matches.iter().map(|played| (played.map.to_string(), played)));
        by_map.into_iter().map(|(map, matches)| (map, sum_up(&matches))).collect()
    }

    fn describe_outcomes(&mut self, game: &GameSpec, has_contexts: bool) {
        let outcomes = Vec::from_iter((0..game.outcomes.len()).map(|index| self.outcome(index)));
        let shares = self.script_shares();
        let header =
            game.outcomes.iter().flat_map(|name| [format!("mean {name}"), "deviation".into()]);
        let scripted = ["scripted ticks", "scripted actions"].into_iter().filter(|_| has_contexts);
        let matches = counted(self.matches.len() / shares.len().max(1), "match");
        let title = format!("Outcomes of {matches} on each map");
        let mut table = Table::new(&title, header.chain(scripted.map(String::from)));
        for (map, share) in &shares {
            let spreads = outcomes.iter().map(|by_map| by_map[map]);
            let figures =
                spreads.flat_map(|it| [it.mean, it.deviation].map(|value| decimals(value, 1)));
            let shares = [share.ticks, share.actions].into_iter().filter(|_| has_contexts);
            table.row(map, figures.chain(shares.map(precise_percent)));
        }
        let outcomes =
            BTreeMap::from_iter(game.outcomes.iter().map(|name| name.as_str()).zip(outcomes));
        self.summary.text += &table.to_string();
        self.summary.json["scores"] = json!(outcomes.get("score"));
        self.summary.json["outcomes"] = json!(outcomes);
        self.summary.json["scripted"] = json!(has_contexts.then_some(shares));
    }

    fn describe_habits(&mut self) {
        let each = self.matches.iter().filter_map(|played| played.habits.clone());
        let Some(habits) = each.reduce(Habits::joined) else { return };
        let title = format!("Habits over {}", counted(habits.episodes.1, habits.episodes.0));
        let mut table = Table::new(&title, ["rate", "decision points"]);
        for (_, description, count) in habits.counted() {
            table.row(description, [precise_percent(count.rate()), thousands(count.chances)]);
        }
        self.summary.text.extend(table.rows.first().map(|_| table.to_string()));
        self.summary.add_json(json!(habits));
    }
}
