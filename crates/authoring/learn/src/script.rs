//! While a tree is adapted, its modifiers intervene deterministically, in the cases that they cover.

use playalike_scene::expr::{VarId, Variables};
use playalike_scene::{EntityId, Seconds};
use playalike_tree::NodeId;
use playalike_tree::modifiers::{Answer, DecisionPoint, Modifier, RESTART_WINDOW, Site};

/// What one modifier does during one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Intervention {
    /// Pauses this many moments before acting on the player's target.
    Delay(usize),
    IgnoreCondition,
    /// Restarts at this moment or, without one, at every moment.
    RestartCaller(Option<usize>),
    DeactivateFilter,
    /// Takes the player's target.
    Prefer,
    /// Passes over the child, but not while this variable holds the player's target.
    Suppress {
        unless: Option<VarId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Case {
    pub node: NodeId,
    pub intervention: Intervention,
}

impl Case {
    pub fn modifier(&self) -> Modifier {
        match self.intervention {
            Intervention::Delay(_) => Modifier::Delay,
            Intervention::IgnoreCondition => Modifier::IgnoreCondition,
            Intervention::RestartCaller(_) => Modifier::RestartCaller,
            Intervention::DeactivateFilter | Intervention::Prefer => Modifier::SetPreference,
            Intervention::Suppress { .. } => Modifier::Suppress,
        }
    }

    pub fn is_at(&self, site: &Site) -> bool {
        self.node == site.node && self.modifier() == site.modifier
    }
}

/// The cases of one step, as they answer.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub cases: &'a [Case],
    pub target: Option<EntityId>,
    pub interval: Seconds,
    pub moment: usize,
}

impl Script<'_> {
    pub fn duration(&self, moments: usize) -> Seconds {
        Seconds(self.interval.0 * moments as f64)
    }

    pub fn answer(&self, point: &DecisionPoint<'_>) -> Answer {
        let site = point.tree.site(point.site);
        if site.form.is_choice() {
            return self.choose(site, point);
        }
        let Some(case) = self.cases.iter().find(|case| case.is_at(site)) else {
            return Answer::AsWritten;
        };
        match case.intervention {
            Intervention::Delay(moments) if point.subject == self.target => {
                Answer::After(self.duration(moments))
            }
            Intervention::Delay(_) => Answer::AsWritten,
            Intervention::RestartCaller(moment) => {
                let moments_left = moment.unwrap_or(self.moment).checked_sub(self.moment);
                let wait = moments_left.map(|moments| self.duration(moments));
                wait.filter(|&wait| !RESTART_WINDOW.reached_by(wait))
                    .map_or(Answer::AsWritten, Answer::After)
            }
            Intervention::Suppress { unless: Some(variable) }
                if point.blackboard.get(variable).entity() == self.target =>
            {
                Answer::AsWritten
            }
            _ => Answer::Intervene,
        }
    }

    /// A joint choice takes what its Filter and its SetFromList would take one after the other.
    fn choose(&self, site: &Site, point: &DecisionPoint<'_>) -> Answer {
        let has = |node, intervention| self.cases.contains(&Case { node, intervention });
        let keeps_all = has(site.node, Intervention::DeactivateFilter);
        let prefers = has(site.partner().unwrap_or(site.node), Intervention::Prefer);
        let kept = point.candidates.iter().filter(|one| one.is_accepted || keeps_all);
        let mut offered = kept.map(|one| one.entity);
        let preferred = offered.clone().find(|&entity| prefers && Some(entity) == self.target);
        let chosen =
            preferred.or(offered.next()).filter(|&entity| Some(entity) != point.written_choice());
        chosen.map_or(Answer::AsWritten, Answer::Choose)
    }
}
