//! Draws the point and the args of an order.

use playalike_scene::{Random, View};

use super::Parameter;
use super::policy::{index_features, nearest_kind, observe};
use crate::choice::Feature;
use crate::{Intent, Model, Ticked};

#[derive(Default)]
pub(crate) struct Workspace {
    features: Vec<(Feature, f32)>,
    probabilities: Vec<f64>,
}

impl Model {
    /// Draws what the tree's order leaves open.
    pub(crate) fn complete_order(
        &self,
        (ticked, view, player): (&Ticked, &View<'_>, Option<usize>),
        intent: &mut Intent,
        memory: &mut [u8],
        random: &mut Random,
        Workspace { features, probabilities }: &mut Workspace,
    ) {
        let Some((order, leaf)) = intent.order.zip(ticked.ordered_by) else { return };
        let last_choices = &mut memory[self.last_choices..];
        for (policy, last) in self.parameters.iter().zip(last_choices) {
            if policy.verb != order.verb || self.tree.gives(leaf, order.verb, policy.parameter()) {
                continue;
            }
            observe(
                view,
                policy.uses_notices().then_some(&self.tree.settings),
                order.target,
                features,
            );
            features
                .extend(nearest_kind(&policy.choices, &|anchor| anchor.pose(view, order.target)));
            let indices = [f32::from(*last), player.map_or(0.0, |index| index as f32 + 1.0)];
            features.extend(index_features().into_iter().zip(indices));
            for (name, value) in intent.args.iter() {
                features.extend(Parameter::Arg(name).feature().reading(value));
            }
            policy.probabilities(view, order.target, features, probabilities);
            let mut left = random.unit();
            let drawn = probabilities.iter().position(|chance| {
                left -= chance;
                left < 0.0
            });
            let Some(index) = drawn else { continue };
            *last = (index + 1) as u8;
            let value = policy.choices[index].draw(view, order.target, random);
            policy.parameter().put(value.unwrap_or_default(), intent);
        }
    }
}
