//! Which contexts are active: a major one, and a chain of sub-contexts within it.

use playalike_scene::Symbol;
use playalike_tree::StateCodec;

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

/// Sets one tier, and clears those within it. With no context, the parent is left in control.
#[derive(Clone, Copy)]
struct Move {
    depth: usize,
    to: Option<ContextId>,
    reason: Symbol,
}

#[derive(Clone, Debug)]
pub struct Engine {
    tiers: [Tier; MAX_DEPTH],
    /// How many more decisions each context must sit out.
    cooldowns: Box<[u32]>,
    /// Those of the latest step. Each tier makes at most two, and the start another.
    changes: Box<[Option<ContextChange>]>,
}

/// Whether a rule holds, for a context that has been active for so many decisions.
pub type RuleTest<'a> = &'a mut dyn FnMut(&Rule, u32) -> bool;

impl Engine {
    pub fn new(behavior: &Behavior) -> Self {
        let cooldowns = vec![0; behavior.contexts.len()].into();
        let parents = behavior.contexts.iter().filter(|it| !it.children.is_empty()).count();
        let changes = vec![None; 2 * MAX_DEPTH.min(parents + 1) + 1].into();
        Self { tiers: Default::default(), cooldowns, changes }
    }

    /// The latest changes are left out: nothing that follows depends on them.
    pub fn transfer(&mut self, behavior: &Behavior, codec: &mut StateCodec<'_>) {
        let mut allowed = &behavior.major[..];
        for tier in &mut self.tiers {
            for context in [&mut tier.active, &mut tier.resume] {
                codec.option(context, ContextId(0), |codec, id| codec.number(&mut id.0));
                codec.require(context.take_if(|id| !allowed.contains(id)).is_none());
            }
            codec.number(&mut tier.age);
            allowed = tier.active.map_or(&[], |id| &behavior.context(id).children);
        }
        self.cooldowns.iter_mut().for_each(|left| codec.number(left));
    }

    /// The innermost active context, which is in control, and its age in decisions.
    pub fn innermost(&self) -> Option<(ContextId, u32)> {
        self.tiers.iter().map_while(|tier| Some((tier.active?, tier.age))).last()
    }

    pub fn changes(&self) -> impl Iterator<Item = ContextChange> + '_ {
        self.changes.iter().map_while(|change| *change)
    }

    /// Applies the rules, from the outside in, `intervals` decisions after the last step.
    pub fn step(&mut self, behavior: &Behavior, intervals: u32, holds: RuleTest<'_>) {
        self.changes.fill(None);
        self.cooldowns.iter_mut().for_each(|left| *left = left.saturating_sub(intervals));
        self.tiers.iter_mut().for_each(|tier| tier.age = tier.age.saturating_add(intervals));
        if self.tiers[0].active.is_none() {
            let start =
                Move { depth: 0, to: Some(behavior.start), reason: Symbol::new("the start") };
            self.make(behavior, start);
        }
        let (mut depth, mut is_second_look) = (0, false);
        while depth < MAX_DEPTH && (depth == 0 || self.tiers[depth - 1].active.is_some()) {
            let Some(next) = self.move_at(behavior, depth, holds) else {
                (depth, is_second_look) = (depth + 1, false);
                continue;
            };
            let hands_back =
                next.depth == depth && next.to.is_some() && next.to == self.tiers[depth].resume;
            self.make(behavior, next);
            // A rule that leads outwards is not followed by another, so a step always ends.
            if next.depth < depth {
                return;
            }
            // The world has moved on since the resumed context last looked at it.
            is_second_look = hands_back && !is_second_look;
            depth = if is_second_look { depth } else { next.depth + 1 };
        }
    }

    /// What the rules of one tier call for.
    fn move_at(&self, behavior: &Behavior, depth: usize, holds: RuleTest<'_>) -> Option<Move> {
        let Tier { active, resume, age } = self.tiers[depth];
        let parent = depth.checked_sub(1).and_then(|above| self.tiers[above].active);
        let siblings = parent.map_or(&behavior.major, |parent| &behavior.context(parent).children);
        let Some(id) = active else { return self.sentinel_among(behavior, siblings, depth, holds) };
        let context = behavior.context(id);
        let until = context.until.as_ref().filter(|rule| holds(rule, age));
        if until.is_none() && context.hold.is_some_and(|hold| age < hold) {
            return None;
        }
        let above_in_file = siblings.partition_point(|&sibling| sibling < id);
        let (outranking, others) =
            siblings.split_at(if context.is_reactive() { above_in_file } else { siblings.len() });
        let by_rule = self.sentinel_among(behavior, outranking, depth, holds).or_else(|| {
            let mut open = context.transitions.iter().filter_map(|(to, rule)| {
                Some((self.transition(behavior, depth, *to, rule)?, rule))
            });
            open.find(|(_, rule)| holds(rule, age)).map(|(next, _)| next)
        });
        if by_rule.is_some() {
            return by_rule;
        }
        let has_lapsed = context.until.is_none()
            && context.sentinel.as_ref().is_some_and(|rule| !holds(rule, age));
        if until.is_none() && context.hold.is_none() && !has_lapsed {
            return None;
        }
        let hand_back = Move {
            depth,
            to: resume,
            reason: until.map_or(context.exit_reason, |rule| rule.reason),
        };
        self.sentinel_among(behavior, others, depth, holds).or(Some(hand_back))
    }

    fn sentinel_among(
        &self,
        behavior: &Behavior,
        candidates: &[ContextId],
        depth: usize,
        holds: RuleTest<'_>,
    ) -> Option<Move> {
        // A sentinel is judged by the age of what it would interrupt.
        let interrupted = self.tiers[..=depth].iter().rfind(|tier| tier.active.is_some())?;
        candidates
            .iter()
            .filter(|&&id| Some(id) != interrupted.active && self.is_rested(id))
            .find_map(|&id| {
                let sentinel = behavior.context(id).sentinel.as_ref();
                let rule = sentinel.filter(|rule| holds(rule, interrupted.age))?;
                Some(Move { depth, to: Some(id), reason: rule.reason })
            })
    }

    /// A transition of the context at `depth`, if it could be taken now.
    fn transition(
        &self,
        behavior: &Behavior,
        depth: usize,
        to: ContextId,
        rule: &Rule,
    ) -> Option<Move> {
        let (active, reason) = (&self.tiers[..=depth], rule.reason);
        if let Some(above) = active.iter().position(|tier| tier.active == Some(to)) {
            return Some(Move { depth: above + 1, to: None, reason });
        }
        let within = &behavior.context(to).within;
        let parent =
            active.iter().rposition(|tier| tier.active.is_some_and(|id| within.contains(&id)));
        let at = parent.map_or(0, |parent| parent + 1);
        // A parent calls a sub-context only while it is in control itself.
        let is_free = at <= depth || self.tiers[at].active.is_none();
        (is_free && self.is_rested(to)).then_some(Move { depth: at, to: Some(to), reason })
    }

    fn is_rested(&self, id: ContextId) -> bool {
        self.cooldowns[id.index()] == 0
    }

    fn make(&mut self, behavior: &Behavior, Move { depth, to: next, reason }: Move) {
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
