//! One learned parameter: a decision list gives the chances of a few choices.

use playalike_scene::{EntityId, Point, Pose, Random, Symbol, Terrain, Value, View};
use serde::{Deserialize, Serialize};

use super::{Anchor, Frame, Parameter};
use crate::Settings;
use crate::choice::{Family, Feature, Measure};
use crate::variables::NoVariables;

/// An entry of `parameters` in `model.json`, which `docs/reference/models.md` describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParameterPolicy {
    pub verb: Symbol,
    /// Without one, it is about the action's point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arg: Option<Symbol>,
    pub choices: Vec<Choice>,
    pub rules: Vec<Rule>,
}

/// A value, a range of numbers, an entity, or a spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// With an `origin`: a spot's offset from it, or nothing for that entity itself.
    pub value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_to: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Anchor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toward: Option<Anchor>,
    /// A spot's standard deviation along each axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scatter: Option<Point>,
    /// How far from a spot a player's point may lie and count as this choice. One without it only
    /// stands for the points that follow no pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub when: Vec<Test>,
    /// How often players made each choice.
    pub counts: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    #[serde(rename = "cue")]
    pub feature: Feature,
    pub above: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_to: Option<f32>,
}

impl Test {
    pub fn holds(&self, features: &[(Feature, f32)]) -> bool {
        let found = features.iter().find(|(feature, _)| *feature == self.feature);
        let amount = found.map_or(0.0, |&(_, it)| it);
        amount > self.above && self.up_to.is_none_or(|most| amount <= most)
    }
}

/// The features whose amount is an index, from 1: of the parameter's last choice, and of the player.
pub fn index_features() -> [Feature; 2] {
    ["previous_choice", "player"].map(|name| Feature::new(Family::Habit, name.into()))
}

/// Replaces the features with those of an action that is being taken.
/// Without the `settings`, it leaves out their Notices.
pub fn observe(
    view: &View<'_>,
    settings: Option<&Settings>,
    target: Option<EntityId>,
    features: &mut Vec<(Feature, f32)>,
) {
    features.clear();
    let mut add = |feature: Feature, value| features.extend(feature.reading(value));
    add(Feature::new(Family::Map, view.level.map), Value::Flag(true));
    for (family, id) in [(Family::Own, Some(view.actor)), (Family::Target, target)] {
        let Some(entity) = id.and_then(|id| view.scene.get(id)) else { continue };
        entity.attributes.iter().for_each(|(name, value)| add(Feature::new(family, name), value));
        if family == Family::Target {
            add(Measure::Kind.feature(), Value::Symbol(entity.kind()));
            let path = view.path_to(Value::Entity(entity.id()));
            add(Measure::Path.feature(), Value::Number(path.into()));
        }
    }
    let it = target.map_or(Value::Nothing, Value::Entity);
    for (name, notice) in settings.iter().flat_map(|it| &it.notices) {
        add(Feature::new(Family::Notice, *name), notice.eval(view, &NoVariables, it));
    }
}

/// Of the kinds that these choices go by, which one is nearest. Players tend to go by that one.
pub fn nearest_kind(
    choices: &[Choice],
    pose: &dyn Fn(Anchor) -> Option<Pose>,
) -> Option<(Feature, f32)> {
    let (mut nearest, mut least) = (None, f32::INFINITY);
    for anchor in choices.iter().flat_map(|choice| [choice.origin, choice.toward]) {
        if let Some(anchor @ Anchor::Nearest(kind)) = anchor
            && let Some(its) = pose(anchor)
            && let distance = pose(Anchor::Actor)?.position.distance(its.position)
            && distance < least
        {
            (nearest, least) = (Some(kind), distance);
        }
    }
    Feature::new(Family::DecisionPoint, "nearest".into()).reading(Value::Symbol(nearest?))
}

impl Choice {
    fn frame(&self, view: &View<'_>, target: Option<EntityId>) -> Option<Frame> {
        Frame::new(self.origin?, self.toward, &|anchor| anchor.pose(view, target))
    }

    pub fn draw(
        &self,
        view: &View<'_>,
        target: Option<EntityId>,
        random: &mut Random,
    ) -> Option<Value> {
        Some(match (self.value, self.origin, self.up_to) {
            (Value::Nothing, Some(anchor), _) => Value::Entity(anchor.entity(view, target)?.id()),
            (Value::Point(mut offset), Some(_), _) => {
                // Nearly normal, and never beyond three deviations.
                let mut noise =
                    || 2.0 * (random.unit() + random.unit() + random.unit() - 1.5) as f32;
                let scatter = self.scatter.unwrap_or_default();
                offset.x += scatter.x * noise();
                offset.y += scatter.y * noise();
                let mut point = self.frame(view, target)?.point_at(offset);
                if let Terrain::Grid(_) = view.level.terrain {
                    (point.x, point.y) = (point.x.round(), point.y.round());
                }
                point.is_finite().then_some(Value::Point(point))?
            }
            (Value::Number(least), _, Some(most)) => {
                let number = least + (most - least) * random.unit();
                let is_whole = least.round() == least && most.round() == most;
                Value::Number(if is_whole { number.round() } else { number })
            }
            (value, ..) => value,
        })
    }
}

impl ParameterPolicy {
    pub fn uses_notices(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.when).any(|it| it.feature.family == Family::Notice)
    }

    pub fn parameter(&self) -> Parameter {
        self.arg.map_or(Parameter::Point, Parameter::Arg)
    }

    /// Each choice's chance. One whose origin is not there has none, and if that leaves no other,
    /// the last choice has it all.
    pub fn probabilities(
        &self,
        view: &View<'_>,
        target: Option<EntityId>,
        features: &[(Feature, f32)],
        probabilities: &mut Vec<f64>,
    ) {
        let rule = self.rules.iter().find(|rule| rule.when.iter().all(|test| test.holds(features)));
        probabilities.clear();
        let mut total = 0.0;
        for (index, choice) in self.choices.iter().enumerate() {
            let count = *rule.and_then(|rule| rule.counts.get(index)).unwrap_or(&0.0);
            let is_open =
                count > 0.0 && (choice.origin.is_none() || choice.frame(view, target).is_some());
            let is_last_resort = total == 0.0 && index + 1 == self.choices.len();
            let weight = if is_open { count.into() } else { f64::from(is_last_resort) };
            total += weight;
            probabilities.push(weight);
        }
        probabilities.iter_mut().for_each(|weight| *weight /= total);
    }
}
