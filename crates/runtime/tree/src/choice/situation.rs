use std::fmt;
use std::ops::Range;

use playalike_net::ln_from_one;
use playalike_scene::expr::{Candidates, Scope, Variables};
use playalike_scene::{Entity, EntityId, Random, Symbol, Value};

use super::recall::Recall;
use super::{Detail, Family, Feature, Habits, Measure};
use crate::modifiers::{Answer, Candidate, DecisionPoint};

/// So many of the first Notices, if they are flags, are tested for all the candidates at once.
const MOST_TESTED: usize = 32;

/// Alternatives that weigh the context alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// Leaving it to the tree, when that means no entity. It always scores zero.
    AsWritten,
    /// Intervening, or pausing.
    Intervene,
    /// Any candidate. Its weights are added to those of the candidate's own group.
    Any,
    Accepted(Symbol),
    Rejected(Symbol),
}

/// One answer that a decision point allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub answer: Answer,
    pub group: Group,
    /// The candidate that it takes.
    pub entity: Option<EntityId>,
    features: Range<u32>,
}

/// A decision point, as features: the paper's "game state".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Situation {
    /// The context's features, then each alternative's.
    features: Vec<(Feature, f32)>,
    context_length: usize,
    /// Equal for situations that are alike: for a choice, the tree's pick; else the features that hold.
    pub gist: u64,
    pub alternatives: Vec<Alternative>,
}

impl Situation {
    /// The features that are the same for every alternative.
    pub fn context(&self) -> &[(Feature, f32)] {
        &self.features[..self.context_length]
    }

    /// The memory that a clone of it takes, beside itself.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.features[..]) + size_of_val(&self.alternatives[..])
    }

    pub fn all_features(&self) -> &[(Feature, f32)] {
        &self.features
    }

    pub fn features_of(&self, alternative: &Alternative) -> &[(Feature, f32)] {
        &self.features[alternative.features.start as usize..alternative.features.end as usize]
    }

    /// Replaces the situation with this decision point's.
    pub fn observe(&mut self, point: &DecisionPoint<'_>, habits: &Habits<'_>) {
        self.observe_again(point, habits, &mut (0..0));
    }

    /// Like [`Self::observe`], for an agent that may meet several decision points in one scene. `noticed`
    /// starts empty, and is kept from one to the next, since the Notices are most of the work.
    pub fn observe_again(
        &mut self,
        point: &DecisionPoint<'_>,
        habits: &Habits<'_>,
        noticed: &mut Range<usize>,
    ) {
        let mut scope = Scope::new(point.view, &point.blackboard);
        self.observe_context(point, &mut scope, noticed);
        self.alternatives.clear();
        let is_choice = point.tree.site(point.site).form.is_choice();
        let written = point.written_choice().filter(|_| is_choice);
        let recalled;
        let recall = if habits.are_kept() {
            self.gist = written.map_or_else(|| self.gist_of_context(point), |it| it.0.into());
            recalled = Recall::new(habits, point, self.gist);
            recalled.general_features(point, &mut self.features);
            Some(&recalled)
        } else {
            None
        };
        let mut observer = Observer { point, scope: &mut scope, recall };
        if let Some(subject) = point.subject.and_then(|id| point.view.scene.get(id)) {
            self.observe_target(&mut observer, subject, None, &|_| None);
        }
        self.context_length = self.features.len();
        let bare = |answer, group| Alternative { answer, group, entity: None, features: 0..0 };
        if written.is_none() {
            self.alternatives.push(bare(Answer::AsWritten, Group::AsWritten));
        }
        if is_choice {
            self.observe_candidates(&mut observer, written);
        } else {
            self.alternatives.push(bare(Answer::Intervene, Group::Intervene));
        }
    }

    /// The gist that [`Self::observe_again`] would find, for less. The rest is then not this decision point's.
    pub fn observe_gist(
        &mut self,
        point: &DecisionPoint<'_>,
        habits: &Habits<'_>,
        noticed: &mut Range<usize>,
    ) -> u64 {
        match point.written_choice().filter(|_| point.tree.site(point.site).form.is_choice()) {
            _ if !habits.are_kept() => 0,
            Some(written) => written.0.into(),
            None => {
                self.observe_context(
                    point,
                    &mut Scope::new(point.view, &point.blackboard),
                    noticed,
                );
                self.gist_of_context(point)
            }
        }
    }

    fn observe_candidates(&mut self, observer: &mut Observer<'_, '_>, written: Option<EntityId>) {
        let (point, mut ranks) = (observer.point, [0.0; 2]);
        for some in point.candidates.chunks(Candidates::MOST) {
            let batch = Candidates::new(point.view.scene, some.iter().map(|it| it.entity));
            let mut tested = [None; MOST_TESTED];
            for (set, (_, notice)) in tested.iter_mut().zip(&point.tree.settings.notices) {
                let is_test = notice.uses_it() && notice.gives_flag();
                *set = is_test.then(|| observer.scope.holds_for(notice, &batch));
            }
            for (place, &Candidate { entity: id, is_accepted, path, .. }) in some.iter().enumerate()
            {
                let (Some(entity), start) = (batch.get(place), self.features.len() as u32) else {
                    continue;
                };
                let holds = |notice: usize| Some((*tested.get(notice)?)? >> place & 1 == 1);
                self.observe_target(observer, entity, path, &holds);
                let (rank, is_written) =
                    (&mut ranks[usize::from(is_accepted)], written == Some(id));
                *rank += 1.0;
                self.features.push((Measure::Rank.feature(), ln_from_one(*rank)));
                self.add(Measure::WrittenChoice.feature(), Value::Flag(is_written));
                self.add(Measure::Rejected.feature(), Value::Flag(!is_accepted));
                observer
                    .recall
                    .into_iter()
                    .for_each(|it| it.choice_features(id, &mut self.features));
                let group = if is_accepted { Group::Accepted } else { Group::Rejected };
                self.alternatives.push(Alternative {
                    answer: if is_written { Answer::AsWritten } else { Answer::Choose(id) },
                    group: group(entity.kind()),
                    entity: Some(id),
                    features: start..self.features.len() as u32,
                });
            }
        }
    }

    fn gist_of_context(&self, point: &DecisionPoint<'_>) -> u64 {
        let holds = |&&(feature, amount): &&(Feature, f32)| {
            amount == 1.0 && !point.tree.settings.overlooks(feature)
        };
        Random::digest(self.features.iter().filter(holds).map(|(feature, _)| feature.to_bits()))
    }

    #[inline(always)]
    fn add(&mut self, feature: Feature, value: Value) {
        if let Some(reading) = feature.reading(value) {
            self.features.push(reading);
        }
    }

    /// Replaces all the features with those that need neither habits nor a target.
    fn observe_context(
        &mut self,
        point: &DecisionPoint<'_>,
        scope: &mut Scope<'_>,
        noticed: &mut Range<usize>,
    ) {
        let old = self.features.len();
        self.observe_agent(point);
        let start = self.features.len() - old;
        if Range::is_empty(noticed) || point.tree.settings.notices_read_variables {
            for (name, notice) in point.tree.settings.notices.iter().filter(|it| !it.1.uses_it()) {
                self.add(Feature::new(Family::Notice, *name), scope.eval(notice));
            }
        } else {
            self.features.extend_from_within(noticed.clone());
        }
        self.features.drain(..old);
        *noticed = start..self.features.len();
    }

    fn observe_agent(&mut self, point: &DecisionPoint<'_>) {
        let (DecisionPoint { tree, view, blackboard, .. }, earlier) = (point, point.earlier());
        self.features.extend([
            (Measure::Always.feature(), 1.0),
            (Feature::new(Family::Map, view.level.map), 1.0),
        ]);
        for (name, value) in
            view.scene.get(view.actor).iter().flat_map(|actor| actor.attributes.iter())
        {
            self.add(Feature::new(Family::Own, name), value);
        }
        for &variable in tree.info(tree.site(point.site).node).in_scope.iter() {
            // What a list or an entity variable holds is often left over from another branch.
            let value = blackboard.get(variable);
            if value.entity().is_none() && tree.variables[variable.0 as usize].capacity.is_none() {
                self.add(Feature::new(Family::Variable, tree.variable_name(variable)), value);
            }
        }
        self.add(Measure::Held.feature(), Value::Flag(point.held));
        self.add(Measure::AfterSuppress.feature(), Value::Flag(earlier.suppressed));
        self.add(Measure::AfterIgnore.feature(), Value::Flag(earlier.ignored));
        self.add(Measure::AfterFilter.feature(), Value::Flag(earlier.deactivated_filter));
    }

    /// `path` and `holds`, for the Notice at an index, give what is known already.
    fn observe_target<'a>(
        &mut self,
        Observer { point, scope, recall }: &mut Observer<'_, 'a>,
        entity: &'a Entity,
        path: Option<f32>,
        holds: &impl Fn(usize) -> Option<bool>,
    ) {
        let (view, id) = (point.view, entity.id());
        for (name, value) in entity.attributes.iter() {
            self.add(Feature::new(Family::Target, name), value);
        }
        self.add(Measure::Kind.feature(), Value::Symbol(entity.kind()));
        let path = path.unwrap_or_else(|| view.path_to(Value::Entity(id)));
        if path.is_finite() {
            let logarithm = ln_from_one(1.0 + path);
            self.features
                .extend([(Measure::Path.feature(), path), (Measure::LogPath.feature(), logarithm)]);
        }
        let place =
            Feature { family: Family::Place, name: view.level.map, detail: Detail::Entity(id) };
        self.features.push((place, 1.0));
        scope.about_entity(Some(entity));
        let notices = point.tree.settings.notices.iter().enumerate();
        for (index, (name, notice)) in notices.filter(|(_, it)| it.1.uses_it()) {
            let value = holds(index).map_or_else(|| scope.eval(notice), Value::Flag);
            self.add(Feature::new(Family::Notice, *name), value);
        }
        recall.iter().for_each(|it| it.target_features(id, &mut self.features));
    }
}

/// What is read from while one decision point is observed.
struct Observer<'s, 'a> {
    point: &'a DecisionPoint<'a>,
    scope: &'s mut Scope<'a>,
    recall: Option<&'s Recall<'s>>,
}

impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AsWritten => write!(formatter, "as written"),
            Self::Intervene => write!(formatter, "intervene"),
            Self::Any => write!(formatter, "any"),
            Self::Accepted(kind) => write!(formatter, "accepted {kind}"),
            Self::Rejected(kind) => write!(formatter, "rejected {kind}"),
        }
    }
}

impl std::str::FromStr for Group {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(' ') {
            None if text == "intervene" => Ok(Self::Intervene),
            None if text == "any" => Ok(Self::Any),
            Some(("accepted", kind)) => Ok(Self::Accepted(kind.into())),
            Some(("rejected", kind)) => Ok(Self::Rejected(kind.into())),
            _ => Err(format!("`{text}` is not a group of weights")),
        }
    }
}
