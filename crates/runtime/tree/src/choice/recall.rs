//! The features that come of an agent's habits, at one decision point.

use playalike_scene::{EntityId, Value, set_bits};

use super::habits::{ANSWERS_KEPT, FADE, level, tag};
use super::{Feature, Habits, Measure};
use crate::modifiers::DecisionPoint;

/// A mean counts so much of a zero, and so leans that way while its values are few.
const PRIOR: f32 = 0.5;

/// Weighs values, the newest first, with the older ones faded.
#[derive(Clone, Copy)]
struct Fader {
    total: f32,
    weight: f32,
}

impl Fader {
    const NEW: Self = Self { total: PRIOR, weight: 1.0 };

    /// The weight of the next value, which is nothing unless it `counts`.
    fn next(&mut self, counts: bool) -> f32 {
        let weight = if counts { self.weight } else { 0.0 };
        self.total += weight;
        self.weight *= if counts { FADE } else { 1.0 };
        weight
    }
}

pub struct Recall<'a> {
    habits: &'a Habits<'a>,
    /// The modifier's answers, the newest first, with their weights in three means: of all, of those
    /// after an action on the same target as now, and of those in a situation like this.
    values: [u16; ANSWERS_KEPT],
    weights: [[f32; 3]; ANSWERS_KEPT],
    count: usize,
    totals: [f32; 3],
    /// The sets of the actions that came after one, and after two, on the targets that the latest have.
    successors: [u64; 2],
}

impl<'a> Recall<'a> {
    /// The habits must be kept.
    #[inline(always)]
    pub fn new(habits: &'a Habits<'a>, point: &DecisionPoint<'_>, gist: u64) -> Self {
        let (values, weights) = ([0; _], [[0.0; _]; _]);
        let mut recall =
            Self { habits, values, weights, count: 0, totals: [0.0; _], successors: [0; _] };
        let (targets, mut faders) = (habits.targets(), [Fader::NEW; 3]);
        for given in habits.answers_of(point.site.index()) {
            let counts = [true, given.after == targets[0][0], given.gist == gist as u8];
            recall.values[recall.count] = given.value;
            recall.weights[recall.count] = std::array::from_fn(|it| faders[it].next(counts[it]));
            recall.count += 1;
        }
        recall.totals = faders.map(|fader| fader.total);
        let [one, two] = [0, 1].map(|age| recall.actions_on(targets[age]) >> (age + 1));
        recall.successors = [one, one & two];
        recall
    }

    /// The features that do not depend on a target.
    pub fn general_features(&self, point: &DecisionPoint<'_>, features: &mut Vec<(Feature, f32)>) {
        let mut add =
            |measure: Measure, value: Value| features.extend(measure.feature().reading(value));
        let number = |amount: f32| Value::Number(amount.into());
        // Not the time since the last action: nothing holds a ghost up, so in play that would be
        // far outside what any sample shows.
        add(Measure::StepStart, Value::Flag(self.habits.starts_step()));
        if let Some(action) = self.habits.last_action() {
            add(Measure::PreviousVerb, Value::Symbol(action.verb));
            let target = action.target.and_then(|target| point.view.scene.get(target));
            add(
                Measure::PreviousKind,
                target.map_or(Value::Nothing, |it| Value::Symbol(it.kind())),
            );
        }
        if !point.tree.site(point.site).form.is_choice() {
            let (means, last_time) = self.habits.means_of(point.site.index());
            let [rate, lately] = means.map(|(mean, weight)| mean * weight / (weight + PRIOR));
            let [_, after_same, when_alike] = self.means(level);
            add(Measure::Rate, number(rate));
            add(Measure::Lately, number(lately));
            add(Measure::LastTime, number(last_time));
            add(Measure::AfterSame, number(after_same));
            add(Measure::WhenAlike, number(when_alike));
        }
    }

    /// The features of an entity on offer to a choice.
    pub fn choice_features(&self, entity: EntityId, features: &mut Vec<(Feature, f32)>) {
        let own = tag(Some(entity));
        if !self.values[..self.count].contains(&own) {
            return;
        }
        let [lately, after_same, when_alike] = self.means(|chosen| f32::from(chosen == own));
        let measures = [
            (Measure::ChosenLately, lately),
            (Measure::ChosenLastTime, f32::from(self.values[0] == own)),
            (Measure::ChosenAfterSame, after_same),
            (Measure::ChosenWhenAlike, when_alike),
        ];
        add_amounts(&measures, features);
    }

    /// The features of an entity that the agent may have acted on before.
    pub fn target_features(&self, entity: EntityId, features: &mut Vec<(Feature, f32)>) {
        let own = tag(Some(entity)).to_le_bytes();
        if !self.habits.targets().iter().fold(false, |is_used, &it| is_used | (it == own)) {
            return;
        }
        let uses = self.actions_on(own);
        // How often the entity came next when the last actions had the targets that they have now.
        let [follows, follows_two] = self.successors.map(|actions| {
            let mut fader = Fader::NEW;
            let parts = set_bits(actions).map(|age| fader.next(true) * (uses >> age & 1) as f32);
            parts.sum::<f32>() / fader.total
        });
        let measures = [
            (Measure::Uses, libm::log1pf(uses.count_ones() as f32)),
            (Measure::JustUsed, (uses & 1) as f32),
            (Measure::UsedBeforeThat, (uses >> 1 & 1) as f32),
            (Measure::Follows, follows),
            (Measure::FollowsTwo, follows_two),
        ];
        add_amounts(&measures, features);
    }

    /// A bit for each action on this target, from the newest up.
    fn actions_on(&self, target: [u8; 2]) -> u64 {
        self.habits.targets().iter().rfold(0, |bits, &it| bits << 1 | u64::from(it == target))
    }

    fn means(&self, amount: impl Fn(u16) -> f32) -> [f32; 3] {
        let answers = self.values[..self.count].iter().zip(&self.weights);
        let sums = answers.fold([0.0; 3], |sums: [f32; 3], (&value, weights)| {
            std::array::from_fn(|it| sums[it] + weights[it] * amount(value))
        });
        std::array::from_fn(|it| sums[it] / self.totals[it])
    }
}

fn add_amounts(measures: &[(Measure, f32)], features: &mut Vec<(Feature, f32)>) {
    let nonzero = measures.iter().filter(|&&(_, amount)| amount != 0.0);
    features.extend(nonzero.map(|&(measure, amount)| (measure.feature(), amount)));
}
