//! Which contexts are active: a major one, and a chain of sub-contexts within it.

use playalike_scene::Symbol;

use crate::behavior::{Behavior, ContextId, MAX_DEPTH, Rule};

/// One change of context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextChange {
    /// The context that was in control, unless this is the start.
    pub from: Option<Symbol>,
    /// The one that takes over.
    pub to: Symbol,
    /// The designer's reason, or else the rule as it is written.
    pub reason: Symbol,
}

/// One depth of the hierarchy.
#[derive(Clone, Copy, Debug, Default)]
struct Tier {
    active: Option<ContextId>,
    /// To whom a reactive context hands back. None is the parent itself.
    resume: Option<ContextId>,
    /// Decisions since the active one was entered.
    age: u32,
}

#[derive(Clone, Debug)]
pub struct Engine {
    tiers: [Tier; MAX_DEPTH],
    /// How many more decisions each context must sit out.
    cooldowns: Box<[u32]>,
    /// Those of the latest step. Each tier makes at most two, and the start another.
    changes: [Option<ContextChange>; 2 * MAX_DEPTH + 1],
}

/// Whether a rule holds, for a context that has been active for so many decisions.
pub type Judge<'a> = &'a mut dyn FnMut(&Rule, u32) -> bool;

impl Engine {
    pub fn new(behavior: &Behavior) -> Self {
        let cooldowns = vec![0; behavior.contexts.len()].into();
        Self { tiers: Default::default(), cooldowns, changes: Default::default() }
    }

    /// The innermost active context, which is in control, and its age in decisions.
    pub fn innermost(&self) -> Option<(ContextId, u32)> {
        self.tiers.iter().map_while(|tier| Some((tier.active?, tier.age))).last()
    }

    pub fn changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.changes.iter().map_while(|change| *change)
    }

    pub fn step(&mut self, behavior: &Behavior, holds: Judge<'_>) {
        self.changes = Default::default();
        self.cooldowns.iter_mut().for_each(|left| *left = left.saturating_sub(1));
        self.tiers.iter_mut().for_each(|tier| tier.age = tier.age.saturating_add(1));
        if self.tiers[0].active.is_none() {
            self.enter(behavior, 0, Some(behavior.start), Symbol::new("the start"));
        }
        let (mut depth, mut is_second_look) = (0, false);
        while depth < MAX_DEPTH && (depth == 0 || self.tiers[depth - 1].active.is_some()) {
            let Some((at, next, reason)) = self.next_at(behavior, depth, holds) else {
                (depth, is_second_look) = (depth + 1, false);
                continue;
            };
            let hands_back = at == depth && next.is_some() && next == self.tiers[at].resume;
            self.enter(behavior, at, next, reason);
            // A rule that leads outwards is not followed by another, so a step always ends.
            if at < depth {
                return;
            }
            // The world has moved on since the resumed context last looked at it.
            is_second_look = hands_back && !is_second_look;
            depth = if is_second_look { at } else { at + 1 };
        }
    }

    /// The change that the rules of this tier call for: at which depth, to what, and why.
    fn next_at(
        &self,
        behavior: &Behavior,
        depth: usize,
        holds: Judge<'_>,
    ) -> Option<(usize, Option<ContextId>, Symbol)> {
        let Tier { active, resume, age } = self.tiers[depth];
        let parent = depth.checked_sub(1).map(|above| self.tiers[above]);
        let siblings = match parent.and_then(|tier| tier.active) {
            Some(parent) => &behavior.context(parent).children,
            None => &behavior.major,
        };
        let sentinel_among = |candidates: &[ContextId], holds: Judge<'_>| {
            let age = if active.is_some() { age } else { parent.map_or(0, |tier| tier.age) };
            candidates.iter().filter(|&&id| Some(id) != active && self.is_rested(id)).find_map(
                |&id| {
                    let rule =
                        behavior.context(id).sentinel.as_ref().filter(|rule| holds(rule, age))?;
                    Some((depth, Some(id), rule.reason))
                },
            )
        };
        let Some(id) = active else { return sentinel_among(siblings, holds) };
        let context = behavior.context(id);
        let until = context.until.as_ref().filter(|rule| holds(rule, age));
        if until.is_none() && context.hold.is_some_and(|hold| age < hold) {
            return None;
        }
        let rank = siblings.partition_point(|&sibling| sibling < id || !context.is_reactive());
        let (outranking, others) = siblings.split_at(rank);
        let by_rule = sentinel_among(outranking, holds).or_else(|| {
            context.transitions.iter().find_map(|(to, rule)| {
                let (at, next) = self.place_for(behavior, depth, *to)?;
                holds(rule, age).then_some((at, next, rule.reason))
            })
        });
        let has_lapsed = |holds: Judge<'_>| {
            context.until.is_none()
                && context.sentinel.as_ref().is_some_and(|rule| !holds(rule, age))
        };
        if by_rule.is_some() || !(until.is_some() || context.hold.is_some() || has_lapsed(holds)) {
            return by_rule;
        }
        let reason = until.map_or(context.farewell, |rule| rule.reason);
        sentinel_among(others, holds).or(Some((depth, resume, reason)))
    }

    /// What a transition from the context at `depth` would set, and where, if it can be taken now.
    fn place_for(
        &self,
        behavior: &Behavior,
        depth: usize,
        to: ContextId,
    ) -> Option<(usize, Option<ContextId>)> {
        let active = &self.tiers[..=depth];
        if let Some(above) = active.iter().position(|tier| tier.active == Some(to)) {
            return Some((above + 1, None));
        }
        let within = &behavior.context(to).within;
        let parent =
            active.iter().rposition(|tier| tier.active.is_some_and(|id| within.contains(&id)));
        let at = parent.map_or(0, |parent| parent + 1);
        // A parent calls a sub-context only while it is in control itself.
        let is_free = at <= depth || self.tiers[at].active.is_none();
        (is_free && self.is_rested(to)).then_some((at, Some(to)))
    }

    fn is_rested(&self, id: ContextId) -> bool {
        self.cooldowns[id.index()] == 0
    }

    fn enter(
        &mut self,
        behavior: &Behavior,
        depth: usize,
        next: Option<ContextId>,
        reason: Symbol,
    ) {
        let name = |engine: &Self| engine.innermost().map(|(id, _)| behavior.context(id).name);
        let from = name(self);
        let is_reactive = next.is_some_and(|id| behavior.context(id).is_reactive());
        let resume = if is_reactive { self.tiers[depth].resume } else { next };
        for tier in &mut self.tiers[depth..] {
            if let Some(left) = std::mem::take(tier).active {
                self.cooldowns[left.index()] = behavior.context(left).cooldown.max(1);
            }
        }
        self.tiers[depth] = Tier { active: next, resume, age: 0 };
        let change = name(self).map(|to| ContextChange { from, to, reason });
        if let Some(slot) = self.changes.iter_mut().find(|slot| slot.is_none()) {
            *slot = change;
        }
    }
}
