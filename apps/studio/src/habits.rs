//! A model's modifiers as habits, told apart and counted as the report does it.

use playalike_learn::{Firing, naming};
use playalike_tree::modifiers::{Form, SiteId};
use playalike_tree::{Model, NodeId};
use serde_json::{Value, json};

/// A joint choice is two of them, which share a dial.
#[derive(Clone, Copy, PartialEq)]
pub struct Habit {
    pub site: SiteId,
    /// The node below the modifier.
    pub node: NodeId,
}

/// The page knows each by its place here.
pub fn all(model: &Model) -> impl Iterator<Item = Habit> {
    let habits = model.tree.sites().flat_map(|(id, site)| {
        [site.node].into_iter().chain(site.partner()).map(move |node| Habit { site: id, node })
    });
    // Most joint choices are there for one of their two habits.
    habits.filter(|habit| {
        habit
            .counts(model)
            .is_none_or(|[times, _]| times > 0 || model.entry(habit.site).interventions == 0)
    })
}

impl Habit {
    /// How often players had it, and how often they could have.
    fn counts(self, model: &Model) -> Option<[usize; 2]> {
        let (entry, site) = (model.entry(self.site), model.tree.site(self.site));
        match site.partner() {
            Some(partner) => Some(entry.by_habit?[usize::from(self.node == partner)]),
            None => Some([entry.interventions, entry.decision_points]),
        }
    }

    pub fn described(self, model: &Model) -> Value {
        let (entry, site) = (model.entry(self.site), model.tree.site(self.site));
        json!({
            "kind": site.modifier,
            "node": self.node.index(),
            "habit": naming::habit(&model.tree, site.modifier, self.node, false),
            "counts": self.counts(model),
            "is_rate": site.form == Form::Rate,
            "name": entry.name(),
            "id": entry.id,
        })
    }

    /// Whether a step that is explained by these interventions is an example of it.
    pub fn is_among(self, model: &Model, firings: &[Firing]) -> bool {
        let site = model.tree.site(self.site);
        let has_fired = |node| firings.contains(&Firing { node, modifier: site.modifier });
        // Taking a rejected candidate may need the SetFromList's modifier too, and is the Filter's habit.
        has_fired(self.node) && (self.node == site.node || !has_fired(site.node))
    }
}
