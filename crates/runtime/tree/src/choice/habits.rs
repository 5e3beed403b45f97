//! What an agent remembers of its own play: its last actions, its last answers, and running
//! means of each modifier's answers.

use playalike_scene::{EntityId, Symbol};

use super::{Family, FeaturePattern, pause_level};
use crate::block::Stored;
use crate::modifiers::{Answer, DecisionPoint, Form};
use crate::{Order, Tree};

/// A set of them fits in a word.
pub(super) const ACTIONS_KEPT: usize = u64::BITS as usize;
/// Of all the modifiers together.
pub(super) const ANSWERS_KEPT: usize = 96;
/// Past so many answers, the older ones fade from a modifier's rate.
const LONGEST_MEAN: u8 = 32;
/// How much less each older entry counts in what is recent.
pub(super) const FADE: f32 = 0.85;
/// A level is kept as a whole number of these.
const LEVEL_UNIT: f32 = 1.0 / 4096.0;

/// Whether it is in mid-step, and how many of the newest answers belong to that step; the last action's verb and target.
type Header = ((u8, u8), (u32, u32));
/// The [tags](tag) of the actions' targets, and then the answers. In both the newest is first.
const TARGETS: usize = Header::BYTES;
const ANSWERS: usize = TARGETS + ACTIONS_KEPT * u16::BYTES;
const MEANS: usize = ANSWERS + ANSWERS_KEPT * Given::BYTES;

/// What tells an entity from any others that one agent is likely to meet. None is 0.
pub(crate) fn tag(entity: Option<EntityId>) -> u16 {
    entity.map_or(0, |entity| (entity.0 % u32::from(u16::MAX)) as u16 + 1)
}

pub(crate) fn level_bits(level: f32) -> u16 {
    (level / LEVEL_UNIT + 0.5f32.copysign(level)) as i16 as u16
}

pub(super) fn level(bits: u16) -> f32 {
    f32::from(bits as i16) * LEVEL_UNIT
}

/// One answer of one modifier.
#[derive(Clone, Copy)]
pub(crate) struct Given {
    /// Its index plus one, so that an empty entry is nobody's.
    pub site: u16,
    /// The last bits of the tag of the action's target before it, and of its situation's gist.
    pub after: u8,
    pub gist: u8,
    /// The tag of what was chosen, or else the bits of a level: 1 or -1 for a gate, or a pause's.
    pub value: u16,
}

impl Stored for Given {
    const BYTES: usize = 6;

    #[inline]
    fn load(block: &[u8], offset: usize) -> Self {
        let ((site, value), (after, gist)) = Stored::load(block, offset);
        Self { site, after, gist, value }
    }

    fn store(self, block: &mut [u8], offset: usize) {
        ((self.site, self.value), (self.after, self.gist)).store(block, offset);
    }
}

/// How many answers a modifier has given, and the level of the last; the mean of all, and of the recent ones.
type Means = ((u8, u16), (u16, u16));

/// What so many answers weigh together, in each of the two means.
fn weights(count: u8) -> [f32; 2] {
    const FADED: [f32; LONGEST_MEAN as usize + 1] = {
        let (mut sums, mut count) = ([0.0; _], 0);
        while count < LONGEST_MEAN as usize {
            sums[count + 1] = 1.0 + FADE * sums[count];
            count += 1;
        }
        sums
    };
    [count.into(), FADED[usize::from(count.min(LONGEST_MEAN))]]
}

/// A view of the part of an agent's block that holds its habits. It starts as zeros, and is empty
/// if the tree overlooks them all.
pub struct Habits<'a>(pub &'a mut [u8]);

impl Habits<'_> {
    pub fn bytes(tree: &Tree) -> usize {
        let is_all =
            |(pattern, _): &(_, _)| matches!(pattern, FeaturePattern::Family(Family::Habit));
        let is_overlooked = tree.settings.overlooked.iter().any(is_all);
        if is_overlooked { 0 } else { MEANS + tree.sites().len() * Means::BYTES }
    }

    pub(crate) fn are_kept(&self) -> bool {
        !self.0.is_empty()
    }

    /// Notes whether this is the first tick after an action.
    #[inline]
    pub fn begin_tick(&mut self, starts_step: bool) {
        self.0.first_mut().into_iter().for_each(|flag| *flag = u8::from(!starts_step));
    }

    /// Notes an answer. It counts only once the step ends in an action.
    pub fn note_answer(&mut self, point: &DecisionPoint<'_>, gist: u64, answer: Answer) {
        if !self.are_kept() {
            return;
        }
        let value = match (point.tree.site(point.site).form, answer) {
            (_, Answer::Choose(entity)) => tag(Some(entity)),
            (Form::Choice | Form::JointChoice, _) => tag(point.written_choice()),
            (Form::Pause, Answer::After(pause)) => level_bits(pause_level(pause)),
            (Form::Pause, _) => level_bits(0.0),
            (_, Answer::AsWritten) => level_bits(-1.0),
            _ => level_bits(1.0),
        };
        let (site, after) = (point.site.index() as u16 + 1, self.targets()[0][0]);
        self.note(Given { site, after, gist: gist as u8, value });
    }

    /// It takes the place of an earlier answer of its modifier in this step.
    pub(crate) fn note(&mut self, given: Given) {
        let pending = self.pending();
        let place = self.answers().take(pending).position(|it| it.site == given.site);
        if place.is_none() {
            self.0.copy_within(ANSWERS..MEANS - Given::BYTES, ANSWERS + Given::BYTES);
            self.0[1] = ANSWERS_KEPT.min(pending + 1) as u8;
        }
        given.store(self.0, ANSWERS + place.unwrap_or(0) * Given::BYTES);
    }

    /// Ends the step, with the action if it was carried out. Without one its answers are dropped.
    pub fn end_step(&mut self, action: Option<Order>) {
        if !self.are_kept() {
            return;
        }
        let Some(action) = action else {
            let dropped = self.pending() * Given::BYTES;
            self.0.copy_within(ANSWERS + dropped..MEANS, ANSWERS);
            self.0[MEANS - dropped..MEANS].fill(0);
            return self.0[1] = 0;
        };
        self.count_answers();
        self.0.copy_within(TARGETS..ANSWERS - u16::BYTES, TARGETS + u16::BYTES);
        tag(action.target).store(self.0, TARGETS);
        let last = (action.verb.to_bits(), action.target.map_or(0, |target| target.0));
        ((self.0[0], 0u8), last).store(self.0, 0);
    }

    /// Adds this step's answers to their modifiers' means, of which a choice makes no use.
    pub(crate) fn count_answers(&mut self) {
        for place in 0..self.pending() {
            let Given { site, value, .. } = Given::load(self.0, ANSWERS + place * Given::BYTES);
            let offset = MEANS + usize::from(site.wrapping_sub(1)) * Means::BYTES;
            // A saved agent may hold anything.
            let Some(bytes) = self.0.get_mut(offset..offset + Means::BYTES) else { continue };
            let ((count, _), (all, recent)) = Means::load(bytes, 0);
            let count = count.saturating_add(1).min(LONGEST_MEAN);
            let [of_all, of_recent] = weights(count);
            let moved =
                |mean, weight| level_bits(level(mean) + (level(value) - level(mean)) / weight);
            ((count, value), (moved(all, of_all), moved(recent, of_recent))).store(bytes, 0);
        }
        self.0[1] = 0;
    }

    pub(super) fn starts_step(&self) -> bool {
        self.0[0] == 0
    }

    pub(super) fn last_action(&self) -> Option<Order> {
        let (_, (verb, target)) = Header::load(self.0, 0);
        let has_target = u16::load(self.0, TARGETS) != tag(None);
        Some(Order::new(Symbol::from_bits(verb)?, has_target.then_some(EntityId(target))))
    }

    /// Each tag's bytes, the lowest first.
    pub(super) fn targets(&self) -> &[[u8; 2]] {
        self.0[TARGETS..ANSWERS].as_chunks().0
    }

    /// The answers that a modifier gave in earlier steps, the newest first.
    pub(super) fn answers_of(&self, site: usize) -> impl Iterator<Item = Given> {
        self.answers().skip(self.pending()).filter(move |it| usize::from(it.site) == site + 1)
    }

    /// A modifier's levels: of all its answers and of the recent ones, each with its weight, and of the very last.
    pub(super) fn means_of(&self, site: usize) -> ([(f32, f32); 2], f32) {
        let ((count, last), (all, recent)) = Means::load(self.0, MEANS + site * Means::BYTES);
        let [of_all, of_recent] = weights(count);
        ([(level(all), of_all), (level(recent), of_recent)], level(last))
    }

    fn answers(&self) -> impl Iterator<Item = Given> {
        self.0[ANSWERS..MEANS].chunks_exact(Given::BYTES).map(|bytes| Given::load(bytes, 0))
    }

    fn pending(&self) -> usize {
        ANSWERS_KEPT.min(self.0[1].into())
    }
}
