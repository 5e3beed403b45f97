//! Sets the dials of a model of either method.

use std::path::Path;
use std::sync::Arc;

use playalike_context::Tuning;
use playalike_scene::Problem;
use playalike_tree::{Dials, skill_band};

use crate::AnyModel;

const LISTED: &str = "`playalike tune MODEL` lists those that it has";
/// Each takes a search for a hint.
const MOST_NAMED: usize = 100;

#[doc(hidden)]
impl AnyModel {
    pub fn control_dials(&self) -> Vec<String> {
        let mut names = Vec::new();
        for name in self.contexts().iter().flat_map(playalike_context::Model::control_dials) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }

    /// Messages call the dials `source`.
    pub fn tuned(&self, dials: Dials, source: &Path) -> Result<Self, Vec<Problem>> {
        if self.trained_on().is_none() && dials != Dials::default() {
            return Err(vec![Problem::new(source, "only a model that has learned has dials")]);
        }
        let mut model = self.clone();
        let mut problems = model.tune(dials, source);
        // A saved dial that no longer fits has had its warning, and may fit again once the model is learned again.
        problems.retain(|problem| self.warnings().iter().all(|known| known.cause != problem.cause));
        if problems.is_empty() { Ok(model) } else { Err(problems) }
    }

    /// Sets the dials that fit, and gives a problem in `file` for each that does not.
    pub(crate) fn tune(&mut self, mut dials: Dials, file: &Path) -> Vec<Problem> {
        let (known, mut problems) = (self.control_dials(), Vec::new());
        dials.controls.retain(|name, factor| {
            let is_within = (0.01..=100.0).contains(factor);
            if !is_within {
                let cause =
                    format!("the factor of `{name}` is {factor}, and must be from 0.01 to 100");
                problems.push(Problem::new(file, cause));
            } else if !known.contains(name) && problems.len() < MOST_NAMED {
                let problem =
                    Problem::new(file, format!("the model has no tendency or bias `{name}`"));
                problems.push(problem.hint(LISTED).suggest(name, known.iter().map(String::as_str)));
            }
            is_within
        });
        let contexts = match self {
            Self::Tree(model) => {
                let model = Arc::make_mut(model);
                problems.extend(model.choices.tune(dials, file));
                dials = model.tuning.dials.clone();
                &mut model.movements[..]
            }
            Self::Contexts(model) => {
                let mut own = Dials::default();
                (own.like, own.controls, own.calibrated_on) =
                    (dials.like, dials.controls, dials.calibrated_on);
                let can_rank = model.trackers.iter().any(Option::is_some);
                own.skill = dials.skill.filter(|skill| can_rank && (0.0..=1.0).contains(skill));
                if can_rank && dials.skill != own.skill {
                    problems.push(Problem::new(file, "the skill must be from 0 to 1"));
                } else if (dials.humanness, dials.skill, dials.movement)
                    != (own.humanness, own.skill, own.movement)
                    || !dials.modifiers.is_empty()
                {
                    let cause = "a model of contexts has only the dials `like`, `controls` and, if it has learned a tracker, `skill`";
                    problems.push(Problem::new(file, cause));
                }
                if let Some(name) = own.like.as_ref().filter(|name| !model.players.contains(name)) {
                    let problem = Problem::new(
                        file,
                        format!("the model has no persona of a player `{name}`"),
                    );
                    problems.push(
                        problem
                            .hint(LISTED)
                            .suggest(name, model.players.iter().map(String::as_str)),
                    );
                }
                dials = own;
                std::slice::from_mut(Arc::make_mut(model))
            }
        };
        for model in contexts {
            model.tuning = Tuning::new(&model.behavior, dials.clone());
            model.tuning.cast = cast(model, &dials);
        }
        problems
    }
}

fn cast(model: &playalike_context::Model, dials: &Dials) -> Option<Vec<usize>> {
    if let Some(player) = dials.like.as_ref().and_then(|it| model.players.binary_search(it).ok()) {
        return Some(vec![player]);
    }
    let ability = |player| -model.tracking_error(player);
    Some(skill_band((0..model.players.len()).collect(), &ability, dials.skill?))
}
