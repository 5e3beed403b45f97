mod contexts;
mod tree;

use std::collections::BTreeSet;

use playalike_agent::{AnyModel, Error, Model};
use playalike_game::Game;
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary};
use playalike_scene::Problem;
use playalike_scene::recording::Teachers;
use serde_json::{Value, json};

use crate::hold_out;
use crate::name_check::NameCheck;
use crate::recording_set::RecordingSet;
use crate::vetting::Checks;

/// How to [`score`].
#[derive(Clone, Default)]
pub struct ScoreOptions<'a> {
    /// What to accept in the recordings.
    pub checks: Checks,
    /// The recordings' game, against which the behavior is checked too.
    pub game: Option<&'a dyn Game>,
}

/// What [`score`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Score {
    /// The share of the players' next actions or keys that were predicted. None for contexts that
    /// predict only axes.
    pub next_action_accuracy: Option<f64>,
    /// The same for the best predictor that needs no model, such as taking the nearest target.
    pub best_baseline: Option<f64>,
    /// All the figures, with log losses and each baseline.
    pub summary: Summary,
}

/// Tests how well a model predicts players. If it held some out, only those count.
pub fn score(
    model: &Model,
    mut recordings: RecordingSet,
    ScoreOptions { checks, game }: ScoreOptions<'_>,
    monitor: &Monitor,
) -> Result<Score, Error> {
    let model = model.any();
    recordings.check_one_game()?;
    if let Some((data, first)) = model.trained_on().zip(recordings.infos.first())
        && data.game != first.game
    {
        let cause = format!("its game is `{}`, but the model learned `{}`", first.game, data.game);
        return Err(Problem::at(&first.file, 1, cause).into());
    }
    NameCheck { model, allow_unseen: checks.allow_unseen, monitor }
        .against_recordings(&recordings, game)?;
    checks.apply(&mut recordings, Some(model), monitor)?;
    let Teachers { learned_from, held_out } = model.teachers();
    let mut left_out = BTreeSet::new();
    if !held_out.is_disjoint(&recordings.groups()) {
        left_out = &learned_from & &recordings.groups();
        recordings.keep_players(|player| !learned_from.contains(player.group()));
    }
    let seen = &learned_from & &recordings.groups();
    if let Some(first) = seen.first() {
        let groups = counted(seen.len(), "group");
        let cause = format!("the model learned from {groups} named as here, such as `{first}`");
        monitor.warn([Problem::new(model.path(), cause)
            .hint("if they are the same players, the score is too optimistic; `learn --hold-out` sets some aside")]);
    }
    let mut summary = match model {
        AnyModel::Tree(model) => tree::run(model, &recordings, monitor)?,
        AnyModel::Contexts(model) => contexts::run(model, &recordings, monitor)?,
    };
    summary.json["groups_seen_in_learning"] = json!(seen);
    summary.json["teachers_left_out"] = json!(left_out);
    summary.add_sentence(hold_out::tell_of_teachers(left_out.len()));
    let baselines = summary.json["baselines"].as_object().into_iter().flat_map(|all| all.values());
    Ok(Score {
        next_action_accuracy: summary.json["next_action_accuracy"].as_f64(),
        best_baseline: baselines.filter_map(Value::as_f64).reduce(f64::max),
        summary: summary.skipping(recordings.skipped),
    })
}
