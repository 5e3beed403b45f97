//! A tree's verdict on each of a player's actions.

use std::collections::BTreeSet;

use playalike_agent::AnyModel;
use playalike_learn::{GhostRun, Step, Trace, ghost_runs, naming};
use playalike_scene::EntityId;
use playalike_scene::recording::Recording;
use playalike_tree::Model;
use serde_json::{Value, json};

use crate::habits;
use crate::project::Project;

const MOST_EXAMPLES: usize = 12;
const MOST_FROM_ONE_TRACE: usize = 6;

fn traces<'a>(model: &Model, recording: &'a Recording) -> Vec<Trace<'a>> {
    Trace::all(std::slice::from_ref(recording), &model.tree.settings, &mut Vec::new())
}

pub fn described(model: &Model, recording: &Recording, player: EntityId) -> Vec<Value> {
    let Some(trace) =
        traces(model, recording).into_iter().find(|trace| trace.player.entity == player)
    else {
        return Vec::new();
    };
    let tree = &model.tree;
    let describe = |(step, GhostRun { trail, order, verdict }): (&Step<'_>, GhostRun)| {
        let firings: BTreeSet<_> =
            verdict.iter().flat_map(|explained| &explained.firings).collect();
        let firings = firings.into_iter().map(|firing| {
            json!({ "kind": firing.modifier, "habit": naming::habit(tree, firing.modifier, firing.node, false) })
        });
        let unexplained = verdict.as_ref().err().map(|unexplained| {
            let (reason, advice) = unexplained.reason.describe();
            json!({ "reason": reason, "advice": advice, "line": unexplained.node.map(|node| tree.document.origin(tree.info(node).line).1) })
        });
        json!({
            "start": step.start,
            "end": recording.ticks[step.action_tick].time,
            "deed": { "verb": step.action.verb, "target": step.action.target },
            "ghost_deed": order.map(|order| json!({ "verb": order.verb, "target": order.target })),
            "interval": trace.interval,
            "trail": trail,
            "firings": Value::from_iter(firings),
            "unexplained": unexplained,
        })
    };
    trace.steps.iter().zip(ghost_runs(tree, model.preset, &trace)).map(describe).collect()
}

/// Steps that show a habit, from these recordings in turn.
pub fn examples(project: &Project, files: &[String], model: &AnyModel, habit: usize) -> Vec<Value> {
    let AnyModel::Tree(model) = model else { return Vec::new() };
    let Some(habit) = habits::all(model).nth(habit) else { return Vec::new() };
    let is_example = |ghost_runs: &GhostRun| {
        ghost_runs.verdict.as_ref().is_ok_and(|explained| habit.is_among(model, &explained.firings))
    };
    let mut found = Vec::new();
    let open = |file| Recording::open(&project.path(file).ok()?, &mut Vec::new()).ok();
    for (file, recording) in files.iter().filter_map(|file| Some((file, open(file)?))) {
        for trace in traces(model, &recording) {
            let runs = ghost_runs(&model.tree, model.preset, &trace);
            let steps =
                trace.steps.iter().zip(runs).filter(|(_, ghost_runs)| is_example(ghost_runs));
            found.extend(steps.take(MOST_FROM_ONE_TRACE).map(|(step, _)| {
                json!({
                    "file": file,
                    "player": trace.player.entity,
                    "name": trace.player.name,
                    "time": step.start,
                    "since_start": step.start - recording.ticks[0].time,
                    "verb": step.action.verb,
                })
            }));
            if found.len() >= MOST_EXAMPLES {
                return found;
            }
        }
    }
    found
}
