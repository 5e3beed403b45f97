//! The network's inputs.

use playalike_scene::{Entity, Symbol, Terrain, Value, View};
use serde::{Deserialize, Serialize};

use super::surroundings::squashed;
use super::{Effect, Goal, Ground, MovementStyle, RecentMoves, surroundings};
use crate::Settings;
use crate::choice::{Family, Feature};
use crate::variables::NoVariables;

/// The last moves are seen in full, and those before them only as a key or none.
const FULL_DELAYS: usize = 4;
const DELAYS: usize = 12;
const FIXED_INPUTS: usize = 6 * FULL_DELAYS + (DELAYS - FULL_DELAYS) + 19;

/// What a network attends to in one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Senses {
    pub ground: Ground,
    /// How far a player walks in one decision.
    pub stride: f32,
    /// Of the map, the walker and the goal.
    #[serde(rename = "cues")]
    pub features: Vec<Feature>,
    /// Of the nearest other player, on a grid.
    #[serde(rename = "neighbor_cues")]
    pub neighbor_features: Vec<Feature>,
    /// The designer's Notices. They tell when there is a hurry.
    pub notices: Vec<Symbol>,
    pub waits: Vec<Wait>,
}

/// A state that players waited out, and never acted in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// A fact of the walker, and one of the goal.
    pub when: [Feature; 2],
    pub aloofness: f32,
}

fn holds(fact: Feature, entity: &Entity) -> bool {
    let value = match fact.family {
        Family::DecisionPoint => Value::Symbol(entity.kind()),
        _ => entity.attributes.get(fact.name),
    };
    fact.fact(value) == Some(fact)
}

fn amount(feature: Feature, value: Value) -> f32 {
    let reading = feature.general().reading(value).filter(|&(read, _)| read == feature);
    reading.map_or(0.0, |(_, amount)| amount)
}

impl Senses {
    pub fn width(&self) -> usize {
        let features = self.features.len()
            + self.neighbor_features.len()
            + self.notices.len().min(RecentMoves::MOST_NOTICES);
        FIXED_INPUTS + MovementStyle::default().len() + features + surroundings::width(self.ground)
    }

    /// `range` is how near is near enough.
    pub fn goal(&self, view: &View<'_>, target: Value, range: f32) -> Option<Goal> {
        let point = view.locate(target)?.position;
        let path = view.navigator().path(view.pose, point);
        let both =
            view.scene.get(view.actor).zip(target.entity().and_then(|id| view.scene.get(id)));
        let aloofness = both.and_then(|(actor, target)| {
            let applies = |wait: &&Wait| holds(wait.when[1], target) && holds(wait.when[0], actor);
            self.waits.iter().filter(applies).map(|wait| wait.aloofness).reduce(f32::max)
        });
        Some(Goal {
            point,
            entity: target.entity(),
            path,
            is_in_range: path <= range,
            is_shut: aloofness.is_some(),
            aloofness: aloofness.filter(|_| surroundings::shares_floor(view)).unwrap_or(0.0),
        })
    }

    /// Replaces the inputs with those of a decision that `recent` has heard and is pursuing.
    pub fn read(
        &self,
        (view, settings): (&View<'_>, &Settings),
        goal: Option<&Goal>,
        recent: &mut RecentMoves,
        style: &MovementStyle,
        inputs: &mut Vec<f32>,
    ) {
        inputs.clear();
        inputs.resize(6 * FULL_DELAYS, 0.0);
        for (delay, flags) in inputs.chunks_exact_mut(6).enumerate() {
            if let Some(flag) = (recent.effect(delay) as usize).checked_sub(1) {
                flags[flag] = 1.0;
            }
        }
        inputs.extend(
            (FULL_DELAYS..DELAYS).map(|delay| f32::from(recent.effect(delay) != Effect::Rested)),
        );
        let time = |decisions: u32, half_at| squashed(decisions as f32, half_at);
        let of_goal = |amount: &dyn Fn(&Goal) -> f32| goal.map_or(0.0, amount);
        inputs.extend([
            time(recent.since_key, 3.0),
            time(recent.since_key, 20.0),
            time(recent.rests[0], 3.0),
            time(recent.rests[1], 3.0),
            time(recent.since_action, 5.0),
            time(recent.since_goal, 5.0),
            time(recent.since_progress, 8.0),
            time(recent.in_range_for, 3.0),
            time(recent.run, 4.0),
            time(recent.age, 12.0),
            time(recent.age, 400.0),
            recent.bustle,
            f32::from(goal.is_none()),
            of_goal(&|goal| f32::from(goal.is_shut)),
            of_goal(&|goal| goal.aloofness),
            of_goal(&|goal| goal.aloofness * f32::from(goal.path <= self.stride)),
            of_goal(&|goal| f32::from(goal.is_in_range)),
            of_goal(&|goal| f32::from(goal.is_in_range && !goal.is_shut)),
            of_goal(&|goal| squashed(goal.path / self.stride, 3.0)),
        ]);
        inputs.extend(style);
        // They take longer than all the rest, so they are read only when something has happened.
        if std::mem::take(&mut recent.is_fresh) != 0 {
            let it = goal.and_then(|goal| goal.entity).map_or(Value::Nothing, Value::Entity);
            for (noticed, name) in recent.noticed.iter_mut().zip(&self.notices) {
                let notice = settings.notices.iter().find(|(known, _)| known == name);
                let value = notice
                    .map_or(Value::Nothing, |(_, notice)| notice.eval(view, &NoVariables, it));
                *noticed = amount(Feature::new(Family::Notice, *name), value);
            }
        }
        inputs.extend(recent.noticed.iter().take(self.notices.len()));
        let [actor, target] =
            [Some(view.actor), goal.and_then(|goal| goal.entity)].map(|id| view.scene.get(id?));
        let attribute = |entity: Option<&Entity>, feature: Feature| {
            entity.map_or(0.0, |entity| amount(feature, entity.attributes.get(feature.name)))
        };
        inputs.extend(self.features.iter().map(|&feature| match feature.family {
            Family::Map => f32::from(feature.name == view.level.map),
            Family::Own => attribute(actor, feature),
            Family::Target => attribute(target, feature),
            _ => f32::from(target.is_some_and(|target| holds(feature, target))),
        }));
        let grid = if let Terrain::Grid(grid) = &view.level.terrain { Some(grid) } else { None };
        let other = grid.and_then(|_| view.neighbor());
        inputs.extend(self.neighbor_features.iter().map(|&feature| attribute(other, feature)));
        other.into_iter().for_each(|other| recent.watch(other.pose));
        match grid {
            Some(grid) => {
                let other = other.map(|other| other.pose);
                surroundings::on_grid(grid, view, goal, other, recent, inputs)
            }
            None => surroundings::in_the_open(view, goal, self.stride, recent, inputs),
        }
    }
}
