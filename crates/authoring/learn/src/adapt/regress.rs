//! The paper's Regress: climbs from an action leaf to the root, and modifies the lowest subtree that
//! fails to predict the player's action when it runs by itself.

use playalike_tree::modifiers::Modifier;
use playalike_tree::{NodeId, Preset, Status};
use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::modify::Modify;
use super::route::Route;
use super::{Reason, Unexplained, segments};
use crate::ghost::{Acted, Ghost};
use crate::script::{Case, Intervention};

/// The most modifiers, besides Delay, in the explanation of one action.
const MAX_CASES: usize = 8;
/// The most runs of the ghost for one action leaf and one action.
const MAX_ATTEMPTS: usize = 400;
/// After a wait, a tree may need to finish and start again before it picks a target.
const MOMENTS_TO_CHOOSE: usize = 2;

/// Lower is better: people know their target when they set off, and seldom depart from the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// Whether the ghost picks the target at another time than the player sets off.
    is_out_of_step: bool,
    interventions: usize,
    breaks_off_after_waiting: bool,
}

/// A depth-first search over the modifications for one step.
pub struct Search<'g, 'a> {
    pub ghost: &'g mut Ghost<'a>,
    preset: Preset,
    /// The first moment or, if both the tree and the player start by waiting, as for the end of a
    /// fight, the one at which either is done with that.
    sets_off: usize,
    /// Whether the player saw such a wait out, and so broke nothing off by setting off.
    has_waited: bool,
    tried: FxHashSet<(usize, Vec<Case>)>,
    best: Option<(Cost, Vec<Case>)>,
    /// The failure nearest to the root, with its level's depth.
    furthest: Option<(usize, Unexplained)>,
}

impl<'g, 'a> Search<'g, 'a> {
    pub fn new(ghost: &'g mut Ghost<'a>, preset: Preset) -> Self {
        let wait = ghost.initial_wait();
        let sets_off =
            if wait == 0 { 0 } else { ghost.player_sets_off().min(wait + MOMENTS_TO_CHOOSE) };
        let has_waited = wait > 0 && sets_off >= wait;
        let tried = FxHashSet::default();
        Self { ghost, preset, sets_off, has_waited, tried, best: None, furthest: None }
    }

    pub fn is_solved(&self) -> bool {
        self.best.is_some()
    }

    pub fn regress_from(&mut self, route: &Route) {
        self.tried.clear();
        self.regress(route, 0, &[]);
        // A subtree that is still waiting on the last target cannot be judged alone with the next.
        if self.sets_off > 0 && self.best.as_ref().is_none_or(|(cost, _)| cost.is_out_of_step) {
            let chooses = route.levels.iter().position(|level| {
                level.inferred.is_none() && self.ghost.tree.contains(level.node, route.job)
            });
            self.tried.clear();
            self.regress(route, chooses.unwrap_or(0), &[]);
        }
    }

    pub fn into_result(self) -> Result<Vec<Case>, Unexplained> {
        let no_leaf = Unexplained { reason: Reason::NoLeaf, node: None };
        self.best
            .map(|(_, cases)| cases)
            .ok_or(self.furthest.map_or(no_leaf, |(_, unexplained)| unexplained))
    }

    fn regress(&mut self, route: &Route, level: usize, cases: &[Case]) {
        let subtree = route.levels[level];
        if !self.could_improve(cases) {
            return;
        }
        if self.tried.len() == MAX_ATTEMPTS {
            self.furthest =
                Some((0, Unexplained { reason: Reason::SearchLimit, node: Some(subtree.node) }));
            return;
        }
        if !self.tried.insert((level, cases.into())) {
            return;
        }
        let is_root = subtree.node == NodeId::ROOT;
        let attempt = if is_root {
            Attempt::of_whole_tree(self.ghost, cases, Some(route))
        } else {
            Attempt::of_subtree(self.ghost, subtree, cases, Some(route))
        };
        // A leaf's parameters may be set further up the tree.
        let may_do =
            |acted: Acted| !acted.has_other_parameters || !is_root && acted.leaf == route.leaf;
        let is_right = attempt
            .acted
            .is_some_and(|acted| acted.order == self.ghost.step.order() && may_do(acted));
        if is_right && !is_root {
            return self.regress(route, level + 1, cases);
        }
        let mut modify = Modify::new(self.ghost.tree, route, &attempt, cases);
        if self.ghost.matches(attempt.acted) {
            if self.accept(route, &attempt).is_out_of_step {
                modify.inspect(subtree.node, self.first_that_counts(&attempt));
            }
        } else {
            self.note_failure(route, subtree.node, &attempt);
            if !is_right {
                segments::latest_first(&attempt, self.ghost.step.due)
                    .for_each(|moment| modify.inspect(subtree.node, moment));
            }
        }
        for case in modify.cases {
            let is_new =
                !cases.iter().any(|old| (old.node, old.modifier()) == (case.node, case.modifier()));
            if !is_new || !self.could_improve(cases) {
                continue;
            }
            for case in self.timed(case, route, level, cases) {
                let mut modified = [cases, &[case]].concat();
                modified.sort_unstable();
                self.regress(route, level, &modified);
            }
        }
        // Alone it cannot get there in time. In the whole tree, another branch may walk it nearer first.
        if !is_root && attempt.acted.is_none() && attempt.ends_on_its_way() {
            self.regress(route, level + 1, cases);
        }
    }

    /// The moment by which the ghost should have picked the player's target.
    fn first_that_counts(&self, attempt: &Attempt) -> usize {
        self.sets_off.min(attempt.moments.len().saturating_sub(1))
    }

    fn could_improve(&self, cases: &[Case]) -> bool {
        match &self.best {
            Some(_) if self.preset == Preset::Paper => false,
            // The Suppress that would be better lies below any number of others that have no effect.
            Some((best, _)) if !best.is_out_of_step && !best.breaks_off_after_waiting => {
                cases.len() < best.interventions
            }
            _ => cases.len() <= MAX_CASES,
        }
    }

    fn accept(&mut self, route: &Route, attempt: &Attempt) -> Cost {
        let mut cases = attempt.fired.clone();
        cases.retain(|case| case.modifier() != Modifier::Delay);
        let keeps_at_it = |moment: usize| {
            attempt.moments[moment].is_aimed
                && attempt.status(moment, route.job) == Some(Status::Running)
        };
        let first = self.first_that_counts(attempt);
        let is_early = (0..first.saturating_sub(MOMENTS_TO_CHOOSE)).any(keeps_at_it);
        let cost = Cost {
            is_out_of_step: is_early || !(first..attempt.moments.len()).all(keeps_at_it),
            interventions: cases.len(),
            breaks_off_after_waiting: self.has_waited
                && cases.iter().any(|case| case.modifier() == Modifier::RestartCaller),
        };
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, cases));
        }
        cost
    }

    /// The case or, for a RestartCaller, one for each moment at which it is worth trying.
    fn timed(&mut self, case: Case, route: &Route, level: usize, cases: &[Case]) -> Vec<Case> {
        if case.intervention != Intervention::RestartCaller(None) {
            return vec![case];
        }
        let earliest = self.takeover(case, route, level, cases);
        let with_player = Some(self.sets_off)
            .filter(|&moment| Some(moment) > earliest && moment < self.ghost.step.due)
            .filter(|_| self.preset != Preset::Paper);
        let at = |moment| Case { intervention: Intervention::RestartCaller(Some(moment)), ..case };
        with_player.into_iter().chain(earliest).map(at).collect()
    }

    /// The start of the preferred child's last run, if this RestartCaller restarts always.
    fn takeover(
        &mut self,
        case: Case,
        route: &Route,
        level: usize,
        cases: &[Case],
    ) -> Option<usize> {
        let tree = self.ghost.tree;
        let preferred = route.preferred_child(tree, tree.info(case.node).parent?)?;
        let with_it = [cases, &[case]].concat();
        let probe = Attempt::of_subtree(self.ghost, route.levels[level], &with_it, Some(route));
        let runs = |moment: usize, node| {
            probe.status(moment, node) == Some(Status::Running)
                && (node != case.node || probe.moments[moment].is_aimed)
        };
        // The blocker may have been running since the step before.
        let takes_over = |&moment: &usize| {
            runs(moment, preferred) && (moment == 0 || !runs(moment - 1, preferred))
        };
        (0..probe.moments.len()).rev().find(takes_over)
    }

    /// Whether the player had been under way for longer than the grace when the tree took up their target.
    fn aims_late(&mut self, attempt: &Attempt) -> bool {
        let aimed = attempt.moments.iter().take_while(|moment| !moment.is_aimed).count();
        let lead = aimed.saturating_sub(self.ghost.player_sets_off());
        lead as f64 * self.ghost.trace.interval.0 > self.ghost.tree.settings.grace.0
    }

    fn note_failure(&mut self, route: &Route, node: NodeId, attempt: &Attempt) {
        let depth = self.ghost.tree.lineage(node).count();
        // Coming that close says more than an earlier failure at the same level.
        let is_close = attempt.acted.is_some_and(|acted| acted.has_other_parameters);
        if self.furthest.is_some_and(|(known, _)| known < depth || known == depth && !is_close) {
            return;
        }
        let was_on_offer = !attempt.missed_preferences.is_empty()
            || attempt.moments.iter().any(|moment| moment.is_aimed);

        let was_chosen_for = |&producer: &NodeId| {
            (0..attempt.moments.len()).any(|moment| attempt.status(moment, producer).is_some())
        };
        let mut producers = route.producers.iter();
        let may_prefer =
            producers.any(|&node| self.ghost.tree.site_at(node, Modifier::SetPreference).is_some());
        let stopper = attempt.stopper(self.ghost.tree, route);
        let reason = match attempt.acted {
            _ if is_close => Reason::OtherParameters,
            Some(acted) if acted.order == self.ghost.step.order() => Reason::TooEarly,
            _ if !was_on_offer
                && may_prefer
                && route.producers.first().is_some_and(was_chosen_for) =>
            {
                Reason::TargetNotOnOffer
            }
            _ if stopper.is_some() => Reason::StoppedByNode,
            Some(_) => Reason::OtherAction,
            None if attempt.ends_on_its_way() && self.aims_late(attempt) => {
                Reason::TargetChosenLate
            }
            None if attempt.ends_on_its_way() => Reason::TooLate,
            None => Reason::NoAction,
        };
        let node = stopper.filter(|_| reason == Reason::StoppedByNode).or(Some(node));
        self.furthest = Some((depth, Unexplained { reason, node }));
    }
}
