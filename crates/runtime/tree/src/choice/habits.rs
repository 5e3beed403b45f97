//! What an agent remembers of its own play: its last actions, and its last answers at each modifier.

use playalike_scene::{EntityId, Symbol, Value};

use super::{Family, Feature, FeaturePattern, Measure, pause_level};
use crate::block::{Ring, Stored};
use crate::modifiers::{Answer, DecisionPoint, Form, SiteId};
use crate::{Order, Tree};

const ACTIONS_KEPT: usize = 64;
const ANSWERS_KEPT: usize = 32;
/// How much less each older entry counts.
const FADE: f32 = 0.85;
const NO_TARGET: u32 = u32::MAX;

/// A flag for being in mid-step comes first, then each action's verb and target.
const ACTIONS: Ring<(u32, u32)> = Ring::at(u8::BYTES, ACTIONS_KEPT);

/// The gist of the situation, and the answer given in it.
type Given = (u64, u32);
/// Before each modifier's ring stands its answer in this step, if it has given one.
type Pending = (u8, Given);
/// Each entry is the target of the action before it, and the answer.
type Answers = Ring<(u32, Given)>;
const SITE_BYTES: usize = Answers::at(Pending::BYTES, ANSWERS_KEPT).end();

fn pending(site: usize) -> usize {
    ACTIONS.end() + site * SITE_BYTES
}

fn answers(site: usize) -> Answers {
    Ring::at(pending(site) + Pending::BYTES, ANSWERS_KEPT)
}

/// The mean of the values, newest first, with the older ones faded. It leans to zero while they
/// are few, and is zero for none.
struct FadedMean {
    fade: f32,
    sum: f32,
    total: f32,
    weight: f32,
}

impl FadedMean {
    fn new(fade: f32) -> Self {
        Self { fade, sum: 0.0, total: 0.5, weight: 1.0 }
    }

    fn add(&mut self, value: f32) {
        self.sum += self.weight * value;
        self.total += self.weight;
        self.weight *= self.fade;
    }

    fn value(&self) -> f32 {
        self.sum / self.total
    }
}

/// A view of the part of an agent's block that holds its habits. It starts as zeros, and is empty
/// if the tree overlooks them all.
pub struct Habits<'a>(pub &'a mut [u8]);

impl Habits<'_> {
    pub fn bytes(tree: &Tree) -> usize {
        let is_all =
            |(pattern, _): &(_, _)| matches!(pattern, FeaturePattern::Family(Family::Habit));
        if tree.settings.overlooked.iter().any(is_all) { 0 } else { pending(tree.sites().len()) }
    }

    pub(super) fn are_kept(&self) -> bool {
        !self.0.is_empty()
    }

    /// Notes whether this is the first tick after an action.
    pub fn begin_tick(&mut self, starts_step: bool) {
        self.0.first_mut().into_iter().for_each(|flag| *flag = u8::from(!starts_step));
    }

    /// Notes an answer. It counts only once the step ends in an action.
    pub fn note_answer(&mut self, point: &DecisionPoint<'_>, gist: u64, answer: Answer) {
        if !self.are_kept() {
            return;
        }
        let sign = |intervened: bool| if intervened { 1f32 } else { -1f32 }.to_bits();
        let bits = match (point.tree.site(point.site).form, answer) {
            (_, Answer::Choose(entity)) => entity.0,
            (Form::Choice | Form::JointChoice, _) => {
                point.written_choice().map_or(NO_TARGET, |entity| entity.0)
            }
            (Form::Pause, Answer::After(pause)) => pause_level(pause).to_bits(),
            (Form::Pause, _) => 0f32.to_bits(),
            (Form::Gate | Form::Rate, _) => sign(answer != Answer::AsWritten),
        };
        (1u8, (gist, bits)).store(self.0, pending(point.site.index()));
    }

    /// Ends the step, with the action if it was carried out. Without one its answers are dropped.
    pub fn end_step(&mut self, action: Option<Order>) {
        if !self.are_kept() {
            return;
        }
        let before = self.previous_target();
        for site in 0..(self.0.len() - ACTIONS.end()) / SITE_BYTES {
            let (is_given, given) = Pending::load(self.0, pending(site));
            if is_given == 1 && action.is_some() {
                answers(site).push(self.0, (before, given));
            }
            0u8.store(self.0, pending(site));
        }
        if let Some(Order { verb, target }) = action {
            ACTIONS.push(self.0, (verb.to_bits(), target.map_or(NO_TARGET, |target| target.0)));
        }
    }

    fn previous_target(&self) -> u32 {
        ACTIONS.newest_first(self.0).next().map_or(NO_TARGET, |(_, target)| target)
    }

    /// The features that do not depend on a target.
    pub(super) fn general_features(
        &self,
        point: &DecisionPoint<'_>,
        gist: u64,
        features: &mut Vec<(Feature, f32)>,
    ) {
        let mut add =
            |measure: Measure, value: Value| features.extend(measure.feature().reading(value));
        let number = |amount: f32| Value::Number(amount.into());
        // Not the time since the last action: nothing holds a ghost up, so in play that would be
        // far outside what any sample shows.
        add(Measure::StepStart, Value::Flag(self.0[0] == 0));
        if let Some((verb, target)) = ACTIONS.newest_first(self.0).next() {
            let verb = Symbol::from_bits(verb).map_or(Value::Nothing, Value::Symbol);
            add(Measure::PreviousVerb, verb);
            let target = point.view.scene.get(EntityId(target));
            let kind = target.map_or(Value::Nothing, |target| Value::Symbol(target.kind()));
            add(Measure::PreviousKind, kind);
        }
        if !point.tree.site(point.site).form.is_choice() {
            let [rate, lately, last_time, after_same, when_alike] =
                self.answer_means(point.site, gist, f32::from_bits);
            add(Measure::Rate, number(rate));
            add(Measure::Lately, number(lately));
            add(Measure::LastTime, number(last_time));
            add(Measure::AfterSame, number(after_same));
            add(Measure::WhenAlike, number(when_alike));
        }
    }

    /// The features of an entity on offer to a choice.
    pub(super) fn choice_features(
        &self,
        site: SiteId,
        gist: u64,
        entity: EntityId,
        features: &mut Vec<(Feature, f32)>,
    ) {
        let is_it = |(_, (_, chosen))| chosen == entity.0;
        if !self.are_kept() || answers(site.index()).count(self.0, is_it) == 0 {
            return;
        }
        let [_, lately, last_time, after_same, when_alike] =
            self.answer_means(site, gist, |chosen| f32::from(chosen == entity.0));
        let measures = [
            (Measure::ChosenLately, lately),
            (Measure::ChosenLastTime, last_time),
            (Measure::ChosenAfterSame, after_same),
            (Measure::ChosenWhenAlike, when_alike),
        ];
        add_amounts(measures, features);
    }

    /// The features of an entity that the agent may have acted on before.
    pub(super) fn target_features(&self, entity: EntityId, features: &mut Vec<(Feature, f32)>) {
        let is_it = |(_, target)| target == entity.0;
        let uses = if self.are_kept() { ACTIONS.count(self.0, is_it) } else { 0 };
        if uses == 0 {
            return;
        }
        let mut targets = [NO_TARGET; ACTIONS_KEPT];
        let actions = ACTIONS.newest_first(self.0);
        actions.enumerate().for_each(|(age, (_, target))| targets[age] = target);
        // How often the entity came next when the last actions had the targets that they have now.
        let follows = |length: usize| {
            let runs =
                targets.windows(length + 1).filter(|run| run[1..].iter().eq(&targets[..length]));
            let mut mean = FadedMean::new(FADE);
            runs.for_each(|run| mean.add(f32::from(run[0] == entity.0)));
            mean.value()
        };
        let measures = [
            (Measure::Uses, libm::log1pf(uses as f32)),
            (Measure::JustUsed, f32::from(targets[0] == entity.0)),
            (Measure::UsedBeforeThat, f32::from(targets[1] == entity.0)),
            (Measure::Follows, follows(1)),
            (Measure::FollowsTwo, follows(2)),
        ];
        add_amounts(measures, features);
    }

    /// Means of the answers: of all that are kept, of the latest, the very last, of those given
    /// after an action on the same target as now, and of those given in a situation like this.
    fn answer_means(&self, site: SiteId, gist: u64, value: impl Fn(u32) -> f32) -> [f32; 5] {
        let before = self.previous_target();
        let mut means = [1.0, FADE, 0.0, FADE, FADE].map(FadedMean::new);
        answers(site.index()).newest_first(self.0).for_each(|(target, (then, bits))| {
            let counts = [true, true, true, target == before, then == gist];
            let counting = means.iter_mut().zip(counts).filter(|&(_, counts)| counts);
            counting.for_each(|(mean, _)| mean.add(value(bits)));
        });
        let [all, lately, last, after_same, when_alike] = means;
        [all.value(), lately.value(), last.sum, after_same.value(), when_alike.value()]
    }
}

fn add_amounts<const N: usize>(measures: [(Measure, f32); N], features: &mut Vec<(Feature, f32)>) {
    let nonzero = measures.into_iter().filter(|&(_, amount)| amount != 0.0);
    features.extend(nonzero.map(|(measure, amount)| (measure.feature(), amount)));
}
