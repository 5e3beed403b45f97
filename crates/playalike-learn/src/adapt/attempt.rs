//! One run of the ghost with a set of cases, and a log of what the tree did.

use playalike_scene::expr::Variables;
use playalike_tree::modifiers::{Answer, Form, Mind, Modifier, Occasion, Site};
use playalike_tree::{Blackboard, Movement, NodeId, Status, Ticked};

use super::route::{Level, Route};
use crate::ghost::{Acted, Ghost, GhostMind};
use crate::script::{Case, Intervention, Script};

/// A node's result on one tick.
pub type Visit = (NodeId, Status);

#[derive(Clone, Copy)]
pub struct Moment {
    /// Where its visits end.
    end: usize,
    /// Whether the route's variable held the player's target.
    pub is_aimed: bool,
    is_walking: bool,
}

#[derive(Default)]
pub struct Attempt {
    pub acted: Option<Acted>,
    /// The cases that intervened.
    pub fired: Vec<Case>,
    /// The preferences that would have let the player's target through where it was dropped.
    pub missed_preferences: Vec<Case>,
    pub moments: Vec<Moment>,
    visits: Vec<Visit>,
}

impl Attempt {
    /// Runs one level of a route by itself. It keeps a log only when given the route.
    pub fn of_subtree(
        ghost: &mut Ghost<'_>,
        level: Level,
        cases: &[Case],
        route: Option<&Route>,
    ) -> Self {
        let script = Script {
            cases,
            target: ghost.step.action.target,
            interval: ghost.trace.interval,
            moment: 0,
        };
        let mut logger = Logger { script, root: level.node, route, attempt: Self::default() };
        let acted = ghost.run(level.node, level.inferred, &mut logger);
        Self { acted, ..logger.attempt }
    }

    /// Runs the whole tree. If it does the right thing early, adds a Delay, rewinds and verifies.
    pub fn of_whole_tree(ghost: &mut Ghost<'_>, cases: &[Case], route: Option<&Route>) -> Self {
        let attempt = Self::of_subtree(ghost, Level::WHOLE_TREE, cases, route);
        match attempt.acted {
            Some(Acted { order, leaf, moment })
                if order == ghost.step.order()
                    && moment < ghost.step.due
                    && ghost.tree.site_at(leaf, Modifier::Delay).is_some() =>
            {
                let delay =
                    Case { node: leaf, intervention: Intervention::Delay(ghost.step.due - moment) };
                Self::of_subtree(ghost, Level::WHOLE_TREE, &[cases, &[delay]].concat(), route)
            }
            _ => attempt,
        }
    }

    /// Whether the ghost was still walking to the player's target when its time ran out.
    pub fn ends_on_its_way(&self) -> bool {
        self.moments.last().is_some_and(|last| last.is_aimed && last.is_walking)
    }

    /// The nodes that were ticked in a moment, children before their parents.
    pub fn visits(&self, moment: usize) -> &[Visit] {
        let start = moment.checked_sub(1).map_or(0, |before| self.moments[before].end);
        &self.visits[start..self.moments[moment].end]
    }

    pub fn status(&self, moment: usize, node: NodeId) -> Option<Status> {
        self.visits(moment).iter().find(|(visited, _)| *visited == node).map(|&(_, status)| status)
    }
}

struct Logger<'a> {
    script: Script<'a>,
    root: NodeId,
    route: Option<&'a Route>,
    attempt: Attempt,
}

impl Mind for Logger<'_> {
    const HEEDS_EARLIER: bool = false;

    fn attends(&self, site: &Site) -> bool {
        site.modifier == Modifier::SetPreference
            && self.route.is_some_and(|route| route.producers.contains(&site.node))
            || self.script.cases.iter().any(|case| case.is_at(site))
    }

    fn answer(&mut self, occasion: &Occasion<'_>) -> Answer {
        let site = occasion.tree.site(occasion.site);
        let answer = self.script.answer(occasion);
        let Attempt { fired, missed_preferences, .. } = &mut self.attempt;
        if answer != Answer::AsWritten {
            fired.extend(
                self.script.cases.iter().find(|case| case.is_at(site) && !fired.contains(case)),
            );
        } else if let Some(wanted) =
            occasion.candidates.iter().find(|one| Some(one.entity) == self.script.target)
        {
            let (is_dropped, intervention) = match site.form {
                Form::Choice => {
                    (occasion.written_choice() != Some(wanted.entity), Intervention::Prefer)
                }
                _ => (!wanted.is_accepted, Intervention::DeactivateFilter),
            };
            let case = Case { node: site.node, intervention };
            if is_dropped && !missed_preferences.contains(&case) {
                missed_preferences.push(case);
            }
        }
        answer
    }

    fn ticked(&mut self, node: NodeId, status: Status) {
        if self.route.is_none() {
            return;
        }
        let Attempt { visits, moments, .. } = &mut self.attempt;
        // A first pass through the tree that only heard how the last action went tells nothing.
        let start = moments.last().map_or(0, |moment| moment.end);
        if visits[start..].last().is_some_and(|&(last, _)| last == self.root) {
            visits.truncate(start);
        }
        visits.push((node, status));
    }
}

impl GhostMind for Logger<'_> {
    fn begin_moment(&mut self, moment: usize) {
        self.script.moment = moment;
    }

    fn end_moment(&mut self, blackboard: Blackboard<'_>, ticked: &Ticked) {
        let Some(route) = self.route else { return };
        self.attempt.moments.push(Moment {
            end: self.attempt.visits.len(),
            is_aimed: route
                .target
                .is_none_or(|target| blackboard.get(target).entity() == self.script.target),
            is_walking: matches!(ticked.intent.movement, Movement::Toward { .. }),
        });
    }
}
