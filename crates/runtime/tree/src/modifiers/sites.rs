//! Where each modifier may stand, and which of them are armed.

use playalike_scene::Problem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decision::Decision;
use super::site::{Declared, Form, Modifier, Site, SiteId};
use crate::block::Stored;
use crate::{Control, Flow, Kind, NodeId, Status, Tree};

impl Tree {
    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site.index()]
    }

    pub fn sites(&self) -> impl ExactSizeIterator<Item = (SiteId, &Site)> {
        self.sites.iter().enumerate().map(|(index, site)| (SiteId(index as u32), site))
    }

    pub fn site_at(&self, node: NodeId, modifier: Modifier) -> Option<SiteId> {
        self.nodes[node.index()].sites[modifier as usize]
    }

    pub fn memory_bytes(&self) -> usize {
        self.fresh.len() + self.sites.len() * Decision::BYTES
    }

    /// The same tree with these modifiers armed, and no others.
    pub fn armed(&self, sites: impl IntoIterator<Item = Site>) -> Self {
        let mut tree = Self { sites: sites.into_iter().collect(), ..self.clone() };
        tree.nodes.iter_mut().for_each(|node| node.sites = Default::default());
        for (site, id) in tree.sites.iter().zip(0..) {
            for node in [site.node].into_iter().chain(site.partner()) {
                tree.nodes[node.index()].sites[site.modifier as usize] = Some(SiteId(id));
            }
        }
        for (id, node) in tree.nodes().zip(&mut tree.nodes) {
            node.set_plain(id, node.conditions.is_none() && node.sites.iter().all(Option::is_none));
        }
        tree
    }

    /// Lets a decider hold back every leaf that acts, whether or not it has a Delay.
    pub(crate) fn pace_actions(&mut self) {
        for id in self.nodes() {
            if self.is_action_leaf(id) {
                self.nodes[id.index()].set_plain(id, false);
            }
        }
    }

    /// The site of this modifier above this node, if it can stand there.
    pub fn possible_site(&self, node: NodeId, modifier: Modifier) -> Option<Site> {
        let info = self.info(node);
        let annotations = &info.annotations;
        let passes_on = self.passing_status(node);
        // In a fallback, a branch that only walks blocks those that act, as one of them would.
        let has_rivals = passes_on == Some(Status::Failure)
            && info.parent.is_some_and(|parent| self.acts(parent));
        let is_action_child = !annotations.verbs.is_empty() || annotations.moves && has_rivals;
        // When the game's own leaf runs, there is no part of it to pass over or break off.
        let is_in_stand_in =
            || self.lineage(node).skip(1).any(|above| self.info(above).has_stand_in);
        let form = match (modifier, self.kind(node)) {
            (Modifier::Suppress | Modifier::RestartCaller, _) if is_in_stand_in() => return None,
            (Modifier::Delay, Kind::Act { .. } | Kind::Custom(_)) if self.is_action_leaf(node) => {
                Form::Pause
            }
            (Modifier::SetPreference, Kind::Filter { .. }) => Form::Gate,
            (Modifier::SetPreference, Kind::SetFromList { .. }) => Form::Choice,
            (Modifier::IgnoreCondition, _)
                if annotations.is_conditional() && (passes_on.is_some() || self.is_fork(node)) =>
            {
                Form::Gate
            }
            (Modifier::Suppress, _) if is_action_child && passes_on.is_some() => Form::Gate,
            (Modifier::RestartCaller, _) if is_action_child => {
                let parent = info.parent.filter(|parent| parent.next() != node)?;
                matches!(self.kind(parent), Kind::Selector { flow, .. } if *flow != Flow::Restart)
                    .then_some(Form::Rate)?
            }
            _ => return None,
        };
        Some(Site { modifier, node, form })
    }

    /// One site for a Filter and the SetFromList that it feeds, if that comes straight after it.
    pub fn joint_site(&self, filter: NodeId) -> Option<Site> {
        let Kind::Filter { into, .. } = self.kind(filter) else { return None };
        let parent = self.info(filter).parent?;
        let choice = self.children(parent).find(|&child| child == filter.next())?;
        let is_fed = matches!(self.kind(choice), Kind::SetFromList { list, .. } if list == into)
            && matches!(self.kind(parent), Kind::Selector { quit_on: Status::Failure, .. })
            && [filter, choice].iter().all(|node| self.nodes[node.index()].conditions.is_none());
        let site =
            Site { modifier: Modifier::SetPreference, node: filter, form: Form::JointChoice };
        is_fed.then_some(site)
    }

    /// The result with which this child lets its selector go on.
    pub fn passing_status(&self, child: NodeId) -> Option<Status> {
        let parent = self.info(child).parent?;
        let is_last = self.nodes[child.index()].end == self.nodes[parent.index()].end;
        match *self.kind(parent) {
            Kind::Selector { quit_on: stop, .. }
            | Kind::Parallel { verdict: stop, needs_all: false } => Some(stop.opposite()),
            Kind::Control(ref control) => match **control {
                Control::Threshold { passing, .. } => Some(passing),
                Control::All { .. } => Some(Status::Success),
                Control::TryCatch { .. } if !is_last => Some(Status::Success),
                Control::Branch { .. } if child == parent.next() && !self.is_fork(child) => {
                    Some(Status::Success)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it is a condition whose two results each lead to a branch.
    pub fn is_fork(&self, node: NodeId) -> bool {
        self.info(node).parent.is_some_and(|parent| {
            matches!(self.kind(parent).control(), Some(Control::Branch { .. }))
                && node == parent.next()
                && self.children(parent).count() == 3
        })
    }

    pub(crate) fn misplaced_modifiers(&self) -> Vec<Problem> {
        let mut lines: FxHashMap<&str, usize> = FxHashMap::default();
        let mut placed = FxHashSet::default();
        // One use of a subtree may have no place for a modifier that another use has.
        let fits =
            |declared: &&Declared| self.possible_site(declared.node, declared.modifier).is_some();
        let fitting: FxHashSet<&str> =
            self.declared.iter().filter(fits).map(|declared| &*declared.id).collect();
        let mut problems = Vec::new();
        for &Declared { modifier, node, ref id, line } in &self.declared {
            let fault = |cause: String| self.document.problem(line, cause);
            let tag = modifier.tag();
            let first_line = *lines.entry(id).or_insert(line);
            problems.extend(if id.is_empty() {
                Some(fault(format!("`{tag}` needs a `name`, by which the model keeps its numbers")))
            } else if first_line != line {
                let place = self.document.place(first_line);
                let cause = format!("the modifier on {place} is named `{id}` too");
                Some(fault(cause).hint("rename the copy"))
            } else if !placed.insert((node, modifier)) {
                Some(fault(format!("`{tag}` stands twice above one node")))
            } else if !fitting.contains(&**id) {
                let cause = format!("`{tag}` cannot stand above this `{}`", self.info(node).tag);
                Some(fault(cause).hint(place_of(modifier)))
            } else {
                None
            });
        }
        problems
    }
}

fn place_of(modifier: Modifier) -> &'static str {
    match modifier {
        Modifier::Delay => "it belongs above a leaf that acts",
        Modifier::SetPreference => "it belongs above a Filter or a SetFromList",
        Modifier::IgnoreCondition => {
            "it belongs above a selector's child that neither acts, moves nor sets a variable"
        }
        Modifier::Suppress => "it belongs above a selector's child that acts",
        Modifier::RestartCaller => {
            "it belongs above a child that acts, other than the first, of a Sequence or a Fallback"
        }
    }
}
