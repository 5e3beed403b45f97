//! One run of the ghost with a set of cases, and a log of what the tree did.

use playalike_scene::expr::Variables;
use playalike_tree::modifiers::{Answer, DecisionPoint, Form, Modifier, ModifierDecider, Site};
use playalike_tree::{Blackboard, Decorator, Flow, Kind, Movement, NodeId, Status, Ticked, Tree};

use super::route::{Level, Route};
use crate::Step;
use crate::ghost::{Acted, Ghost, GhostDecider};
use crate::script::{Case, Intervention, Script};

/// Room for most logs, since growing one is slow.
const USUAL_MOMENTS: usize = 48;
const USUAL_VISITS: usize = 1024;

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
        Self::run(ghost, level, cases, route, None)
    }

    /// Runs the whole tree. If it does the right thing early, adds a Delay, rewinds and verifies.
    pub fn of_whole_tree(ghost: &mut Ghost<'_>, cases: &[Case], route: Option<&Route>) -> Self {
        let step = ghost.step;
        let attempt = Self::run(ghost, Level::WHOLE_TREE, cases, route, Some(step));
        match attempt.acted {
            Some(Acted { order, leaf, moment, has_other_parameters: false })
                if order == step.order()
                    && moment < step.due
                    && !attempt.has_delay()
                    && ghost.tree.site_at(leaf, Modifier::Delay).is_some() =>
            {
                let delay =
                    Case { node: leaf, intervention: Intervention::Delay(step.due - moment) };
                Self::of_subtree(ghost, Level::WHOLE_TREE, &[cases, &[delay]].concat(), route)
            }
            _ => attempt,
        }
    }

    fn run(
        ghost: &mut Ghost<'_>,
        level: Level,
        cases: &[Case],
        route: Option<&Route>,
        awaited: Option<&Step<'_>>,
    ) -> Self {
        let (target, interval) = (ghost.step.action.target, ghost.trace.interval);
        let script = Script { cases, target, interval, moment: 0 };
        let mut attempt = Self::default();
        if route.is_some() {
            attempt.moments.reserve(USUAL_MOMENTS);
            attempt.visits.reserve(USUAL_VISITS);
        }
        let mut logger = LoggingDecider { script, root: level.node, route, awaited, attempt };
        let acted = ghost.run(level.node, level.inferred, &mut logger);
        Self { acted, ..logger.attempt }
    }

    fn has_delay(&self) -> bool {
        self.fired.iter().any(|case| case.modifier() == Modifier::Delay)
    }

    /// Whether the ghost was still walking to the player's target when its time ran out.
    pub fn ends_on_its_way(&self) -> bool {
        self.moments.last().is_some_and(|last| last.is_aimed && last.is_walking)
    }

    /// The node, other than a plain selector, that kept the route shut or cut it off.
    pub fn stopper(&self, tree: &Tree, route: &Route) -> Option<NodeId> {
        let moments = 0..self.moments.len();
        let is_standard = |&node: &NodeId| {
            let kind = tree.kind(node);
            matches!(kind, Kind::Control(_) | Kind::Decorator(_)) && !kind.is_selector()
                || matches!(kind, Kind::Selector { flow: Flow::Remember, .. })
        };
        tree.lineage(route.leaf).filter(is_standard).find(|&node| {
            let last = moments.clone().rfind(|&moment| self.status(moment, node).is_some());
            let below = route.preferred_child(tree, node);
            last.zip(below).is_some_and(|(moment, below)| self.status(moment, below).is_none())
                || self.is_cut_off_by(node, tree)
        })
    }

    fn is_cut_off_by(&self, node: NodeId, tree: &Tree) -> bool {
        let status = |moment, node| self.status(moment, node);
        let gives_up =
            |at| status(at, node) == Some(Status::Failure) && status(at, node.next()).is_none();
        matches!(tree.kind(node).decorator(), Some(Decorator::Timeout { .. }))
            && (0..self.moments.len()).any(gives_up)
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

struct LoggingDecider<'a> {
    script: Script<'a>,
    root: NodeId,
    route: Option<&'a Route>,
    /// The action that the ghost must not take too soon.
    awaited: Option<&'a Step<'a>>,
    attempt: Attempt,
}

impl LoggingDecider<'_> {
    /// An `Act` acts as soon as it starts, so its Delay is known by then, which spares a rewind.
    fn pause(&mut self, awaited: &Step<'_>, point: &DecisionPoint<'_>, leaf: NodeId) -> Answer {
        if matches!(*point.tree.kind(leaf), Kind::Act { verb, .. } if verb == awaited.action.verb)
            && point.subject == awaited.action.target
            && self.script.moment < awaited.due
            && !self.attempt.has_delay()
        {
            let intervention = Intervention::Delay(awaited.due - self.script.moment);
            self.attempt.fired.push(Case { node: leaf, intervention });
        }
        Script { cases: &self.attempt.fired, ..self.script }.answer(point)
    }
}

impl ModifierDecider for LoggingDecider<'_> {
    fn attends(&self, site: &Site) -> bool {
        site.modifier == Modifier::Delay && self.awaited.is_some()
            || site.modifier == Modifier::SetPreference
                && self.route.is_some_and(|route| route.producers.contains(&site.node))
            || self.script.cases.iter().any(|case| case.is_at(site))
    }

    fn answer(&mut self, point: &DecisionPoint<'_>) -> Answer {
        let site = point.tree.site(point.site);
        if let Some(awaited) = self.awaited.filter(|_| site.modifier == Modifier::Delay) {
            return self.pause(awaited, point, site.node);
        }
        let answer = self.script.answer(point);
        let Attempt { fired, missed_preferences, .. } = &mut self.attempt;
        if answer != Answer::AsWritten {
            fired.extend(
                self.script.cases.iter().find(|case| case.is_at(site) && !fired.contains(case)),
            );
        } else if let Some(wanted) =
            point.candidates.iter().find(|one| Some(one.entity) == self.script.target)
        {
            let (is_dropped, intervention) = match site.form {
                Form::Choice => {
                    (point.written_choice() != Some(wanted.entity), Intervention::Prefer)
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

impl GhostDecider for LoggingDecider<'_> {
    fn begin_moment(&mut self, moment: usize) {
        self.script.moment = moment;
    }

    fn end_moment(&mut self, blackboard: Blackboard<'_>, ticked: &Ticked) {
        let Some(route) = self.route else { return };
        let holds_target = |target| blackboard.get(target).entity() == self.script.target;
        self.attempt.moments.push(Moment {
            end: self.attempt.visits.len(),
            is_aimed: route.target.is_none_or(holds_target),
            is_walking: matches!(ticked.request.movement, Movement::Toward { .. }),
        });
    }
}
